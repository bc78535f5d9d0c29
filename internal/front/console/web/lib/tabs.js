// Tabs, moved between with the arrow keys.

import { h } from "./dom.js";

/** @typedef {{id: string, label: string, draw: () => import("./dom.js").Child}} Tab */

/**
 * Each panel is drawn when it is first shown.
 * @param {string} label
 * @param {Tab[]} list
 * @param {string | null} initial
 * @param {(id: string) => void} chosen
 */
export function tabs(label, list, initial, chosen) {
  const buttons = list.map((tab, i) =>
    h(
      "button",
      { type: "button", role: "tab", id: `tab-${tab.id}`, hook: `tab-${tab.id}`, click: () => choose(i) },
      tab.label,
    ),
  );
  /** @type {HTMLElement[]} */
  const panels = [];
  const body = h("div", { class: "panels" });
  let current = 0;

  /** @param {number} index */
  function show(index) {
    current = index;
    const { id, draw } = list[index];
    panels[index] ??= h("div", { role: "tabpanel", tabindex: 0, "aria-labelledby": `tab-${id}` }, draw());
    body.replaceChildren(panels[index]);
    body.scrollTop = 0;
    buttons.forEach((button, i) => {
      button.ariaSelected = `${i === index}`;
      button.tabIndex = i === index ? 0 : -1;
    });
  }

  /** @param {number} index */
  function choose(index) {
    chosen(list[index].id);
    show(index);
    buttons[index].focus();
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose((target + list.length) % list.length);
  }

  show(
    Math.max(
      0,
      list.findIndex((tab) => tab.id === initial),
    ),
  );
  return [h("div", { role: "tablist", "aria-label": label, keydown }, buttons), body];
}
