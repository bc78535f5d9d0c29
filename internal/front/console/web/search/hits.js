// Draws each kind of search hit.

import { h } from "../lib/dom.js";
import { entityTypes } from "../lib/entities.js";
import { count, withoutScheme } from "../lib/format.js";
import { pageLink } from "../lib/links.js";
import { addressOf } from "../lib/route.js";
import { decorate } from "../lib/spans.js";

/** @typedef {import("./types.js").Hit} Hit */
/** @typedef {import("../lib/types.js").Span} Span */

/** A hit shows about four lines, with a little before its first match. */
const excerptPoints = 400;
const leadPoints = 80;
const wordPoints = 20;
/** Enough rows to recognise a table by. */
const maxRows = 5;

/** A text around its first match, with the matches marked. @param {string} text @param {Span[]} spans */
function excerpt(text, spans) {
  const points = [...text];
  const from = Math.max(0, Math.min((spans[0]?.[0] ?? 0) - leadPoints, points.length - excerptPoints));
  /** Moves a cut on to a space, if the script has one near. @param {number} cut */
  const betweenWords = (cut) => cut + points.slice(cut, cut + wordPoints).findIndex((point) => /\s/.test(point)) + 1;
  const lineStart = points.lastIndexOf("\n", spans[0]?.[0] ?? 0) + 1;
  const start = from && Math.max(betweenWords(from), lineStart);
  const end = betweenWords(start + excerptPoints);
  const marks = spans.map((span) => ({ span, wrap: () => h("mark") }));
  return [
    start > 0 && "…",
    decorate(points.slice(start, end).join("").trimEnd(), start, marks),
    end < points.length && "…",
  ];
}

/** @param {Hit} hit @param {string} field */
function matchesIn({ highlights = [] }, field) {
  return highlights.filter((highlight) => highlight.field === field).map(({ span }) => span);
}

/** @param {Hit} hit @param {string} field */
function marked(hit, field, text = "") {
  return excerpt(text, matchesIn(hit, field));
}

/** The page that a hit is from. Its title opens the snapshot at a span, or else at the block. @param {Hit} hit @param {Span} [span] */
function origin(hit, span) {
  const { snapshotId: snapshot, block, url = "", link, pathHint, title } = hit;
  const name = title ? marked(hit, "title", title) : withoutScheme(url) || "Untitled page";
  const href = addressOf("read", span ? { snapshot, span: span.join("-") } : { snapshot, block });
  return [
    h("h3", { dir: "auto" }, snapshot ? h("a", { href, hook: "hit-link" }, name) : name),
    h("p", { class: "facts" }, pageLink(link ?? url, withoutScheme(url)), pathHint && h("span", {}, pathHint)),
  ];
}

/** @param {Hit} hit */
export function segmentHit(hit) {
  const { kind, text = "", passage, offsetStart, offsetEnd } = hit;
  const [start = 0, end = 0] = passage?.span ?? [];
  // Of a block that is longer than a passage, only the part that matched is of interest.
  const isPart = start < end && offsetStart <= start && end <= offsetEnd && end - start < offsetEnd - offsetStart;
  const skipped = isPart ? start - offsetStart : 0;
  const shown = isPart && passage ? passage.text : text;
  const spans = matchesIn(hit, "text")
    .map(([from, to]) => /** @type {Span} */ ([from - skipped, to - skipped]))
    .filter(([from]) => from >= 0 && from < shown.length);
  return [
    ...origin(hit, isPart ? [start, end] : undefined),
    h(kind === "code" ? "pre" : "p", { dir: "auto", "data-kind": kind }, excerpt(shown, spans)),
  ];
}

/** With no query nothing matched, so the summary says more than a passage. @param {Hit} hit @param {boolean} hasQuery */
export function pageHit(hit, hasQuery) {
  const { passage, passageHighlights = [], summary } = hit;
  if (!hasQuery || !passage) return [...origin(hit), h("p", { dir: "auto" }, marked(hit, "summary", summary))];
  // Blocks get a line each, and the highlights keep their offsets.
  const text = excerpt(passage.text.replaceAll("\n\n", " \n"), passageHighlights);
  return [...origin(hit, passage.span), h("p", { class: "passage", dir: "auto" }, text)];
}

/** @param {Hit} hit */
export function tableHit(hit) {
  const { caption, columns = [], rows = [], highlights = [], passage } = hit;
  // The passage is the best row, or those that are closest in meaning.
  const lines = new Set(passage?.text.split("\n").map((line) => line.trim()));
  const best = [...rows.keys()].filter((y) => lines.has(rows[y].join("\t").trim()));
  const matching = highlights
    .filter(({ field }) => field.startsWith("rows."))
    .map(({ field }) => Number(field.split(".")[1]));
  const found = [...new Set([...best, ...matching])];
  const shown = (found.length ? found : [...rows.keys()]).slice(0, maxRows).sort((a, b) => a - b);
  return [
    ...origin(hit, passage?.span),
    h(
      "div",
      { class: "grid", tabindex: 0, role: "group", "aria-label": caption || "Table" },
      h(
        "table",
        {},
        caption && h("caption", {}, marked(hit, "caption", caption)),
        columns.length > 0 &&
          h(
            "thead",
            {},
            h(
              "tr",
              {},
              columns.map((name, x) => h("th", { scope: "col" }, marked(hit, `columns.${x}`, name))),
            ),
          ),
        h(
          "tbody",
          {},
          shown.map((y) =>
            h(
              "tr",
              {},
              rows[y].map((cell, x) => h("td", {}, marked(hit, `rows.${y}.${x}`, cell))),
            ),
          ),
        ),
      ),
    ),
    shown.length < rows.length && h("p", { class: "muted" }, `${shown.length} of ${count(rows.length, "row")}`),
  ];
}

/** @param {Hit} hit */
export function entityHit(hit) {
  const { name, type, aliases = [], pageCount, mentions } = hit;
  return [
    h(
      "div",
      { class: "row" },
      h("h3", {}, h("a", { href: addressOf("search", { entity: name }), hook: "hit-link" }, marked(hit, "name", name))),
      h("span", { class: "chip", "data-type": type }, entityTypes.get(type) ?? type),
    ),
    h(
      "p",
      { class: "facts" },
      h("span", {}, `${count(mentions, "mention")} on ${count(pageCount, "page")}`),
      aliases.map((alias, i) => h("span", {}, marked(hit, `aliases.${i}`, alias))),
    ),
  ];
}
