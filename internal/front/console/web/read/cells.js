// Draws the edits within a table, as a table.

import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { batched, note } from "../lib/parts.js";
import { replaced } from "./edits.js";
import { grid } from "./table.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/types.js").Edit} Edit */
/** @typedef {import("../lib/types.js").Span} Span */
/** @typedef {import("../lib/types.js").Table} Table */
/** Draws a cell that changed, and returns nothing for another. @typedef {(text: string, span: Span | undefined, column: string) => Child} Marker */

/** A table this short is shown whole. Of a longer one, only the rows that changed are. */
const maxWholeRows = 8;

/** @param {Table} from @param {Table} to @param {Edit[]} edits */
export function editedTable(from, to, edits) {
  // Edits name no cell when every cell is as it was, and only stands elsewhere.
  if (edits.some(({ column }) => !column))
    return [note("Before"), marked(from), note("After it was rearranged"), marked(to)];
  if (!edits.length) return [];

  const unplaced = new Set(edits);
  const bySpan = Map.groupBy(edits, ({ toSpan }) => `${toSpan}`);
  const present = marked(to, (text, span, column) => {
    const here = (span && bySpan.get(`${span}`)) ?? [];
    // Empty cells side by side share a span.
    const edit = here.find((edit) => edit.column === column) ?? (text ? here[0] : undefined);
    if (edit) unplaced.delete(edit);
    return edit && replaced(edit.from, edit.to);
  });
  const gone = new Set([...unplaced].filter(({ from }) => from).map(({ fromSpan }) => `${fromSpan}`));
  if (!gone.size) return [present];
  const past = marked(from, (text, span) => text && gone.has(`${span}`) && h("del", {}, text), 0);
  return [unplaced.size < edits.length && present, note("No longer in the table"), past];
}

/** A table that came or went. @param {Table} table @param {"ins" | "del"} tag */
export function wholeTable(table, tag) {
  return marked(table, (text) => text && h(tag, {}, text));
}

/** @param {Table} table @param {Marker} [mark] @param {number} [maxWhole] */
function marked({ caption, columns = [], columnSpans, rows, cellSpans }, mark, maxWhole = maxWholeRows) {
  /** @param {string[]} texts @param {Span[]} [spans] */
  const cellsOf = (texts, spans) =>
    texts.map((text, x) => ({ text, edit: mark?.(text, spans?.[x], columns[x] || `${x + 1}`) }));
  /** @param {"th" | "td"} tag @param {{text: string, edit: Child}[]} cells */
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map(({ text, edit }) => h(tag, { scope: tag === "th" && "col", "data-changed": !!edit }, edit || text)),
    );

  const head = columns.length > 0 && h("thead", {}, row("th", cellsOf(columns, columnSpans)));
  const all = rows.map((texts, y) => cellsOf(texts, cellSpans?.[y]));
  const shown = !mark || all.length <= maxWhole ? all : all.filter((cells) => cells.some(({ edit }) => edit));
  const [body, more] = batched(h("tbody"), shown, (cells) => row("td", cells));
  const extent = shown.length < all.length && `${number(shown.length)} of ${count(all.length, "row")}`;
  return grid(caption, h("table", {}, head, body), more, extent && note(extent));
}
