// What a crawl's states, reasons and limits are called on the screen.

import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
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

/** What became of the messages to a crawl's webhook, if it has one. @param {import("./types.js").Crawl} crawl */
export function deliveriesOf({ deliveries }) {
  if (!deliveries) return "";
  const { delivered, pending, abandoned } = deliveries;
  const others = [pending && `${number(pending)} waiting`, abandoned && `${number(abandoned)} given up`];
  return [`Webhook: ${count(delivered, "message")} delivered`, ...others.filter(Boolean)].join(", ");
}

/** A crawl's diagnostics, with its limits as the form names them. @param {import("./types.js").Crawl} crawl */
export function limitsMet({ diagnostics = [], maxPages, maxDepth = 0 }) {
  return diagnostics.map((line) => {
    const { code, text } = splitCode(line);
    /** @type {Record<string, string | undefined>} */
    const plainly = {
      max_pages: `the crawl stopped at ${count(maxPages, "page")}, and the site has more; raise “Most pages”, and press “Start crawl”`,
      max_depth: `pages more than ${count(maxDepth, "link")} from the start were left out`,
      prune_skipped: `nothing was pruned, because ${text}`,
      webhook_failed: `the webhook failed, and ${text}`,
      nothing_indexed: text.replace(/ \([a-z_]+: /, " ("),
    };
    return code && plainly[code] ? `${code}: ${plainly[code]}` : line;
  });
}
