// Moves through a list that the server gives a window at a time.

import { h } from "./dom.js";
import { number } from "./format.js";

export const pageSize = 20;

/** Reads an offset from an address, where it could be anything. @param {string | null} text */
export const offsetOf = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : 0);

export class Pager {
  #offset = 0;
  #previous;
  #next;
  #place = h("span", { class: "muted" });

  /** @param {string} label @param {(offset: number) => void} turn */
  constructor(label, turn) {
    this.#previous = h(
      "button",
      { type: "button", click: () => turn(Math.max(0, this.#offset - pageSize)) },
      "Previous",
    );
    this.#next = h("button", { type: "button", click: () => turn(this.#offset + pageSize) }, "Next");
    this.element = h(
      "nav",
      { class: "row pager", "aria-label": label, hidden: true },
      this.#previous,
      this.#place,
      this.#next,
    );
  }

  /** @param {number} offset @param {{total: number, items: unknown[]}} list */
  update(offset, { total, items }) {
    const end = offset + items.length;
    this.#offset = offset;
    this.#previous.disabled = offset === 0;
    this.#next.disabled = end >= total || !items.length;
    this.#place.textContent = items.length
      ? `${number(offset + 1)}–${number(end)} of ${number(total)}`
      : "No more can be listed";
    this.element.hidden = offset === 0 && total <= pageSize;
  }
}
