// The Search view: results as you type, narrowed by facets.

import { get } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { sampleUrl } from "../lib/links.js";
import { emptyState, Outlet } from "../lib/outlet.js";
import { bar } from "../lib/parts.js";
import { addressOf, amend, currentRoute, withQuery } from "../lib/route.js";
import { facetList } from "./facets.js";
import { entityHit, pageHit, segmentHit, tableHit } from "./hits.js";

/** @typedef {import("../lib/route.js").Params} Params */

const scopes = [
  { id: "segments", label: "Passages", facets: ["host", "entity", "kind", "label", "lang"], draw: segmentHit },
  { id: "pages", label: "Pages", facets: ["host", "label", "lang"], draw: pageHit },
  { id: "tables", label: "Tables", facets: ["host", "label", "lang"], draw: tableHit },
  { id: "entities", label: "Entities", facets: ["type"], draw: entityHit },
];

const pageSize = 20;
/** Shorter than a pause between words, and longer than one between keys. */
const typingMs = 120;

/** The search that the address describes. */
function currentSearch() {
  const { params } = currentRoute();
  const scope = scopes.find(({ id }) => id === params.get("in")) ?? scopes[0];
  const filters = Object.fromEntries([...params].filter(([name]) => scope.facets.includes(name)));
  return { scope, filters, q: params.get("q") ?? "", offset: Number(params.get("offset")) || 0 };
}

/** @type {import("../main.js").View} */
export function searchView(_params, left) {
  const outlet = new Outlet(left, "search");
  const facets = h("aside", { class: "facets", "aria-label": "Filters" });
  const input = h("input", {
    type: "search",
    "aria-label": "Search the index",
    placeholder: "Words, a question, or a “phrase”",
    hook: "search-input",
  });
  let typing = 0;

  /** @param {Params} changes */
  function change(changes) {
    clearTimeout(typing);
    amend("search", { q: input.value, offset: undefined, ...changes });
    search("");
  }

  /** @param {string} label */
  function search(label) {
    const { scope, filters, q, offset } = currentSearch();
    const query = { q, ...filters, offset, limit: pageSize, facets: scope.facets.join() };
    outlet.load(label, async (signal) => {
      /** @type {import("../lib/types.js").Hits} */
      const hits = await get(withQuery(`/v1/${scope.id}`, query), signal);
      // An address may outlive the hits that it paged to.
      if (offset > 0 && offset >= hits.total) {
        amend("search", { offset: undefined });
        search(label);
        return [];
      }
      const focused = document.activeElement?.id;
      fill(
        facets,
        scope.facets.map((field) => facetList(field, hits.facets?.[field] ?? [], filters[field], change)),
      );
      if (focused) document.getElementById(focused)?.focus();
      announce(count(hits.total, "result"));
      if (!hits.total) return nothing(q !== "" || Object.keys(filters).length > 0, scope.label);
      return [
        h("h2", { class: "label", hook: "search-total", "data-total": hits.total }, count(hits.total, "result")),
        h(
          "ol",
          { class: "hits card" },
          hits.items.map((hit) => h("li", { hook: "hit" }, scope.draw(hit))),
        ),
        hits.total > pageSize && pager(offset, hits, turn),
      ];
    });
  }

  /** @param {number} offset */
  function turn(offset) {
    change({ offset: offset || undefined });
    outlet.element.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  input.value = currentSearch().q;
  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => change({}), typingMs);
  });
  left.addEventListener("abort", () => clearTimeout(typing));
  outlet.element.tabIndex = -1;
  search("Searching…");
  return [bar(input, () => change({}), scopePicker(change)), h("div", { class: "results" }, facets, outlet.element)];
}

/** @param {(changes: Params) => void} change */
function scopePicker(change) {
  const current = currentSearch().scope;
  return h(
    "div",
    { class: "segmented", role: "radiogroup", "aria-label": "Search in" },
    scopes.map(({ id, label }) =>
      h(
        "label",
        {},
        h("input", {
          type: "radio",
          name: "in",
          checked: id === current.id,
          hook: `in-${id}`,
          change: () => change({ in: id }),
        }),
        label,
      ),
    ),
  );
}

/** @param {boolean} narrowed @param {string} label */
function nothing(narrowed, label) {
  if (narrowed) return emptyState("Nothing matches", "Try fewer words, or take a filter off.");
  return emptyState(
    `No ${label.toLowerCase()} are indexed yet`,
    "Read a page or crawl a site, and search it here.",
    h("a", { class: "button", href: addressOf("crawls", { url: sampleUrl }) }, "Crawl the sample"),
  );
}

/** @param {number} offset @param {import("../lib/types.js").Hits} hits @param {(offset: number) => void} turn */
function pager(offset, { total, items }, turn) {
  const end = offset + items.length;
  return h(
    "nav",
    { class: "row pager", "aria-label": "Result pages" },
    h(
      "button",
      { type: "button", disabled: offset <= 0, click: () => turn(Math.max(0, offset - pageSize)) },
      "Previous",
    ),
    h(
      "span",
      { class: "muted" },
      items.length ? `${number(offset + 1)}–${number(end)} of ${number(total)}` : "No more can be listed",
    ),
    h("button", { type: "button", disabled: end >= total || !items.length, click: () => turn(end) }, "Next"),
  );
}
