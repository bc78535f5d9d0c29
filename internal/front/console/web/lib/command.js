// Buttons that change something on the server, and so must count once.

import { h } from "./dom.js";

/**
 * Makes a button that ignores presses until its work is done.
 * @param {string} label
 * @param {import("./dom.js").Attributes} attributes
 * @param {() => Promise<unknown>} work
 */
export function command(label, attributes, work) {
  const button = h("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", () => {
    if (button.ariaDisabled) return;
    // Unlike `disabled`, this keeps the focus.
    button.ariaDisabled = "true";
    swallowRepeats();
    work().finally(() => (button.ariaDisabled = null));
  });
  return button;
}

/** Drops the rest of a double click, which lands on whatever has moved into the button's place. */
function swallowRepeats() {
  addEventListener("click", swallow, { capture: true });
}

/** @param {MouseEvent} event */
function swallow(event) {
  if (event.detail <= 1) return removeEventListener("click", swallow, { capture: true });
  event.preventDefault();
  event.stopImmediatePropagation();
}
