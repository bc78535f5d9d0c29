// Draws one block of a page.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";

/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("../lib/types.js").Span} Span */
/** @typedef {{write: (text: string, span: Span) => Node, isHighlighted: (span: Span) => boolean}} Ink */

/** A table is laid out whole, so a long one shows this many rows until more are wanted. */
const firstRows = 200;
/** Deeper nesting would leave no room for the text. */
const maxIndent = 4;

/** The tables that were opened in full, and stay so when redrawn. @type {WeakSet<Block>} */
const opened = new WeakSet();

/** @param {Block} block @param {Ink} ink */
export function drawBlock(block, ink) {
  const element = block.table ? table(block, block.table, ink) : prose(block, ink);
  const nesting = block.nesting ?? [];
  const inner = nesting.at(-1);
  Object.assign(element.dataset, { start: block.span[0], kind: block.kind });
  element.dir = "auto";
  element.classList.add("block");
  element.classList.toggle("boilerplate", block.region === "boilerplate" && block.role !== "title");
  element.classList.toggle(
    "quoted",
    nesting.some(({ kind }) => kind === "quote"),
  );
  element.classList.toggle("collapsed", block.collapsed === true);
  if (inner) element.dataset.indent = `${Math.min(nesting.length, maxIndent)}`;
  if (inner?.kind === "bullet" && !inner.continued) element.dataset.marker = "•";
  if (inner?.kind === "number" && !inner.continued) element.dataset.marker = `${inner.number ?? 0}.`;
  return element;
}

/** @param {Block} block @param {Ink} ink */
function prose({ kind, level = 1, text, span }, ink) {
  const content = ink.write(text, span);
  // The console's own headings take the first two levels.
  if (kind === "heading") return h("p", { role: "heading", "aria-level": level + 2, "data-level": level }, content);
  return h(kind === "code" ? "pre" : "p", {}, content);
}

/** @param {Block} block @param {import("../lib/types.js").Table} grid @param {Ink} ink @returns {HTMLElement} */
function table(block, { caption, columns = [], columnSpans, rows, cellSpans }, ink) {
  const shownEnd = cellSpans?.[firstRows - 1]?.reduce((end, span) => Math.max(end, span[1]), 0);
  if (shownEnd && ink.isHighlighted([shownEnd, block.span[1]])) opened.add(block);
  const shown = opened.has(block) ? rows : rows.slice(0, firstRows);

  /** A name joined from several header rows is not the text of its span. @param {string} text @param {Span} [span] */
  const cell = (text, span) => (span && [...text].length === span[1] - span[0] ? ink.write(text, span) : text);

  function open() {
    opened.add(block);
    const whole = drawBlock(block, ink);
    element.replaceWith(whole);
    whole.focus({ preventScroll: true });
  }

  const element = h(
    "div",
    { class: "grid", tabindex: 0, role: "group", "aria-label": caption || "Table" },
    h(
      "table",
      {},
      columns.length > 0 &&
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            columns.map((name, x) => h("th", { scope: "col" }, cell(name, columnSpans?.[x]))),
          ),
        ),
      h(
        "tbody",
        {},
        shown.map((row, y) =>
          h(
            "tr",
            {},
            row.map((text, x) => h("td", {}, cell(text, cellSpans?.[y]?.[x]))),
          ),
        ),
      ),
    ),
    shown.length < rows.length &&
      h("button", { type: "button", class: "more", click: open }, `Show all ${count(rows.length, "row")}`),
  );
  return element;
}
