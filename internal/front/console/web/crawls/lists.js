// The lists of a run's view: its graph, timeline, evidence and workers.

import { h } from "../lib/dom.js";
import { clock, number, withoutScheme } from "../lib/format.js";
import { badge, LiveList } from "../lib/parts.js";
import { addressOf } from "../lib/route.js";

/** @typedef {import("../lib/types.js").RunView} RunView */

/** @type {Record<string, string | undefined>} */
const tones = { running: "live", completed: "good", blocked: "warn", failed: "bad" };

/** @param {string} status */
export function statusBadge(status) {
  return badge(status, tones[status]);
}

export function runLists() {
  const lists = [
    runList("graph", "Graph", (view) => view.graph, node),
    runList("timeline", "Timeline", (view) => view.timeline.toReversed(), entry),
    runList("evidence", "Evidence", (view) => view.evidence, evidence),
    runList("workers", "Workers", (view) => view.workers, worker),
  ];
  return { tabs: lists, update: (/** @type {RunView} */ view) => lists.forEach((list) => list.update(view)) };
}

/**
 * @template Item
 * @param {string} id @param {string} label @param {(view: RunView) => Item[]} pick @param {(item: Item) => HTMLElement} draw
 */
function runList(id, label, pick, draw) {
  const list = new LiveList(h("ol", { class: "steps" }), draw);
  const note = h("p", { class: "muted note" });
  /** @param {RunView} view */
  function update(view) {
    const items = pick(view);
    const omitted = Object.entries(view.omitted[id] ?? {}).map(([status, total]) => `${number(total)} ${status}`);
    list.update(items);
    note.textContent = omitted.length ? `Not listed: ${omitted.join(", ")}.` : items.length ? "" : "Nothing yet.";
  }
  return { id, label, draw: () => [list.element, note], update };
}

/** @param {string} title @param {string} [detail] */
function described(title, detail) {
  return [h("span", { class: "grow" }, withoutScheme(title)), h("span", { class: "muted" }, detail)];
}

/** @param {import("../lib/types.js").GraphNode} node */
function node({ parentId, nodeType, status, title, detail }) {
  const attributes = { class: parentId && "child", hook: "graph-node", "data-status": status };
  return h("li", attributes, statusBadge(status), nodeType === "action" && badge("action"), described(title, detail));
}

/** @param {RunView["timeline"][number]} entry */
function entry({ kind, status, title, detail, createdAt }) {
  return h(
    "li",
    { hook: "timeline-entry", "data-status": status },
    h("time", { datetime: createdAt }, clock(createdAt)),
    statusBadge(status),
    kind !== "tool" && kind !== "status" && badge(kind),
    described(title, detail),
  );
}

/** @param {import("../lib/types.js").Ref} ref */
function evidence({ id, title, metadata }) {
  return h(
    "li",
    {},
    h("a", { class: "grow", href: addressOf("read", { snapshot: id }), hook: "evidence" }, title || id),
    h("span", { class: "muted" }, withoutScheme(metadata?.url ?? "")),
  );
}

/** @param {import("../lib/types.js").Worker} worker */
function worker({ workerId, status, title = "", completed, failed }) {
  return h(
    "li",
    { hook: "worker", "data-status": status },
    statusBadge(status === "pending" ? "idle" : status),
    h("strong", {}, workerId),
    described(title, `${number(completed)} done, ${number(failed)} failed`),
  );
}
