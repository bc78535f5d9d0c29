// The latest crawls, whoever started them.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dateTime, number, withoutScheme } from "../lib/format.js";
import { LiveList } from "../lib/parts.js";
import { addressOf } from "../lib/route.js";
import { statusBadge } from "./words.js";

/** @typedef {import("./types.js").Crawl} Crawl */

export class Recent {
  #left;
  /** @type {Crawl[]} */
  #crawls = [];
  /** The crawl on show, whose own news comes sooner than the list's. @type {Crawl | undefined} */
  #watched;
  #list = new LiveList(h("ul"), entry);
  element = h(
    "nav",
    { "aria-label": "Recent crawls", hidden: true },
    h("h2", { class: "label" }, "Recent"),
    this.#list.element,
  );

  /** @param {AbortSignal} left */
  constructor(left) {
    this.#left = left;
  }

  /** Resolves to the id of the latest, if there is one. */
  async refresh() {
    this.#crawls = (await get("/v1/crawls", this.#left)).items;
    this.#draw();
    return this.#crawls.at(0)?.id;
  }

  /** @param {Crawl} crawl */
  watch(crawl) {
    this.#watched = crawl;
    this.#draw();
  }

  #draw() {
    this.element.hidden = this.#crawls.length === 0;
    const watched = this.#watched;
    this.#list.update(
      this.#crawls.map((crawl) => (crawl.id === watched?.id ? { ...watched, isCurrent: true } : crawl)),
    );
  }
}

/** @param {Crawl & {isCurrent?: boolean}} crawl */
function entry({ id, url, createdAt, status, counts, isCurrent }) {
  const notable = ["changed", "removed", "failed"].filter((state) => counts[state] > 0);
  const news = notable.map((state) => `${number(counts[state])} ${state}`).join(", ");
  return h(
    "li",
    {},
    h(
      "a",
      { href: addressOf("crawls", { id }), "aria-current": isCurrent && "true", hook: "crawl-link" },
      h("strong", {}, withoutScheme(url)),
      h("span", { class: "muted" }, dateTime(createdAt)),
      h("span", { class: "muted" }, statusBadge(status), " ", count(counts.total, "page")),
      news && h("span", { class: "muted" }, news),
    ),
  );
}
