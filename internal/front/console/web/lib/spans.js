// Spans, which count code points where JavaScript's strings count UTF-16 units.

/** @typedef {import("./types.js").Span} Span */

/** A span, and the element to put its text in. @typedef {{span: Span, wrap: () => HTMLElement}} Decoration */

/**
 * Finds the items that overlap a span, without a scan of the whole page.
 * @template {{span: Span}} Item
 */
export class SpanIndex {
  #items;
  /** The furthest end of any item up to each one. */
  #reach;

  /** @param {Item[]} items */
  constructor(items) {
    let reach = 0;
    this.#items = items.toSorted((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
    this.#reach = this.#items.map((item) => (reach = Math.max(reach, item.span[1])));
  }

  /** @param {Span} span */
  overlapping([start, end]) {
    let low = 0;
    for (let high = this.#items.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.#reach[middle] > start) high = middle;
      else low = middle + 1;
    }
    const found = [];
    for (let i = low; i < this.#items.length && this.#items[i].span[0] < end; i++) {
      if (this.#items[i].span[1] > start) found.push(this.#items[i]);
    }
    return found;
  }
}

/**
 * Wraps parts of a text. Where two decorations cross, the earlier in the list stays whole.
 * @param {string} text
 * @param {number} offset Where the text starts, as the spans count.
 * @param {Decoration[]} decorations
 * @returns {Node}
 */
export function decorate(text, offset, decorations) {
  if (!decorations.length) return new Text(text);
  const points = [...text];
  const index = new SpanIndex(decorations.map((decoration, rank) => ({ ...decoration, rank })));
  const inside = decorations.flatMap(({ span }) => span).filter((cut) => cut > offset && cut < offset + points.length);
  const cuts = [...new Set([offset, ...inside, offset + points.length])].sort((a, b) => a - b);

  const root = new DocumentFragment();
  /** The elements around the last piece, outermost first. @type {{rank: number, element: HTMLElement}[]} */
  const open = [];
  for (let i = 1; i < cuts.length; i++) {
    const active = index.overlapping([cuts[i - 1], cuts[i]]).sort((a, b) => a.rank - b.rank);
    let kept = 0;
    while (kept < open.length && open[kept].rank === active[kept]?.rank) kept++;
    open.length = kept;
    for (const { rank, wrap } of active.slice(kept)) {
      open.push({ rank, element: (open.at(-1)?.element ?? root).appendChild(wrap()) });
    }
    (open.at(-1)?.element ?? root).append(points.slice(cuts[i - 1] - offset, cuts[i] - offset).join(""));
  }
  return root;
}
