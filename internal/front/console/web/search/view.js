// The Search view: results as you type, narrowed by facets.

import { get } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { count, withoutScheme } from "../lib/format.js";
import { sampleUrl } from "../lib/links.js";
import { emptyState, Outlet } from "../lib/outlet.js";
import { offsetOf, Pager, pageSize } from "../lib/pager.js";
import { bar } from "../lib/parts.js";
import { addressOf, amend, currentRoute, withQuery } from "../lib/route.js";
import { facetList } from "./facets.js";
import { entityHit, pageHit, segmentHit, tableHit } from "./hits.js";
import { Backlog, matches, shortfalls } from "./meaning.js";

/** @typedef {import("../lib/route.js").Params} Params */

const scopes = [
  { id: "segments", label: "Passages", facets: ["host", "entity", "kind", "label", "lang"], draw: segmentHit },
  { id: "pages", label: "Pages", facets: ["host", "label", "lang"], draw: pageHit },
  { id: "tables", label: "Tables", facets: ["host", "label", "lang"], draw: tableHit },
  { id: "entities", label: "Entities", facets: ["type"], draw: entityHit },
];

/** Shorter than a pause between words, and longer than one between keys. */
const typingMs = 120;

/** The search that the address describes. */
function currentSearch() {
  const { params } = currentRoute();
  const scope = scopes.find(({ id }) => id === params.get("in")) ?? scopes[0];
  const match = matches.find(({ id }) => id === params.get("match")) ?? matches[0];
  // An entity is counted over all pages, and found by its name alone.
  const isOfPages = scope.id !== "entities";
  const allowed = isOfPages ? [...scope.facets, "urlPrefix"] : scope.facets;
  const filters = Object.fromEntries([...params].filter(([name, value]) => value && allowed.includes(name)));
  const offset = offsetOf(params.get("offset"));
  const collection = params.get(`${scope.id}Collection`) ?? undefined;
  return { scope, match, isOfPages, filters, collection, q: params.get("q") ?? "", offset };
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
  const { scope, match } = currentSearch();
  const matchPicker = picker("Match by", "match", matches, match, change);
  const within = h("div", { class: "within" });
  const backlog = new Backlog(left, () => currentSearch().q && search(""));
  const pager = new Pager("Result pages", turn);
  let typing = 0;

  /** @param {Params} changes */
  function change(changes) {
    clearTimeout(typing);
    amend("search", { q: input.value, offset: undefined, ...changes });
    search("");
  }

  /** @param {string} label */
  function search(label) {
    const { scope, match, isOfPages, filters, collection, q, offset } = currentSearch();
    const query = { q, ...filters, collection, offset, limit: pageSize, facets: scope.facets.join() };
    matchPicker.hidden = !isOfPages;
    fill(within, filters.urlPrefix && prefixFilter(filters.urlPrefix, widen));
    outlet.load(label, async (signal) => {
      /** @type {import("./types.js").Hits} */
      const hits = await get(withQuery(`/v1/${scope.id}`, isOfPages ? { ...query, match: match.id } : query), signal);
      backlog.watch();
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
      pager.update(offset, hits);
      announce(count(hits.total, "result"));
      if (!hits.total) return [shortfalls(hits.diagnostics), nothing(q, filters, scope)];
      return [
        shortfalls(hits.diagnostics),
        h("h2", { class: "label", hook: "search-total", "data-total": hits.total }, count(hits.total, "result")),
        h(
          "ol",
          { class: "hits card" },
          hits.items.map((hit) => h("li", { hook: "hit" }, scope.draw(hit, q.trim() !== ""))),
        ),
        pager.element,
      ];
    });
  }

  function widen() {
    change({ urlPrefix: undefined, ...Object.fromEntries(scopes.map(({ id }) => [`${id}Collection`, undefined])) });
    input.focus();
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
  return [
    bar(input, () => change({}), picker("Search in", "in", scopes, scope, change), matchPicker),
    within,
    backlog.element,
    h("div", { class: "results" }, facets, outlet.element),
  ];
}

/**
 * Radio buttons that set a parameter of the address.
 * @template {{id: string, label: string, hint?: string}} Choice
 * @param {string} title @param {string} name @param {Choice[]} choices @param {Choice} current
 * @param {(changes: Params) => void} change
 */
function picker(title, name, choices, current, change) {
  return h(
    "div",
    { class: "segmented", role: "radiogroup", "aria-label": title },
    choices.map(({ id, label, hint }) =>
      h(
        "label",
        {},
        h("input", {
          type: "radio",
          name,
          title: hint,
          checked: id === current.id,
          hook: `${name}-${id}`,
          change: () => change({ [name]: id }),
        }),
        label,
      ),
    ),
  );
}

/** @param {string} prefix @param {() => void} widen */
function prefixFilter(prefix, widen) {
  return h(
    "p",
    { class: "row muted", hook: "search-prefix" },
    h("span", {}, "Only pages under ", h("strong", {}, withoutScheme(prefix))),
    h("button", { type: "button", hook: "search-widen", click: widen }, "Search everything"),
  );
}

/** @param {string} q @param {Params} filters @param {(typeof scopes)[number]} scope */
function nothing(q, filters, { id, label }) {
  // Words that no passage has together may well stand in neighbouring ones.
  const inPages = addressOf("search", { ...Object.fromEntries(currentRoute().params), in: "pages" });
  const wider =
    id === "segments" && /\S\s+\S/.test(q) && h("a", { class: "button", href: inPages }, "Search whole pages");
  if (Object.keys(filters).length)
    return emptyState("Nothing matches", "Try other words, or take a filter off.", wider);
  if (q) return emptyState("Nothing matches", "Try fewer words, or ask it as a question.", wider);
  return emptyState(
    `No ${label.toLowerCase()} are indexed yet`,
    "Read a page or crawl a site, and search it here.",
    h("a", { class: "button", href: addressOf("crawls", { url: sampleUrl }) }, "Crawl the sample"),
  );
}
