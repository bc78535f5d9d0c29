// The API key and its prompt. The key lasts as long as the tab.

import { h } from "./dom.js";
import { recall, remember } from "./storage.js";

let key = recall("sessionStorage", "key");

/** The open prompt, which all refused requests wait for. @type {Promise<boolean> | undefined} */
let prompt;

export function currentKey() {
  return key;
}

/** Resolves to whether a key was saved. @param {string} [reason] Why the last one will not do. */
export function askForKey(reason) {
  prompt ??= new Promise((resolve) => {
    const dialog = keyDialog(reason);
    dialog.addEventListener("close", () => {
      dialog.remove();
      prompt = undefined;
      resolve(dialog.returnValue === "saved");
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return prompt;
}

/** @param {string} [reason] */
function keyDialog(reason) {
  // A header can carry nothing but these characters.
  const input = h("input", {
    type: "password",
    autocomplete: "off",
    pattern: "[ -~]*",
    title: "ASCII only",
    hook: "key-input",
  });
  input.value = key;

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    key = input.value.trim();
    remember("sessionStorage", "key", key);
    dialog.close("saved");
  }

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "key-title", hook: "key-dialog" },
    h(
      "form",
      { class: "stack", submit },
      h("h2", { id: "key-title" }, "Enter an API key"),
      h("p", { class: "muted" }, "One of the server’s SB_API_KEYS. It is kept until you close this tab."),
      reason && h("p", { class: "notice", "data-tone": "bad", role: "alert" }, reason),
      h("label", { class: "field" }, "Key", input),
      h(
        "div",
        { class: "row end" },
        h("button", { type: "button", hook: "key-cancel", click: () => dialog.close() }, "Cancel"),
        h("button", { class: "primary", hook: "key-save" }, "Save key"),
      ),
    ),
  );
  return dialog;
}
