// Draws one block of a page.

import { h } from "../lib/dom.js";
import { drawTable } from "./table.js";

/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("../lib/types.js").Span} Span */
/** @typedef {{write: (text: string, span: Span) => Node, isHighlighted: (span: Span) => boolean}} Ink */

/** Deeper nesting would leave no room for the text. */
const maxIndent = 4;

/** Whether an agent's reading lacks a block. It has the title, wherever that stands. @param {Block} block */
export const isLeftOut = ({ region, role }) => region === "boilerplate" && role !== "title";

/** @param {Block} block @param {Ink} ink @returns {HTMLElement} */
export function drawBlock(block, ink) {
  function redraw() {
    const again = drawBlock(block, ink);
    element.replaceWith(again);
    again.focus({ preventScroll: true });
  }

  const element = block.table ? drawTable(block, block.table, ink, redraw) : prose(block, ink);
  const nesting = block.nesting ?? [];
  const inner = nesting.at(-1);
  Object.assign(element.dataset, { start: block.span[0], kind: block.kind });
  element.dir = "auto";
  element.classList.add("block");
  element.classList.toggle("boilerplate", isLeftOut(block));
  element.classList.toggle(
    "quoted",
    nesting.some(({ kind }) => kind === "quote"),
  );
  element.classList.toggle("collapsed", block.collapsed === true);
  if (inner) element.dataset.indent = `${Math.min(nesting.length, maxIndent)}`;
  if (inner?.kind === "bullet" && !inner.continued) element.dataset.marker = "•";
  if (inner?.kind === "number" && !inner.continued) element.dataset.marker = `${inner.label ?? inner.number ?? 0}.`;
  return element;
}

/** @param {Block} block @param {Ink} ink */
function prose({ kind, level = 1, text, span }, ink) {
  const content = ink.write(text, span);
  // The console's own headings take the first two levels.
  if (kind === "heading") return h("p", { role: "heading", "aria-level": level + 2, "data-level": level }, content);
  return h(kind === "code" ? "pre" : "p", {}, content);
}
