// Small parts that several views share.

import { h } from "./dom.js";
import { number } from "./format.js";
import { sentence, splitCode } from "./messages.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {string} text @param {string} [tone] good, warn, bad or live. */
export function badge(text, tone) {
  return h("span", { class: "badge", "data-tone": tone }, text);
}

/** A line of small print. @param {Child[]} children */
export function note(...children) {
  return h("p", { class: "context muted", dir: "auto" }, ...children);
}

/** What was cut, skipped or timed out. @param {string[]} [lines] Each as "code: message". */
export function diagnostics(lines = []) {
  const items = [...new Set(lines)].map((line) => h("li", { "data-code": splitCode(line).code }, sentence(line)));
  return items.length > 0 && h("ul", { class: "notice", "data-tone": "warn", "aria-label": "Diagnostics" }, items);
}

/** A form that acts in place. @param {string} layout @param {() => void} act @param {Child[]} children */
export function form(layout, act, ...children) {
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    act();
  }
  return h("form", { class: layout, submit }, ...children);
}

/**
 * A form of one field and its button.
 * @param {HTMLInputElement} input @param {() => void} act @param {Child[]} controls
 */
export function bar(input, act, ...controls) {
  return form("bar", act, input, ...controls);
}

/** @param {string} label @param {string} hook @param {string} placeholder */
export function urlInput(label, hook, placeholder) {
  const typing = { inputmode: "url", autocapitalize: "off", spellcheck: "false" };
  return h("input", { type: "text", required: true, "aria-label": label, placeholder, hook, ...typing });
}

/** A few screens of a list. Drawing thousands of items at once would stall the page. */
const batchSize = 100;

/**
 * Fills a list a batch at a time.
 * @template Item
 * @param {HTMLElement} list @param {Item[]} items @param {(item: Item) => HTMLElement} draw
 * @param {number} [first] How many to begin with.
 * @returns {HTMLElement[]} The list, and the button that asks for more.
 */
export function batched(list, items, draw, first = batchSize) {
  const more = h("button", {
    type: "button",
    class: "more",
    click: () => extend(batchSize)[0].querySelector("button")?.focus(),
  });
  /** @param {number} size */
  function extend(size) {
    const batch = items.slice(list.childElementCount, list.childElementCount + size).map(draw);
    list.append(...batch);
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${number(left)} left)`;
    more.hidden = left === 0;
    return batch;
  }
  extend(first);
  return [list, more];
}

/** A list that is redrawn live. Items that did not change keep their elements, and so the focus. @template Item */
export class LiveList {
  #draw;
  /** @type {Map<string, HTMLElement>} */
  #drawn = new Map();

  /** @param {HTMLElement} element @param {(item: Item) => HTMLElement} draw */
  constructor(element, draw) {
    this.element = element;
    this.#draw = draw;
  }

  /** @param {Item[]} items */
  update(items) {
    const wanted = new Map(items.map((item) => [JSON.stringify(item), item]));
    for (const [key, element] of this.#drawn) {
      if (wanted.has(key)) continue;
      element.remove();
      this.#drawn.delete(key);
    }
    let next = this.element.firstElementChild;
    for (const [key, item] of wanted) {
      const element = this.#drawn.get(key) ?? this.#draw(item);
      this.#drawn.set(key, element);
      if (element === next) next = next.nextElementSibling;
      else this.element.insertBefore(element, next);
    }
  }
}
