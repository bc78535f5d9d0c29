// Draws a page's tables.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("../lib/types.js").Span} Span */
/** @typedef {import("../lib/types.js").Table} Table */
/** @typedef {{text: string, span?: Span, columns: number, rows: number}} HeaderCell */

/** A table is laid out whole, so a long one shows this many rows until more are wanted. */
const firstRows = 200;

/** The tables that were opened in full, and stay so when redrawn. @type {WeakSet<Block>} */
const opened = new WeakSet();

/** A table that scrolls sideways in a box of its own. @param {string | undefined} caption @param {Child[]} children */
export function grid(caption, ...children) {
  return h("div", { class: "grid", tabindex: 0, role: "group", "aria-label": caption || "Table" }, ...children);
}

/**
 * @param {Block} block @param {Table} table @param {import("./block.js").Ink} ink
 * @param {() => void} redraw Draws the block again, with all its rows.
 */
export function drawTable(block, table, ink, redraw) {
  const { caption, rows, cellSpans } = table;
  const shownEnd = cellSpans?.[firstRows - 1]?.reduce((end, span) => Math.max(end, span[1]), 0);
  if (shownEnd && ink.isHighlighted([shownEnd, block.span[1]])) opened.add(block);
  const shown = opened.has(block) ? rows : rows.slice(0, firstRows);

  /** @param {string} text @param {Span} [span] */
  const write = (text, span) => (span && [...text].length === span[1] - span[0] ? ink.write(text, span) : text);
  /** @param {HeaderCell} cell */
  const name = ({ text, span, columns, rows }) =>
    h("th", { scope: "col", colspan: columns, rowspan: rows }, write(text, span));
  const head = headerOf(block, table).map((cells) => h("tr", {}, cells.map(name)));
  const body = shown.map((row, y) =>
    h(
      "tr",
      {},
      row.map((text, x) => h("td", {}, write(text, cellSpans?.[y]?.[x]))),
    ),
  );

  function open() {
    opened.add(block);
    redraw();
  }

  return grid(
    caption,
    h("table", {}, head.length > 0 && h("thead", {}, head), h("tbody", {}, body)),
    shown.length < rows.length &&
      h("button", { type: "button", class: "more", click: open }, `Show all ${count(rows.length, "row")}`),
  );
}

/**
 * Returns the header as it stood. Of several rows only the lowest comes with spans, but the block's text begins with
 * all their cells in order, a merged one once: so a slot that is not the next in the text belongs to its neighbour.
 * @param {Block} block @param {Table} table @returns {HeaderCell[][]}
 */
function headerOf({ text: whole, span: [start] }, { columns = [], columnSpans, headerRows }) {
  if (!columns.length) return [];
  if (!headerRows) return [columns.map((text, x) => ({ text, span: columnSpans?.[x], columns: 1, rows: 1 }))];

  let [unit, point] = [0, start];
  /** Takes a cell's text off the front of what is left, if it is there. @param {string} text @returns {Span | undefined} */
  function take(text) {
    while (/[\t\n]/.test(whole[unit] ?? "")) [unit, point] = [unit + 1, point + 1];
    if (!text || !whole.startsWith(text, unit) || /[^\t\n]/.test(whole[unit + text.length] ?? "")) return undefined;
    const from = point;
    [unit, point] = [unit + text.length, point + [...text].length];
    return [from, point];
  }

  /** The cell that last filled each column. @type {(HeaderCell & {x: number, y: number})[]} */
  const slots = [];
  return headerRows.map((texts, y) =>
    texts.flatMap((text, x) => {
      const span = take(text);
      const merged = text && !span && [slots[x], slots[x - 1]].find((cell) => cell?.text === text);
      slots[x] = merged || { text, span, x, y, columns: 1, rows: 1 };
      Object.assign(slots[x], { columns: x - slots[x].x + 1, rows: y - slots[x].y + 1 });
      return merged ? [] : [slots[x]];
    }),
  );
}
