// The Read view: the address bar, and the page that it leads to.

import { post } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { withoutScheme } from "../lib/format.js";
import { completeUrl, isSample, sampleUrl } from "../lib/links.js";
import { Outlet } from "../lib/outlet.js";
import { bar, urlInput } from "../lib/parts.js";
import { amend, record } from "../lib/route.js";
import { dissection } from "./dissection.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */

/** The last page shown. A snapshot never changes, so coming back to it needs no request. @type {Analysis | undefined} */
let latest;

/** @type {import("../main.js").View} */
export function readView(params, left) {
  const outlet = new Outlet(left, "read");
  const input = urlInput("Page URL", "read-url", "https://example.com/article");
  const index = h("input", { type: "checkbox", checked: true, hook: "read-index" });

  /** @param {Analysis} analysis @param {URLSearchParams} focus @param {AbortSignal} signal @param {string[]} [notes] */
  function show(analysis, focus, signal, notes = []) {
    latest = analysis;
    input.value = analysis.envelope.source.uri;
    announce(`Read ${analysis.envelope.title || input.value}`);
    return dissection(analysis, focus, notes, signal);
  }

  /** @param {string} url @param {typeof record} note How the snapshot's address enters the history. */
  function visit(url, note) {
    input.value = url;
    outlet.load(`Reading ${withoutScheme(url)}…`, async (signal) => {
      const reply = await post("/v1/browse", { url, mode: "deep", index: index.checked ? {} : undefined }, signal);
      const { skipped, error } = reply.index ?? {};
      note("read", { snapshot: reply.snapshot.snapshotId, url: undefined });
      const notes = [skipped, error && `${error.code}: ${error.message}`].filter(Boolean);
      return show(reply.analysis, new URLSearchParams(), signal, notes);
    });
  }

  /** @param {string} snapshotId */
  function open(snapshotId) {
    outlet.load("Opening the snapshot…", async (signal) => {
      const request = { snapshotRef: { snapshotId }, mode: "deep" };
      const analysis = latest?.envelope.snapshotId === snapshotId ? latest : await post("/v1/analyze", request, signal);
      return show(analysis, params, signal);
    });
  }

  const snapshot = params.get("snapshot");
  input.value = params.get("url") ?? "";
  // Any site can link here, so an address alone makes the server load nothing but the sample.
  if (snapshot) open(snapshot);
  else if (isSample(input.value)) visit(input.value, amend);
  else {
    outlet.empty(
      "See a page as an agent does",
      "Its text, outline, entities and claims, each tied to the exact words that it came from.",
      h(
        "button",
        { type: "button", class: "primary", hook: "read-sample", click: () => visit(sampleUrl, record) },
        "Read the sample",
      ),
    );
  }

  const form = bar(
    input,
    () => visit(completeUrl(input.value), record),
    h("label", { class: "check" }, index, "Add to search"),
    h("button", { class: "primary", hook: "read-submit" }, "Read page"),
  );
  return [form, outlet.element];
}
