// What changed since the visit before this snapshot.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dateTime } from "../lib/format.js";
import { Outlet } from "../lib/outlet.js";
import { badge, batched } from "../lib/parts.js";
import { addressOf, withQuery } from "../lib/route.js";

/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("./pointer.js").Pointer} Pointer */

/** @param {import("../lib/types.js").Envelope} envelope @param {Pointer} pointer @param {AbortSignal} left */
export function changesPanel({ pageId, snapshotId }, pointer, left) {
  const outlet = new Outlet(left);
  const route = `/v1/pages/${encodeURIComponent(pageId)}`;
  outlet.load("Comparing…", async (signal) => {
    const [changes, history] = await Promise.all([
      get(withQuery(`${route}/changes`, { to: snapshotId }), signal),
      get(`${route}/snapshots`, signal),
    ]);
    return h(
      "div",
      { hook: "changes", "data-from": changes.from, "data-to": changes.to },
      h("h2", { class: "label" }, "Since the visit before"),
      differences(changes, pointer),
      h("h2", { class: "label" }, count(history.total, "visit")),
      visits(history.items, snapshotId),
    );
  });
  return outlet.element;
}

/** @param {import("../lib/types.js").Changes} changes @param {Pointer} pointer */
function differences({ from, to, added, removed, changed }, pointer) {
  if (from === to) return h("p", { class: "muted" }, "This is the first visit. Read the page again later to compare.");
  /** @type {{from?: Block, to?: Block}[]} */
  const edits = [...changed, ...added.map((to) => ({ to })), ...removed.map((from) => ({ from }))];
  if (!edits.length) return h("p", { class: "muted" }, "Nothing changed.");
  return batched(h("ul", { class: "claims" }), edits, ({ from, to }) => {
    const [kind, tone] = !from ? ["Added", "good"] : !to ? ["Removed", "bad"] : ["Changed", "warn"];
    return h(
      "li",
      {},
      pointer.button(
        to ? [to.span] : [],
        { hook: "change", "data-kind": kind.toLowerCase() },
        h("span", { dir: "auto" }, edit(from?.text ?? "", to?.text ?? "")),
        h("span", { class: "tags" }, badge(kind, tone)),
      ),
    );
  });
}

/** Enough words and spaces on each side of an edit to place it. */
const contextPieces = 16;

/** Shows the words between the first and the last that differ. @param {string} before @param {string} after */
function edit(before, after) {
  const [old, fresh] = [before, after].map((text) => text.match(/\s+|\S+/g) ?? []);
  const shared = Math.min(old.length, fresh.length);
  let head = 0;
  let tail = 0;
  while (head < shared && old[head] === fresh[head]) head++;
  while (head + tail < shared && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [cut, put] = [old, fresh].map((pieces) => pieces.slice(head, pieces.length - tail).join(""));
  return [
    head > contextPieces && "…",
    fresh.slice(0, head).slice(-contextPieces).join(""),
    cut && h("del", {}, cut),
    put && h("ins", {}, put),
    fresh
      .slice(fresh.length - tail)
      .slice(0, contextPieces)
      .join(""),
    tail > contextPieces && "…",
  ];
}

/** @param {import("../lib/types.js").Capture[]} captures @param {string} shown */
function visits(captures, shown) {
  return h(
    "ol",
    { class: "visits" },
    captures.map(({ snapshotId, fetchedAt }) =>
      h(
        "li",
        {},
        snapshotId === shown
          ? [dateTime(fetchedAt), " ", badge("Shown")]
          : h("a", { href: addressOf("read", { snapshot: snapshotId, panel: "changes" }) }, dateTime(fetchedAt)),
      ),
    ),
  );
}
