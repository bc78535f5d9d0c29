// One analysed page: its outline, its text, and what was found in it.

import { h } from "../lib/dom.js";
import { count, dateTime, languageName, number, pageDate } from "../lib/format.js";
import { sourceLink } from "../lib/links.js";
import { badge, batched, diagnostics } from "../lib/parts.js";
import { amend } from "../lib/route.js";
import { tabs } from "../lib/tabs.js";
import { answerPanel } from "./answer.js";
import { isLeftOut } from "./block.js";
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
    { id: "claims", label: "Claims", draw: () => claimsPanel(envelope, pointer, left) },
    { id: "quote", label: "Quote", draw: () => quotePanel(envelope.snapshotId, pointer, left) },
    { id: "answer", label: "Answer", draw: () => answerPanel(envelope.snapshotId, pointer, left) },
    { id: "changes", label: "Changes", draw: () => changesPanel(analysis, pointer, left) },
    { id: "export", label: "Export", draw: () => exportPanel(envelope, left) },
  ];

  const [, start, end] = /^(\d+)-(\d+)$/.exec(focus.get("span") ?? "") ?? [];
  /** @type {import("../lib/types.js").Span | undefined} */
  const span = start ? [+start, +end] : analysis.blocks.find(({ id }) => id === focus.get("block"))?.span;
  // Nothing can be scrolled to until it is in the document.
  if (span) requestAnimationFrame(() => text.highlight([span]));

  // The findings come before the text, whose links could be thousands of tab stops.
  return h(
    "div",
    { class: "dissection" },
    outline(analysis, text),
    inspector(panels, focus.get("panel"), !span || focus.has("panel")),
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
 * The findings. On a narrow screen they are a drawer, which folds down to its tabs.
 * @param {import("../lib/tabs.js").Tab[]} panels @param {string | null} initial
 * @param {boolean} isOpen Whoever comes for a passage wants the screen for it.
 */
function inspector(panels, initial, isOpen) {
  const grip = h("button", {
    type: "button",
    class: "grip",
    "aria-label": "Findings",
    "aria-expanded": `${isOpen}`,
    hook: "drawer",
  });
  grip.addEventListener("click", () => (grip.ariaExpanded = `${grip.ariaExpanded === "false"}`));
  /** @param {string} panel */
  function chosen(panel) {
    grip.ariaExpanded = "true";
    amend("read", { panel });
  }
  return h(
    "aside",
    { class: "card inspector", "aria-label": "Findings" },
    grip,
    tabs("Findings", panels, initial, chosen),
  );
}

/** @param {Analysis} analysis @param {PageText} text */
function heading({ envelope, blocks }, text) {
  const { title, source, author, published, language, status = 0 } = envelope;
  const facts = [
    author,
    published && `Published ${pageDate(published)}`,
    language !== "und" && languageName(language),
    `Read ${dateTime(source.fetchedAt)}`,
  ];
  const leftOut = blocks.filter(isLeftOut).length;
  const legend = leftOut
    ? `In grey: ${number(leftOut)} of ${count(blocks.length, "block")}, which an agent’s reading leaves out.`
    : "An agent’s reading leaves nothing out.";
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
        sourceLink(source.uri),
        facts.map((fact) => fact && h("span", {}, fact)),
      ),
    ),
    h(
      "p",
      { class: "legend" },
      h("label", { class: "check" }, toggle, "Boilerplate"),
      h("span", { hook: "left-out" }, legend),
    ),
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
