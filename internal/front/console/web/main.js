// Shows the view that the address names.

import { crawlsView } from "./crawls/view.js";
import { byId, h } from "./lib/dom.js";
import { askForKey, keyEvents } from "./lib/key.js";
import { currentRoute, lastAddressOf } from "./lib/route.js";
import { enterEntry, restoreScroll } from "./lib/scroll.js";
import { showTenant } from "./lib/tenant.js";
import { readView } from "./read/view.js";
import { receiptView } from "./receipt/view.js";
import { searchView } from "./search/view.js";
import { surfaceView } from "./surface/view.js";

/** @typedef {(params: URLSearchParams, left: AbortSignal) => Node[]} View */

/** @type {Map<string, {title: string, draw: View}>} */
const views = new Map([
  ["read", { title: "Read", draw: readView }],
  ["search", { title: "Search", draw: searchView }],
  ["crawls", { title: "Crawls", draw: crawlsView }],
  ["surface", { title: "Surface", draw: surfaceView }],
  ["receipt", { title: "Receipt", draw: receiptView }],
]);

const main = byId("view");
const links = byId("views").querySelectorAll("a");
let visit = new AbortController();

function show() {
  visit.abort();
  visit = new AbortController();
  const route = currentRoute();
  const name = views.has(route.view) ? route.view : "read";
  const { title, draw } = views.get(name) ?? { title: "Read", draw: readView };

  for (const link of links) {
    const view = link.dataset.view ?? "";
    link.ariaCurrent = view === name ? "page" : null;
    link.href = view === name ? `#/${view}` : lastAddressOf(view);
  }
  document.title = `${title} · Semantic Browser`;
  main.dataset.view = name;
  main.replaceChildren(h("h1", { class: "unseen" }, title), ...draw(route.params, visit.signal));
  if (route.view === "key") askForKey();
}

function navigate() {
  enterEntry();
  show();
  restoreScroll(main, visit.signal);
  main.focus({ preventScroll: true });
}

addEventListener("hashchange", navigate);

// A link to the address that is shown changes no hash, and should still bring the view up to date.
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || link.href !== location.href || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate();
});

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const field = /** @type {HTMLInputElement | null} */ (main.querySelector("input, textarea"));
  field?.focus();
  field?.select();
});

byId("key-open").addEventListener("click", () => askForKey());
keyEvents.addEventListener("change", showTenant);
show();
showTenant();
