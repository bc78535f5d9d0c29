// Says why a quote got its verdict.

/** @typedef {import("../lib/types.js").Citation} Citation */
/** @typedef {{tone: string, title: string, meaning: string}} Reason */

/** What a quoter adds to close a sentence that the page goes on with. */
export const closingMarks = /[.!?,;:。！？]+(?=["'”’»]?\s*$)/;

const punctuation = /^[\s.!?,;:。！？，]*$/;

/**
 * @param {Citation} citation
 * @param {string} [added] The closing mark without which the quote would be verified.
 * @returns {Reason}
 */
export function reasonFor(citation, added) {
  const { verified, match, occurrences } = citation;
  if (verified && occurrences.every(({ struck }) => struck)) {
    const meaning = "The page has these words, but strikes some out, so they may no longer hold.";
    return { tone: "warn", title: "Verified, but struck out", meaning };
  }
  if (verified) return { tone: "good", title: "Verified", meaning: whyVerified(citation) };
  if (added) {
    const mark = added === "." ? "full stop" : `“${added}”`;
    const meaning = `The page has these words, but not the ${mark} after them. Without it, the quote is verified.`;
    return { tone: "warn", title: "Not verified", meaning };
  }
  if (match === "absent") return { tone: "bad", title: "Not verified", meaning: "The page does not have these words." };
  return { tone: "warn", title: "Not verified", meaning: whyNot(citation) };
}

/** @param {Citation} citation */
function whyVerified({ match, occurrences }) {
  if (match === "exact") return "The page has exactly these words.";
  if (occurrences.every(({ skipped }) => skipped)) return "The page has these words, and more where the quote skips.";
  return "The page has these words, written a little differently.";
}

/** @param {Citation} citation */
function whyNot({ differences = [], occurrences: [{ struck = [] }] }) {
  /** @param {string} words */
  const withoutStruck = (words) => struck.reduce((rest, { text }) => rest.replace(text, ""), words);
  if (differences.every(({ quote, page }) => punctuation.test(quote + page)))
    return "The page has these words, with other punctuation.";
  if (differences.every(({ quote, page }) => !quote && !withoutStruck(page).trim()))
    return "The quote leaves out words that the page shows struck out.";
  if (struck.some(({ text }) => !differences.some(({ page }) => page.includes(text))))
    return "The page strikes out some of the quoted words, and says something else.";
  if (differences.every(({ quote }) => quote === "…")) return "The quote skips words that change its meaning.";
  if (differences.every(({ quote }) => !quote)) return "The quote leaves out some of the page’s words.";
  return "The page has a similar passage, with other words.";
}
