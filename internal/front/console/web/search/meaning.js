// Search by meaning: the choice of it, and how far the server is with what it needs.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { splitCode } from "../lib/messages.js";
import { diagnostics } from "../lib/parts.js";

export const matches = [
  { id: "auto", label: "Auto", hint: "Keywords by their words, and a question by its meaning too" },
  { id: "words", label: "Words", hint: "Only what holds your words" },
  { id: "meaning", label: "Meaning", hint: "What says the same, in whatever words" },
];

/** Looks live, and costs the server one count. */
const pollMs = 1000;

/** Shows how many pages cannot be found by meaning yet, for as long as there are any. */
export class Backlog {
  element = h("div", { class: "notice row backlog", "data-tone": "live", hook: "vectors", hidden: true });
  #bar = h("progress", { "aria-label": "Pages ready for search by meaning" });
  #text = h("p", { class: "grow" });
  #left;
  #cleared;
  #watching = false;

  /** @param {AbortSignal} left @param {() => void} cleared Called when the last page is ready. */
  constructor(left, cleared) {
    this.#left = left;
    this.#cleared = cleared;
    fill(this.element, this.#text, this.#bar);
  }

  async watch() {
    if (this.#watching) return;
    this.#watching = true;
    let most = 0;
    for (let pending; (pending = await this.#pending());) {
      most = Math.max(most, pending);
      Object.assign(this.#bar, { max: most, value: most - pending });
      this.#text.textContent = `Preparing search by meaning: ${count(pending, "page")} to go. Search by words finds them already.`;
      this.element.dataset.pending = `${pending}`;
      this.element.hidden = false;
      await new Promise((resolve) => setTimeout(resolve, pollMs));
    }
    this.element.hidden = true;
    this.#watching = false;
    if (most && !this.#left.aborted) this.#cleared();
  }

  /** A server that is down or has no model makes no progress, and the search itself says so. @returns {Promise<number>} */
  async #pending() {
    const { vectors } = await get("/v1/health", this.#left).catch(() => ({}));
    return vectors && !vectors.error ? vectors.pending : 0;
  }
}

/** @type {Record<string, string | undefined>} */
const plainly = {
  index_incomplete: "the index is still being filled, so some results may be missing",
  meaning_unavailable:
    "only your words were matched, as the server cannot search by meaning; `semantic-browser models list` says why",
  meaning_incomplete: "some pages cannot be found by meaning yet",
};

/** The backlog shows the first, and the second changes only the order of a few hits. */
const needless = /^meaning_incomplete: .*pending|^rerank_skipped/;

/** What a search could not do. @param {string[]} [lines] */
export function shortfalls(lines = []) {
  const reworded = lines
    .filter((line) => !needless.test(line))
    .map((line) => {
      const { code = "" } = splitCode(line);
      return plainly[code] ? `${code}: ${plainly[code]}` : line;
    });
  return diagnostics(reworded);
}
