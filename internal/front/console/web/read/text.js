// A page's text. It is drawn a section at a time, and the browser lays out only the sections in sight.

import { h } from "../lib/dom.js";
import { pageLink } from "../lib/links.js";
import { decorate, SpanIndex } from "../lib/spans.js";
import { drawBlock, isLeftOut } from "./block.js";

/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("../lib/types.js").Span} Span */
/** @typedef {import("../lib/spans.js").Decoration} Decoration */
/** @typedef {{span: Span, blocks: Block[], element: HTMLElement}} Section */

/** A section is a screen or two. */
const sectionBlocks = 40;
/** More boilerplate than this before the main text would push that off the first screen. */
const maxOpenLeadBlocks = 10;
/** Drawing pauses this often, so that input is answered within a frame. */
const sliceMs = 8;

/** @type {Record<string, keyof HTMLElementTagNameMap | undefined>} */
const markTags = { code: "code", formula: "code", strong: "strong", emphasis: "em", deleted: "s", footnote: "sup" };

export class PageText {
  element = h("div", { class: "text", hook: "page-text" });
  #sections;
  #decorations;
  #strikeOuts;
  /** @type {SpanIndex<Decoration>} */
  #highlights = new SpanIndex([]);
  /** The sections that are yet to be drawn, or drawn again. @type {Set<Section>} */
  #stale;
  /** @type {Section[]} */
  #highlighted = [];
  #left;
  #timer = 0;

  /** @param {import("../lib/types.js").Analysis} analysis @param {AbortSignal} left */
  constructor(analysis, left) {
    const leadLength = foldedLeadLength(analysis.blocks);
    const lead = sectionsOf(analysis.blocks.slice(0, leadLength));
    const rest = sectionsOf(analysis.blocks.slice(leadLength));
    const sections = [...lead, ...rest];
    if (lead.length) this.element.append(folded(lead));
    for (const section of rest) this.element.append(section.element);
    if (analysis.envelope.language !== "und") this.element.lang = analysis.envelope.language;
    this.#sections = new SpanIndex(sections);
    this.#decorations = decorationsOf(analysis).map((layer) => new SpanIndex(layer));
    this.#strikeOuts = new SpanIndex(marksOf(analysis.blocks, { deleted: markTags.deleted }));
    this.#stale = new Set(sections);
    this.#left = left;
    this.#catchUp();
  }

  /** Marks spans in place of the last ones, and scrolls to one. @param {Span[]} spans @param {number} [step] */
  highlight(spans, step = 0) {
    this.#highlights = new SpanIndex(
      spans.map((span, i) => ({ span, wrap: () => h("mark", { hook: "highlight", "data-target": i === step }) })),
    );
    const touched = spans.flatMap((span) => this.#sections.overlapping(span));
    for (const section of [...this.#highlighted, ...touched]) this.#stale.add(section);
    this.#highlighted = touched;
    const target = spans[step] && this.#ready(spans[step])?.querySelector("mark[data-target]");
    this.#catchUp();
    if (target) bringIntoSight(target);
  }

  /** Scrolls to a block, from which the keyboard then goes on. @param {Block} block */
  goTo(block) {
    const element = this.#ready(block.span)?.querySelector(`[data-start="${block.span[0]}"]`);
    if (!(element instanceof HTMLElement)) return;
    element.tabIndex = -1;
    element.scrollIntoView({ block: "start" });
    element.focus({ preventScroll: true });
  }

  /** A passage for use outside the page, where an old price must still look old. @param {string} words @param {Span} [span] */
  quoted(words, span) {
    return span ? decorate(words, span[0], this.#strikeOuts.overlapping(span)) : words;
  }

  /** @param {boolean} shown */
  showBoilerplate(shown) {
    this.element.classList.toggle("main-only", !shown);
  }

  /** Draws the section in which a span starts ahead of its turn. @param {Span} span */
  #ready(span) {
    const section = this.#sections.overlapping(span).at(0);
    if (section && this.#stale.has(section)) this.#draw(section);
    return section?.element;
  }

  #catchUp() {
    clearTimeout(this.#timer);
    const deadline = performance.now() + sliceMs;
    for (const section of this.#stale) {
      this.#draw(section);
      if (performance.now() > deadline) break;
    }
    if (this.#stale.size && !this.#left.aborted) this.#timer = setTimeout(() => this.#catchUp());
  }

  /** @param {Section} section */
  #draw(section) {
    const layers = [this.#highlights, ...this.#decorations];
    /** @type {import("./block.js").Ink} */
    const ink = {
      write: (text, span) =>
        decorate(
          text,
          span[0],
          layers.flatMap((layer) => layer.overlapping(span)),
        ),
      isHighlighted: (span) => this.#highlights.overlapping(span).length > 0,
    };
    section.element.replaceChildren(...section.blocks.map((block) => drawBlock(block, ink)));
    this.#stale.delete(section);
  }
}

/** Leaves a mark where it is if it is in sight, and else puts it high, with room for what follows. @param {Element} mark */
function bringIntoSight(mark) {
  const before = scrollY;
  mark.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (scrollY !== before) mark.scrollIntoView({ block: "start", inline: "nearest" });
}

/** Counts the blocks before the title or the main text, if they are many. @param {Block[]} blocks */
function foldedLeadLength(blocks) {
  const length = blocks.findIndex((block) => !isLeftOut(block));
  return length > maxOpenLeadBlocks ? length : 0;
}

/** @param {Section[]} sections */
function folded(sections) {
  return h(
    "div",
    { class: "lead boilerplate", tabindex: 0, role: "group", "aria-label": "Boilerplate before the text" },
    sections.map(({ element }) => element),
  );
}

/** @param {Block[]} all @returns {Section[]} */
function sectionsOf(all) {
  return Array.from({ length: Math.ceil(all.length / sectionBlocks) }, (_, i) => {
    const blocks = all.slice(i * sectionBlocks, (i + 1) * sectionBlocks);
    return {
      blocks,
      span: [blocks[0].span[0], blocks[blocks.length - 1].span[1]],
      element: h("div", { class: "section" }),
    };
  });
}

/** Links, formatting and entities, outermost first. @param {import("../lib/types.js").Analysis} analysis @returns {Decoration[][]} */
function decorationsOf({ blocks, semantics }) {
  const links = blocks
    .flatMap((block) => block.links ?? [])
    .map(({ url, span }) => ({ span, wrap: () => pageLink(url) }));
  const mentions = (semantics?.entities ?? []).flatMap(({ name, type, mentions }) => {
    const wrap = () => h("span", { class: "mention", "data-type": type, title: `${name} (${type})` });
    return mentions.map(({ span }) => ({ span, wrap }));
  });
  return [links, marksOf(blocks, markTags), mentions];
}

/** @param {Block[]} blocks @param {typeof markTags} tags @returns {Decoration[]} */
function marksOf(blocks, tags) {
  return blocks
    .flatMap((block) => block.marks ?? [])
    .flatMap(({ kind, span }) => {
      const tag = tags[kind];
      return tag ? [{ span, wrap: () => h(tag) }] : [];
    });
}
