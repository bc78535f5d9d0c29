// The Crawls view: start a crawl, or pick one to watch.

import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dateTime, withoutScheme } from "../lib/format.js";
import { completeUrl, sampleUrl } from "../lib/links.js";
import { emptyState, Outlet } from "../lib/outlet.js";
import { bar, LiveList, urlInput } from "../lib/parts.js";
import { addressOf } from "../lib/route.js";
import { statusBadge } from "./lists.js";
import { watch } from "./watch.js";

/** @typedef {import("../lib/types.js").Crawl} Crawl */

/** A first try at a site should end in a minute or so, which the API's own default would not. */
const defaultMaxPages = 200;

/** @type {import("../main.js").View} */
export function crawlsView(params, left) {
  const outlet = new Outlet(left, "crawls");
  const starting = new Outlet(left);
  const input = urlInput("Start URL", "crawl-url", "https://docs.example.com/guide/");
  const maxPages = h("input", {
    type: "number",
    min: 1,
    value: defaultMaxPages,
    required: true,
    hook: "crawl-max-pages",
  });

  /** @param {string} url */
  function start(url) {
    if (starting.element.dataset.state === "loading") return;
    starting.load("Starting…", async (signal) => {
      const crawl = await post("/v1/crawls", { url, maxPages: maxPages.valueAsNumber }, signal);
      location.hash = addressOf("crawls", { id: crawl.id });
      return null;
    });
  }

  outlet.load("Loading crawls…", async (signal) => {
    /** @type {{items: Crawl[]}} */
    const { items } = await get("/v1/crawls", signal);
    const id = params.get("id") ?? items.at(0)?.id;
    if (id) return crawls(items, id, params.get("panel"), signal);
    return emptyState(
      "No crawls yet",
      "A crawl finds a site’s pages and indexes them. Run it again to see what changed.",
      h("button", { type: "button", hook: "crawl-sample", click: () => start(sampleUrl) }, "Crawl the sample"),
    );
  });

  input.value = params.get("url") ?? "";
  const form = bar(
    input,
    () => start(completeUrl(input.value)),
    h("label", { class: "check" }, "Most pages", maxPages),
    h("button", { class: "primary", hook: "crawl-submit" }, "Start crawl"),
  );
  return [form, starting.element, outlet.element];
}

/** @param {Crawl[]} items @param {string} id @param {string | null} panel @param {AbortSignal} left */
async function crawls(items, id, panel, left) {
  const list = new LiveList(h("ul"), (/** @type {Crawl} */ crawl) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: addressOf("crawls", { id: crawl.id }), "aria-current": crawl.id === id && "true", hook: "crawl-link" },
        h("strong", {}, withoutScheme(crawl.url)),
        h("span", { class: "muted" }, dateTime(crawl.createdAt)),
        h("span", { class: "row muted" }, statusBadge(crawl.status), count(crawl.counts.total, "page")),
      ),
    ),
  );
  const detail = await watch(id, panel, left, (crawl) =>
    list.update(items.map((item) => (item.id === id ? crawl : item))),
  );
  return h(
    "div",
    { class: "crawls" },
    h("nav", { class: "recent", "aria-label": "Recent crawls" }, h("h2", { class: "label" }, "Recent"), list.element),
    detail,
  );
}
