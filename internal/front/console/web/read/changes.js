// What changed between an earlier visit and this snapshot.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dateTime, number } from "../lib/format.js";
import { Outlet } from "../lib/outlet.js";
import { badge, batched } from "../lib/parts.js";
import { addressOf, currentRoute, withQuery } from "../lib/route.js";
import { editedTable, wholeTable } from "./cells.js";
import { editedText, otherEdits, replaced } from "./edits.js";
import { fieldName, fieldValue, spanOfField } from "./items.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */
/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("../lib/types.js").Capture} Capture */
/** @typedef {import("../lib/types.js").Changes} Changes */
/** @typedef {import("../lib/types.js").Edit} Edit */
/** @typedef {import("./pointer.js").Pointer} Pointer */

/** The most that the API lists at once. */
const maxVisits = 200;

/** @param {Analysis} analysis @param {Pointer} pointer @param {AbortSignal} left */
export function changesPanel(analysis, pointer, left) {
  const { pageId, snapshotId } = analysis.envelope;
  const outlet = new Outlet(left);
  const route = `/v1/pages/${encodeURIComponent(pageId)}`;
  const since = currentRoute().params.get("since");
  outlet.load("Comparing…", async (signal) => {
    /** @type {{total: number, items: Capture[]}} */
    const history = await get(withQuery(`${route}/snapshots`, { limit: maxVisits }), signal);
    const place = history.items.findIndex((visit) => visit.snapshotId === since); // It may have expired.
    /** @type {Changes} */
    const changes = await get(
      withQuery(`${route}/changes`, { from: history.items[place]?.snapshotId, to: snapshotId }),
      signal,
    );
    return h(
      "div",
      { hook: "changes", "data-from": changes.from, "data-to": changes.to },
      h(
        "h2",
        { class: "label" },
        place < 0 ? "Since the visit before" : `Since visit ${number(history.total - place)}`,
      ),
      differences(changes, analysis, pointer),
      h("h2", { class: "label" }, count(history.total, "visit")),
      visits(history, changes),
    );
  });
  return outlet.element;
}

/** @param {Changes} changes @param {Analysis} analysis @param {Pointer} pointer */
function differences({ from, to, added, removed, changed, fields = [] }, analysis, pointer) {
  if (from === to) return h("p", { class: "muted" }, "This is the first visit. Read the page again later to compare.");
  const entries = [
    ...fields.map((change) => () => fieldChange(change, analysis, pointer)),
    ...changed.map(
      ({ from, to, edits = [] }) =>
        () =>
          editedBlock(from, to, edits, pointer),
    ),
    ...added.map((block) => () => wholeBlock(block, "added", pointer)),
    ...removed.map((block) => () => wholeBlock(block, "removed", pointer)),
  ];
  if (!entries.length) return h("p", { class: "muted" }, "No words, cells, links or fields changed.");
  return batched(h("ul", { class: "claims changes" }), entries, (draw) => draw());
}

/** @param {import("../lib/types.js").FieldChange} change @param {Analysis} analysis @param {Pointer} pointer */
function fieldChange(change, analysis, pointer) {
  const { field, from, to, item } = change;
  const span = spanOfField(analysis, change);
  const words = [`${fieldName(field)}: `, ...replaced(fieldValue(field, from), fieldValue(field, to))];
  return h(
    "li",
    {},
    caption(!from ? "added" : !to ? "removed" : "changed", item),
    pointer.button(span ? [span] : [], { hook: "field-change", "data-field": field, dir: "auto" }, words),
  );
}

/** @param {Block} from @param {Block} to @param {Edit[]} edits @param {Pointer} pointer */
function editedBlock(from, to, edits, pointer) {
  const places = edits.flatMap(({ toSpan }) => (toSpan && toSpan[0] < toSpan[1] ? [toSpan] : []));
  const words = edits.filter(({ kind }) => kind === "text");
  const table = from.table && to.table && editedTable(from.table, to.table, words);
  return h(
    "li",
    {},
    caption("changed", to.path?.at(-1)),
    pointer.button(
      places.length ? places : [to.span],
      { hook: "change", "data-kind": "changed", dir: "auto" },
      table ? nameOfTable(to) : editedText(to, words),
    ),
    table,
    otherEdits(edits),
  );
}

/** @param {Block} block @param {"added" | "removed"} kind @param {Pointer} pointer */
function wholeBlock(block, kind, pointer) {
  const tag = kind === "added" ? "ins" : "del";
  return h(
    "li",
    {},
    caption(kind, block.path?.at(-1)),
    pointer.button(
      kind === "added" ? [block.span] : [],
      { hook: "change", "data-kind": kind, dir: "auto" },
      block.table ? nameOfTable(block) : h(tag, {}, block.text),
    ),
    block.table && wholeTable(block.table, tag),
  );
}

/** @param {Block} block */
function nameOfTable({ table }) {
  return table?.caption || `A table of ${count(table?.rows.length ?? 0, "row")}`;
}

const kinds = { added: ["Added", "good"], removed: ["Removed", "bad"], changed: ["Changed", "warn"] };

/** Two prices that swapped make sense only under their headings. @param {keyof kinds} kind @param {string} [place] */
function caption(kind, place) {
  const [label, tone] = kinds[kind];
  return h("p", { class: "caption muted" }, badge(label, tone), place && h("span", { dir: "auto" }, place));
}

/**
 * @param {{total: number, items: Capture[]}} history Newest first.
 * @param {Changes} compared
 */
function visits({ total, items }, { from, to }) {
  const shown = items.findIndex(({ snapshotId }) => snapshotId === to);
  const entries = items.map(({ snapshotId, fetchedAt }, i) => {
    const nth = number(total - i);
    const name = `Visit ${nth}, ${dateTime(fetchedAt)}`;
    if (snapshotId === to) return h("li", {}, name, " ", badge("Shown"));
    const link = h("a", { href: addressOf("read", { snapshot: snapshotId, panel: "changes" }) }, name);
    if (snapshotId === from) return h("li", {}, link, " ", badge("Compared"));
    const href = addressOf("read", { snapshot: to, panel: "changes", since: snapshotId });
    return h(
      "li",
      {},
      link,
      " ",
      shown >= 0 && i > shown && h("a", { href, "aria-label": `Compare with visit ${nth}` }, "Compare"),
    );
  });
  const earlier = total > items.length && h("li", { class: "muted" }, `and ${number(total - items.length)} earlier`);
  return h("ol", { class: "visits" }, entries, earlier);
}
