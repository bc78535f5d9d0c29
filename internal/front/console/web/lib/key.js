// The API key and its prompt. The key lasts as long as the tab.

import { h } from "./dom.js";
import { form } from "./parts.js";
import { recall, remember } from "./storage.js";

let key = recall("sessionStorage", "key");

/** The open prompt, which all refused requests wait for. @type {Promise<boolean> | undefined} */
let prompt;

export function currentKey() {
  return key;
}

/** Fires "change" when the prompt closes, since the key may then be another, or none. */
export const keyEvents = new EventTarget();

/** Forgets the key, so that the field is ready for another. */
export function replaceRefusedKey() {
  setKey("");
  return askForKey("The server refused this key.");
}

/** @param {string} value */
function setKey(value) {
  key = value;
  remember("sessionStorage", "key", key);
}

/** Resolves to whether a key was saved. @param {string} [reason] Why the last one will not do. */
export function askForKey(reason) {
  prompt ??= new Promise((resolve) => {
    const dialog = keyDialog(reason);
    dialog.addEventListener("close", () => {
      dialog.remove();
      prompt = undefined;
      resolve(dialog.returnValue === "saved");
      keyEvents.dispatchEvent(new Event("change"));
    });
    document.body.append(dialog);
    dialog.showModal();
    dialog.querySelector("input")?.select();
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

  function submit() {
    setKey(input.value.trim());
    dialog.close("saved");
  }

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "key-title", hook: "key-dialog" },
    form(
      "stack",
      submit,
      h("h2", { id: "key-title" }, "Enter an API key"),
      h("p", { class: "muted" }, "Whoever runs this server has one for you. It is kept until you close this tab."),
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
