// Draws the edits within a block of text.

import { h } from "../lib/dom.js";
import { withoutScheme } from "../lib/format.js";
import { note } from "../lib/parts.js";

/** @typedef {import("../lib/types.js").Edit} Edit */

/** Enough characters on each side of an edit to place it. */
const contextPoints = 48;

/** @param {string} from @param {string} to */
export function replaced(from, to) {
  return [from && h("del", {}, from), to && h("ins", {}, to)];
}

/** A block's text with each edit in its place. @param {import("../lib/types.js").Block} block @param {Edit[]} edits */
export function editedText({ text, span: [offset] }, edits) {
  const points = [...text];
  let end = 0;
  const parts = edits.flatMap(({ from, to, toSpan = [offset, offset] }, i) => {
    const unchanged = points.slice(end, toSpan[0] - offset);
    end = toSpan[1] - offset;
    return [abridged(unchanged, i > 0, true), ...replaced(from, to)];
  });
  return [...parts, abridged(points.slice(end), true, false)];
}

/** Keeps of unchanged text only the ends that touch an edit. @param {string[]} points @param {boolean} head @param {boolean} tail */
function abridged(points, head, tail) {
  if (points.length <= (+head + +tail + 0.5) * contextPoints) return points.join("");
  const first = points
    .slice(0, contextPoints)
    .join("")
    .replace(/(?<=\S)\s+\S*$/, "");
  const last = points
    .slice(-contextPoints)
    .join("")
    .replace(/^\S*\s+(?=\S)/, "");
  return [head && first, "…", tail && last].filter(Boolean).join(" ");
}

/** The edits that leave the words as they were. @param {Edit[]} edits */
export function otherEdits(edits) {
  if (!edits.length) return [note("The words are the same. Their form, or a picture, changed.")];
  return edits.flatMap(({ kind, from, to }) => {
    if (kind === "link") return [note("Link: ", replaced(withoutScheme(from), withoutScheme(to)))];
    if (kind !== "strikeOut") return [];
    return [from && note(`No longer struck out: “${from}”`), to && note(`Now struck out: “${to}”`)];
  });
}
