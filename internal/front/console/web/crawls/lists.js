// The lists of a run's view: its graph, timeline, evidence and workers.

import { h } from "../lib/dom.js";
import { clock, count, number, withoutScheme } from "../lib/format.js";
import { badge, LiveList } from "../lib/parts.js";
import { addressOf } from "../lib/route.js";
import { because, stateBadge, states, statusBadge } from "./words.js";

/** @typedef {import("./types.js").RunView} RunView */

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
    const omitted = Object.values(view.omitted[id] ?? {}).reduce((sum, total) => sum + total, 0);
    list.update(items);
    if (omitted) note.textContent = `${number(omitted)} more are not listed. Press a count above for all of its pages.`;
    else note.textContent = items.length ? "" : "Nothing yet.";
  }
  return { id, label, draw: () => [list.element, note], update };
}

/** @param {string} title @param {string} [detail] */
function described(title, detail) {
  return [h("span", { class: "grow" }, withoutScheme(title)), h("span", { class: "muted" }, detail)];
}

/**
 * A step's badge and text. "Completed" alone would not tell a new page from a removed one.
 * @param {import("./types.js").Step} step @param {string} kind
 */
function outcome({ status, title, detail = "" }, kind) {
  const [, state = "", reason] = /^(\w+)(?:: (.*))?$/s.exec(detail) ?? [];
  if (kind === "tool" && status === "completed" && states.includes(state)) {
    return [stateBadge(state), ...described(title, because(reason))];
  }
  if (kind === "action" && status === "completed")
    return [badge("answered"), ...described(title, `Told to ${detail}.`)];
  if (kind === "action") return [badge("question", "warn"), ...described(title, "Retry or skip?")];
  if (kind === "artifact") return [badge("ready"), ...described(title)];
  // The counts with which a crawl ended are outdated by any later answer.
  const isTotals = /^\d+ added, /.test(detail);
  return [statusBadge(status), ...described(title, isTotals ? "" : because(detail))];
}

/** @param {import("./types.js").GraphNode} node */
function node(node) {
  const attributes = { class: node.parentId && "child", hook: "graph-node", "data-status": node.status };
  return h("li", attributes, outcome(node, node.nodeType));
}

/** @param {RunView["timeline"][number]} entry */
function entry(entry) {
  const { kind, status, createdAt } = entry;
  return h(
    "li",
    { hook: "timeline-entry", "data-status": status },
    h("time", { datetime: createdAt }, clock(createdAt)),
    outcome({ ...entry, status: status === "running" ? "started" : status }, kind),
  );
}

/** @param {import("./types.js").Ref} ref */
function evidence({ id, title, metadata }) {
  return h(
    "li",
    {},
    h("a", { class: "grow", href: addressOf("read", { snapshot: id }), hook: "evidence" }, title || "Untitled page"),
    h("span", { class: "muted" }, withoutScheme(metadata?.url ?? "")),
  );
}

/** @param {import("./types.js").Worker} worker */
function worker({ workerId, status, title = "", completed, failed }) {
  return h(
    "li",
    { hook: "worker", "data-status": status },
    statusBadge(status === "running" ? status : "idle"),
    h("strong", {}, workerId),
    described(title, `${count(completed + failed, "attempt")}, ${number(failed)} in vain`),
  );
}
