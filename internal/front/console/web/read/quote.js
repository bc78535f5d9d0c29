// Checks a quote against the snapshot.

import { post } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { pageLink } from "../lib/links.js";
import { Outlet } from "../lib/outlet.js";
import { amend, currentRoute } from "../lib/route.js";

/** @typedef {import("./pointer.js").Pointer} Pointer */

/** @type {Record<string, {tone: string, title: string, meaning: string}>} */
const verdicts = {
  exact: { tone: "good", title: "Verified", meaning: "The page has exactly these words." },
  normalized: { tone: "good", title: "Verified", meaning: "The page has these words, written a little differently." },
  approximate: { tone: "warn", title: "Not verified", meaning: "The page has a similar passage, with other words." },
  absent: { tone: "bad", title: "Not verified", meaning: "The page does not say this." },
};

/** @param {string} snapshotId @param {Pointer} pointer @param {AbortSignal} left */
export function quotePanel(snapshotId, pointer, left) {
  const outlet = new Outlet(left);
  const input = h("textarea", { rows: 3, required: true, dir: "auto", hook: "quote-input" });

  async function check() {
    const quote = input.value;
    await outlet.load("Checking…", async (signal) => {
      const { results } = await post("/v1/citations", { snapshotId, quotes: [quote] }, signal);
      amend("read", { quote });
      pointer.clear();
      return verdict(results[0], pointer);
    });
    /** @type {HTMLElement | null} */ (outlet.element.querySelector(".finding"))?.click();
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    check();
  }

  input.value = currentRoute().params.get("quote") ?? "";
  if (input.value) check();
  return h(
    "div",
    { class: "stack" },
    h(
      "form",
      { class: "stack", submit },
      h("label", { class: "field" }, "Quote to check", input),
      h("button", { class: "primary", hook: "quote-submit" }, "Check quote"),
    ),
    outlet.element,
  );
}

/** @param {import("../lib/types.js").Citation} citation @param {Pointer} pointer */
function verdict({ match, verified, occurrences, differences = [] }, pointer) {
  const { tone, title, meaning } = verdicts[match];
  announce(`${title}. ${meaning}`);
  return h(
    "div",
    { class: "stack", hook: "quote-result", "data-match": match, "data-verified": `${verified}` },
    h("p", { class: "notice", "data-tone": tone }, h("strong", {}, `${title}.`), " ", meaning),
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
    occurrences.map(({ span, text, url, struck = [] }) =>
      h(
        "div",
        { class: "occurrence" },
        pointer.button([span], { dir: "auto" }, text),
        struck.map((words) => h("p", { dir: "auto" }, "The page strikes out ", h("del", {}, words.text), ".")),
        pageLink(url, "Open on the site"),
      ),
    ),
  );
}
