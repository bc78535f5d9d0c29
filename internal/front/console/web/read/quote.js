// Checks a quote against the snapshot.

import { post } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { count } from "../lib/format.js";
import { isWeb, pageLink } from "../lib/links.js";
import { addressOf } from "../lib/route.js";
import { questionPanel } from "./question.js";
import { closingMarks, reasonFor } from "./reasons.js";

/** @typedef {import("../lib/types.js").Citation} Citation */
/** @typedef {import("./pointer.js").Pointer} Pointer */

/** @param {string} snapshotId @param {Pointer} pointer @param {AbortSignal} left */
export function quotePanel(snapshotId, pointer, left) {
  /** @param {string} quote @param {AbortSignal} signal */
  async function ask(quote, signal) {
    const open = quote.replace(closingMarks, "");
    const quotes = open !== quote && open.trim() ? [quote, open] : [quote];
    /** @type {{results: Citation[]}} */
    const { results } = await post("/v1/citations", { snapshotId, quotes, receipt: true }, signal);
    const [citation, unclosed] = results;
    if (citation.verified || !unclosed?.verified) return verdict(citation, reasonFor(citation), pointer);
    const reason = reasonFor(citation, closingMarks.exec(quote)?.[0]);
    return verdict({ ...citation, occurrences: unclosed.occurrences, differences: [] }, reason, pointer);
  }
  const placeholder = "Words that the page is said to have";
  return questionPanel(
    { name: "quote", label: "Quote to check", placeholder, action: "Check quote", ask },
    pointer,
    left,
  );
}

/** @param {Citation} citation @param {import("./reasons.js").Reason} reason @param {Pointer} pointer */
function verdict(
  { match, verified, occurrences, omitted, differences = [], receipt },
  { tone, title, meaning },
  pointer,
) {
  announce(`${title}. ${meaning}`);
  return h(
    "div",
    { class: "stack", hook: "quote-result", "data-match": match, "data-verified": `${verified}` },
    h("p", { class: "notice", "data-tone": tone }, h("strong", {}, `${title}.`), " ", meaning),
    receipt && receiptActions(receipt),
    differences.map(({ quote, page }) =>
      h(
        "p",
        {},
        "The quote has ",
        quote ? h("del", {}, quote) : "nothing",
        " where the page has ",
        page ? h("ins", {}, page) : "nothing",
        ".",
      ),
    ),
    occurrences.map((occurrence, i) =>
      h(
        "div",
        { class: "occurrence" },
        pointer.button([occurrence.span], { dir: "auto", "data-first": i === 0 }, occurrence.text),
        caveats(occurrence),
        isWeb(occurrence.url) && pageLink(occurrence.url, "Open on the site"),
      ),
    ),
    omitted && h("p", { class: "muted" }, `And ${count(omitted, "more place")}.`),
  );
}

/** What a reader should know before trusting matched words. @param {import("../lib/types.js").Match} match */
export function caveats({ struck = [], skipped = [], page, ocr }) {
  const lines = [
    ...struck.map(({ text }) => ["The page strikes out ", h("del", {}, text), "."]),
    ...skipped.map(({ text }) => [`The quote skips “${text}”.`]),
    page && [`On page ${page}.`],
    ocr && ["These words were recognised in a picture, and may be wrong."],
  ];
  return lines.map((line) => line && h("p", { dir: "auto" }, line));
}

/** @param {string} receipt */
function receiptActions(receipt) {
  const download = () => save(`${receipt}\n`, "receipt.jws");
  return h(
    "div",
    { class: "row" },
    h("button", { type: "button", hook: "receipt-download", click: download }, "Download receipt"),
    h("a", { href: addressOf("receipt", { jws: receipt }), hook: "receipt-link" }, "Check receipt"),
  );
}
