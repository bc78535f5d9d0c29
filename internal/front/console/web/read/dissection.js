// One analysed page: its outline, its text, and what was found in it.

import { h } from "../lib/dom.js";
import { count, dateTime, withoutScheme } from "../lib/format.js";
import { pageLink } from "../lib/links.js";
import { badge, batched, diagnostics } from "../lib/parts.js";
import { amend } from "../lib/route.js";
import { tabs } from "../lib/tabs.js";
import { changesPanel } from "./changes.js";
import { exportPanel } from "./export.js";
import { claimsPanel, overviewPanel } from "./findings.js";
import { Pointer } from "./pointer.js";
import { quotePanel } from "./quote.js";
import { PageText } from "./text.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */

/**
 * @param {Analysis} analysis
 * @param {URLSearchParams} focus The panel to open, and the span or block to highlight.
 * @param {string[]} notes Diagnostics beyond the analysis's own.
 * @param {AbortSignal} left
 */
export function dissection(analysis, focus, notes, left) {
  const { envelope } = analysis;
  const text = new PageText(analysis, left);
  const pointer = new Pointer(text);
  const panels = [
    { id: "overview", label: "Overview", draw: () => overviewPanel(analysis, pointer) },
    { id: "claims", label: "Claims", draw: () => claimsPanel(analysis, pointer) },
    { id: "quote", label: "Quote", draw: () => quotePanel(envelope.snapshotId, pointer, left) },
    { id: "changes", label: "Changes", draw: () => changesPanel(envelope, pointer, left) },
    { id: "export", label: "Export", draw: () => exportPanel(envelope) },
  ];

  const spans = spansIn(focus, analysis);
  // Nothing can be scrolled to until it is in the document.
  if (spans.length) requestAnimationFrame(() => text.highlight(spans));

  // The findings come before the text, whose links could be thousands of tab stops.
  return h(
    "div",
    { class: "dissection" },
    outline(analysis, text),
    h(
      "aside",
      { class: "card inspector", "aria-label": "Findings" },
      tabs("Findings", panels, focus.get("panel"), (panel) => amend("read", { panel })),
    ),
    h(
      "article",
      { class: "card sheet", hook: "page", "data-snapshot-id": envelope.snapshotId },
      heading(analysis, text),
      diagnostics([...(envelope.diagnostics ?? []), ...notes]),
      analysis.blocks.length ? text.element : h("p", { class: "empty" }, "This page has no text."),
    ),
  );
}

/**
 * What an address asks to have highlighted: a span, some rows of a table, or a block.
 * @param {URLSearchParams} focus @param {Analysis} analysis @returns {import("../lib/types.js").Span[]}
 */
function spansIn(focus, { blocks }) {
  const [, start, end] = /^(\d+)-(\d+)$/.exec(focus.get("span") ?? "") ?? [];
  if (start) return [[+start, +end]];
  const block = blocks.find(({ id }) => id === focus.get("block"));
  if (!block) return [];
  const rows = focus.get("row")?.split(",") ?? [];
  const cells = rows.flatMap((row) => block.table?.cellSpans?.[+row] ?? []).filter(([start, end]) => start < end);
  return cells.length ? cells : [block.span];
}

/** @param {Analysis} analysis @param {PageText} text */
function heading({ envelope, blocks }, text) {
  const { title, source, author, published, language, status = 0 } = envelope;
  const facts = [
    author,
    published,
    language !== "und" && language,
    count(blocks.length, "block"),
    dateTime(source.fetchedAt),
  ];
  const toggle = h("input", { type: "checkbox", checked: true, hook: "show-boilerplate" });
  toggle.addEventListener("change", () => text.showBoilerplate(toggle.checked));
  return h(
    "header",
    {},
    h(
      "div",
      { class: "grow" },
      h("h2", { dir: "auto", hook: "page-title" }, title || "Untitled page"),
      h(
        "p",
        { class: "facts" },
        status >= 400 && badge(`HTTP ${status}`, "bad"),
        pageLink(source.uri, withoutScheme(source.uri)),
        facts.map((fact) => fact && h("span", {}, fact)),
      ),
    ),
    h("label", { class: "check" }, toggle, "Boilerplate"),
  );
}

/** @param {Analysis} analysis @param {PageText} text */
function outline({ blocks, semantics }, text) {
  const blocksById = new Map(blocks.map((block) => [block.id, block]));
  const entries = (semantics?.outline ?? []).flatMap(({ block: id, level }) => {
    const block = blocksById.get(id);
    return block ? [{ block, level }] : [];
  });
  const list = batched(h("ol"), entries, ({ block, level }) =>
    h(
      "li",
      { "data-level": level },
      h("button", { type: "button", dir: "auto", hook: "outline-entry", click: () => text.goTo(block) }, block.text),
    ),
  );
  return h(
    "nav",
    { class: "outline", "aria-label": "Outline", hook: "outline" },
    h("h2", { class: "label" }, "Outline"),
    entries.length ? list : h("p", { class: "muted" }, "No headings."),
  );
}
