// Files, on their way in and out.

import { h } from "./dom.js";

/** A browser needs a moment to start saving a file before its URL is revoked. */
const savingMs = 10_000;

/** @param {BlobPart} content @param {string} name */
export function save(content, name) {
  // With its own type, a page's HTML could be opened in the console's origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), savingMs);
}

/** A button that picks a file. @param {string} label @param {string} hook @param {(file: File) => void} take */
export function filePicker(label, hook, take) {
  const input = h("input", { type: "file", hook });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    // The same file may be picked again, once it has been revised.
    input.value = "";
    if (file) take(file);
  });
  return h("label", { class: "button picker" }, label, input);
}

/**
 * Takes the files that are dropped anywhere on the page, and returns the sign that shows while some hover.
 * @param {string} invitation @param {(files: File[]) => void} take @param {AbortSignal} left
 */
export function dropZone(invitation, take, left) {
  const sign = h("p", { class: "drop", hidden: true }, invitation);
  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    sign.hidden = event.type !== "dragover";
    const files = [...event.dataTransfer.files];
    if (event.type === "drop" && files.length) take(files);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, follow, { signal: left });
  }
  return sign;
}
