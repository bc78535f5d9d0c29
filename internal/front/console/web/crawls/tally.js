// A crawl's counts, and the pages behind them.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, withoutScheme } from "../lib/format.js";
import { Outlet } from "../lib/outlet.js";
import { offsetOf, Pager, pageSize } from "../lib/pager.js";
import { LiveList } from "../lib/parts.js";
import { addressOf, amend, currentRoute, withQuery } from "../lib/route.js";
import { because, states } from "./words.js";

/** @typedef {import("./types.js").Crawl} Crawl */

/** What a site is crawled again for is listed without being asked for. */
const news = ["changed", "removed"];

/**
 * @param {string} id
 * @param {string} route
 * @param {HTMLElement} pruning Stands above the removed pages.
 * @param {AbortSignal} left
 */
export function tally(id, route, pruning, left) {
  let chosen = states.find((state) => state === currentRoute().params.get("state"));
  /** @type {Record<string, number>} */
  let counts = {};
  const meter = h("div", { class: "meter", role: "img" });
  const parts = states.map((state) => ({
    state,
    share: meter.appendChild(h("span", { "data-count": state })),
    button: h("button", { type: "button", hook: "crawl-count", click: () => choose(state) }),
    list: pageList(id, route, state, state === "removed" && pruning, left),
  }));

  /** @param {string} state */
  function choose(state) {
    chosen = state === chosen ? undefined : state;
    amend("crawls", { id, state: chosen });
    draw();
  }

  function draw() {
    meter.ariaLabel = `${number(counts.total - counts.pending)} of ${count(counts.total, "page")} settled`;
    for (const { state, share, button, list } of parts) {
      const total = counts[state];
      share.hidden = total === 0;
      share.style.flexGrow = `${total}`;
      button.textContent = number(total);
      button.ariaLabel = `${number(total)} ${state}`;
      button.ariaPressed = `${state === chosen}`;
      button.disabled = total === 0 && state !== chosen;
      list.update((chosen ? state === chosen : news.includes(state)) ? total : 0);
    }
  }

  const cells = parts.map(({ state, button }) =>
    h("div", { "data-count": state }, h("dt", {}, state), h("dd", {}, button)),
  );
  return {
    counts: [meter, h("dl", { class: "counts", hook: "crawl-counts" }, cells)],
    lists: parts.map(({ list }) => list.element),
    /** @param {Crawl} crawl */
    update(crawl) {
      counts = crawl.counts;
      draw();
    },
  };
}

/**
 * The pages in one state. The address keeps its offset, under the state's name.
 * @param {string} id @param {string} route @param {string} state @param {HTMLElement | false} lead @param {AbortSignal} left
 */
function pageList(id, route, state, lead, left) {
  let offset = offsetOf(currentRoute().params.get(state));
  let total = 0;
  const heading = h("h3", { class: "label", tabindex: -1 });
  const list = new LiveList(h("ol", { class: "steps" }), pageRow);
  const pager = new Pager(`More ${state} pages`, turn);
  // It shows only a failure, so that a live list keeps its elements.
  const outlet = new Outlet(left);
  const attributes = { class: "pages", hidden: true, hook: "crawl-pages", "data-state": state };
  const element = h("section", attributes, heading, lead, outlet.element, list.element, pager.element);

  function load() {
    if (offset >= total) offset = 0;
    outlet.load("", async (signal) => {
      const pages = await get(withQuery(`${route}/pages`, { state, offset, limit: pageSize }), signal);
      list.update(pages.items);
      pager.update(offset, pages);
      return null;
    });
  }

  /** @param {number} to */
  function turn(to) {
    offset = to;
    amend("crawls", { id, [state]: offset || undefined });
    heading.focus();
    load();
  }

  /** @param {number} latest How many there are, or 0 to hide them. */
  function update(latest) {
    if (latest === total) return;
    total = latest;
    element.hidden = total === 0;
    fill(heading, count(total, `${state} page`));
    if (total) load();
  }
  return { element, update };
}

/** @param {import("./types.js").Page} page */
function pageRow({ url, state, reason, title, snapshotId: snapshot, previousSnapshotId: since }) {
  const address = withoutScheme(url);
  const focus = state === "changed" ? { panel: "changes", since } : {};
  const name = title || address;
  // These reasons say no more than the list's heading.
  const isObvious = /^(content|same_source|same_content):/.test(reason ?? "");
  return h(
    "li",
    { hook: "crawl-page" },
    h(
      "span",
      { class: "grow", dir: "auto" },
      snapshot ? h("a", { href: addressOf("read", { snapshot, ...focus }) }, name) : name,
    ),
    title && h("span", { class: "muted" }, address),
    !isObvious && reason && h("span", { class: "muted" }, because(reason)),
  );
}
