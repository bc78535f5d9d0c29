// Ties each finding to its place in the text.

import { announce, h } from "../lib/dom.js";
import { amend } from "../lib/route.js";

/** @typedef {import("../lib/types.js").Span} Span */

export class Pointer {
  #text;
  /** @type {HTMLElement | undefined} */
  #current;
  #step = 0;

  /** @param {import("./text.js").PageText} text */
  constructor(text) {
    this.#text = text;
  }

  /**
   * Makes a button that highlights spans. Each further press goes to the next of them.
   * @param {Span[]} spans
   * @param {import("../lib/dom.js").Attributes} attributes
   * @param {import("../lib/dom.js").Child[]} children
   */
  button(spans, attributes, ...children) {
    const button = h(
      "button",
      { type: "button", class: "finding", disabled: !spans.length, ...attributes },
      ...children,
    );
    button.addEventListener("click", () => this.#point(button, spans));
    return button;
  }

  /** @param {string} words @param {Span} [span] Where the page has them. */
  quoted(words, span) {
    return this.#text.quoted(words, span);
  }

  /** Removes the highlight. */
  clear() {
    this.#current?.removeAttribute("aria-current");
    this.#current = undefined;
    this.#text.highlight([]);
    amend("read", { span: undefined, block: undefined });
  }

  /** @param {HTMLElement} button @param {Span[]} spans */
  #point(button, spans) {
    this.#step = button === this.#current ? (this.#step + 1) % spans.length : 0;
    this.#current?.removeAttribute("aria-current");
    this.#current = button;
    button.ariaCurrent = "true";
    this.#text.highlight(spans, this.#step);
    amend("read", { span: spans[this.#step].join("-"), block: undefined });
    announce(`Highlighted ${this.#step + 1} of ${spans.length}`);
  }
}
