// What a crawl's states, reasons and limits are called on the screen.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { sentence, splitCode } from "../lib/messages.js";
import { badge } from "../lib/parts.js";

/** What can become of a page. theme.css gives each its colour. */
export const states = ["added", "changed", "unchanged", "removed", "skipped", "failed", "pending"];

/** @type {Record<string, string | undefined>} */
const tones = { running: "live", completed: "good", blocked: "warn", failed: "bad" };

/** @param {string} status */
export function statusBadge(status) {
  return badge(status, tones[status]);
}

/** A badge in the colour of the state's count. @param {string} state */
export function stateBadge(state) {
  return h("span", { class: "badge", "data-tone": "count", "data-count": state }, state);
}

/** @param {string} [reason] As "code: message". */
export function because(reason) {
  return reason && sentence(reason.replace(/^[a-z_]+: /, ""));
}

/** A crawl's diagnostics, with its limits as the form names them. @param {import("./types.js").Crawl} crawl */
export function limitsMet({ diagnostics = [], maxPages, maxDepth = 0 }) {
  return diagnostics.map((line) => {
    const { code, text } = splitCode(line);
    /** @type {Record<string, string | undefined>} */
    const plainly = {
      max_pages: `the crawl stopped at ${count(maxPages, "page")}, and the site has more; raise “Most pages” to get them`,
      max_depth: `pages more than ${count(maxDepth, "link")} from the start were left out`,
      prune_skipped: `nothing was pruned, because ${text}`,
      nothing_indexed: text.replace(/ \([a-z_]+: /, " ("),
    };
    return code && plainly[code] ? `${code}: ${plainly[code]}` : line;
  });
}
