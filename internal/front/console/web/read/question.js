// A panel's form that puts a text to the server, and the verdict that holds until the text is edited.

import { h } from "../lib/dom.js";
import { Outlet } from "../lib/outlet.js";
import { form } from "../lib/parts.js";
import { amend, currentRoute } from "../lib/route.js";

/**
 * @typedef {object} Question
 * @property {string} name Names the address's parameter and the hooks.
 * @property {string} label
 * @property {string} placeholder
 * @property {string} action
 * @property {(text: string, signal: AbortSignal) => Promise<import("../lib/dom.js").Child>} ask
 */

/** @param {Question} question @param {import("./pointer.js").Pointer} pointer @param {AbortSignal} left */
export function questionPanel({ name, label, placeholder, action, ask }, pointer, left) {
  const outlet = new Outlet(left);
  const input = h("textarea", { rows: 3, required: true, dir: "auto", placeholder, hook: `${name}-input` });

  async function check() {
    amend("read", { [name]: input.value });
    await outlet.load("Checking…", (signal) => ask(input.value, signal), check);
    if (!outlet.element.isConnected) return;
    pointer.clear();
    /** @type {HTMLElement | null} */ (outlet.element.querySelector("[data-first]"))?.click();
    reveal(outlet.element);
  }

  input.addEventListener("input", () => {
    if (outlet.element.dataset.state === "idle") return;
    outlet.clear();
    pointer.clear();
    amend("read", { [name]: undefined });
  });
  input.value = currentRoute().params.get(name) ?? "";
  if (input.value) check();
  return h(
    "div",
    { class: "stack" },
    form(
      "stack",
      check,
      h("label", { class: "field" }, label, input),
      h("button", { class: "primary", hook: `${name}-submit` }, action),
    ),
    outlet.element,
  );
}

/** Scrolls a verdict into its panel's sight. scrollIntoView would move the page off the highlight too. @param {Element} verdict */
function reveal(verdict) {
  const panel = verdict.closest(".panels");
  if (!panel) return;
  const [inner, outer] = [verdict.getBoundingClientRect(), panel.getBoundingClientRect()];
  const margin = 12;
  const overflow = inner.bottom + margin - Math.min(outer.bottom, innerHeight);
  panel.scrollTop += Math.max(0, Math.min(overflow, inner.top - margin - outer.top));
}
