// The Read view: the address bar, and the page or file that it leads to.

import { post } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { dropZone, filePicker } from "../lib/files.js";
import { count, withoutScheme } from "../lib/format.js";
import { completeUrl, isSample, isWeb, sampleUrl } from "../lib/links.js";
import { splitCode } from "../lib/messages.js";
import { Outlet } from "../lib/outlet.js";
import { bar, urlInput } from "../lib/parts.js";
import { amend, record, withQuery } from "../lib/route.js";
import { recall, remember } from "../lib/storage.js";
import { isReceipt, openReceipt } from "../receipt/view.js";
import { analysisOf, keep } from "./analysis.js";
import { dissection } from "./dissection.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */

/** @type {import("../main.js").View} */
export function readView(params, left) {
  const outlet = new Outlet(left, "read");
  const input = urlInput("Page URL", "read-url", "https://example.com/article");
  const index = indexChoice();
  const form = bar(
    input,
    () => visit(completeUrl(input.value), record),
    h("label", { class: "check" }, index, "Add to search"),
    h(
      "div",
      { class: "row" },
      filePicker("Open a file", "read-file", (file) => take([file])),
      h("button", { class: "primary", hook: "read-submit" }, "Read page"),
    ),
  );

  /** @param {Analysis} analysis @param {URLSearchParams} focus @param {AbortSignal} signal @param {string[]} [notes] */
  function show(analysis, focus, signal, notes = []) {
    const { source, title } = analysis.envelope;
    input.value = isWeb(source.uri) ? source.uri : "";
    announce(`Read ${title || input.value}`);
    return dissection(analysis, focus, notes, signal);
  }

  /** "Try again" goes by the address as it then stands, if there is one. @param {string} label @param {(signal: AbortSignal) => Promise<Node>} work */
  function load(label, work) {
    outlet.load(label, work, () => (input.value ? form.requestSubmit() : load(label, work)));
  }

  /** @param {string} url @param {typeof record} note How the snapshot's address enters the history. */
  function visit(url, note) {
    input.value = url;
    load(`Reading ${withoutScheme(url)}…`, async (signal) => {
      const reply = await post("/v1/browse", { url, index: index.checked ? {} : undefined }, signal);
      note("read", { snapshot: reply.snapshot.snapshotId, url: undefined });
      return show(keep(reply.analysis), new URLSearchParams(), signal, notesOn(reply.index));
    });
  }

  /** @param {File[]} files */
  function take([file, ...others]) {
    if (isReceipt(file)) return openReceipt(file);
    input.value = "";
    load(`Reading ${file.name}…`, async (signal) => {
      const reply = await post(
        withQuery("/v1/documents", { name: file.name, index: `${index.checked}` }),
        file,
        signal,
      );
      const analysis = await analysisOf(reply.snapshotId, signal);
      const notes = notesOn(reply.index);
      if (others.length) notes.push(`One file is read at a time, so this leaves out ${count(others.length, "other")}`);
      record("read", { snapshot: reply.snapshotId });
      return show(analysis, new URLSearchParams(), signal, notes);
    });
  }

  const snapshot = params.get("snapshot");
  input.value = params.get("url") ?? "";
  // Any site can link here, so an address alone makes the server load nothing but the sample.
  if (snapshot)
    load("Opening the snapshot…", async (signal) => show(await analysisOf(snapshot, signal), params, signal));
  else if (isSample(input.value)) visit(input.value, amend);
  else {
    outlet.empty(
      "See a page as an agent does",
      "Enter an address, or drop a PDF or an Office file here. You get its text, outline, entities and claims, each tied to the exact words that it came from.",
      h(
        "button",
        { type: "button", class: "primary", hook: "read-sample", click: () => visit(sampleUrl, record) },
        "Read the sample",
      ),
    );
  }
  return [form, outlet.element, dropZone("Drop the file to read it", take, left)];
}

/** The "Add to search" box, which stays as it was set for as long as the tab lasts. */
function indexChoice() {
  const box = h("input", {
    type: "checkbox",
    checked: recall("sessionStorage", "index") !== "false",
    hook: "read-index",
  });
  box.addEventListener("change", () => remember("sessionStorage", "index", `${box.checked}`));
  return box;
}

/** Says why a page is not searchable, or not all of it. @param {import("../lib/types.js").IndexResult} [result] */
function notesOn({ skipped, error, diagnostics = [] } = {}) {
  const notes = [...diagnostics];
  if (skipped) notes.push(`It was not added to search: ${splitCode(skipped).text}`);
  if (error) notes.push(`${error.code}: ${error.message}`);
  return notes;
}
