// Draws each kind of search hit.

import { h } from "../lib/dom.js";
import { entityTypes } from "../lib/entities.js";
import { count, withoutScheme } from "../lib/format.js";
import { pageLink } from "../lib/links.js";
import { addressOf } from "../lib/route.js";
import { decorate } from "../lib/spans.js";

/** @typedef {import("../lib/types.js").Hit} Hit */

/** A hit shows about four lines, with a little before its first match. */
const excerptPoints = 400;
const leadPoints = 80;
/** Enough rows to recognise a table by. */
const maxRows = 5;

/** A field's text around its first match, with the matches marked. @param {Hit} hit @param {string} field */
function marked(hit, field, text = "") {
  const spans = (hit.highlights ?? []).filter((highlight) => highlight.field === field).map(({ span }) => span);
  const points = [...text];
  const start = Math.max(0, Math.min((spans[0]?.[0] ?? 0) - leadPoints, points.length - excerptPoints));
  const end = start + excerptPoints;
  const marks = spans.map((span) => ({ span, wrap: () => h("mark") }));
  return [start > 0 && "…", decorate(points.slice(start, end).join(""), start, marks), end < points.length && "…"];
}

/** The page that a hit is from. Its title opens the snapshot at the hit. @param {Hit} hit */
function origin(hit) {
  const { snapshotId: snapshot, block, url = "", link, pathHint, title } = hit;
  const name = title ? marked(hit, "title", title) : withoutScheme(url) || "Untitled page";
  return [
    h(
      "h3",
      { dir: "auto" },
      snapshot ? h("a", { href: addressOf("read", { snapshot, block }), hook: "hit-link" }, name) : name,
    ),
    h("p", { class: "facts" }, pageLink(link ?? url, withoutScheme(url)), pathHint && h("span", {}, pathHint)),
  ];
}

/** @param {Hit} hit */
export function segmentHit(hit) {
  return [
    ...origin(hit),
    h(hit.kind === "code" ? "pre" : "p", { dir: "auto", "data-kind": hit.kind }, marked(hit, "text", hit.text)),
  ];
}

/** @param {Hit} hit */
export function pageHit(hit) {
  return [...origin(hit), h("p", { dir: "auto" }, marked(hit, "summary", hit.summary))];
}

/** @param {Hit} hit */
export function tableHit(hit) {
  const { caption, columns = [], rows = [], highlights = [] } = hit;
  const matching = highlights
    .filter(({ field }) => field.startsWith("rows."))
    .map(({ field }) => Number(field.split(".")[1]));
  const shown = [...new Set([...matching, ...rows.keys()])].slice(0, maxRows).sort((a, b) => a - b);
  return [
    ...origin(hit),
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
