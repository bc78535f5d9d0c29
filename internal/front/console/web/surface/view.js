// The Surface view: paste or derive a snapshot, and see the verdict on it.

import { ApiError, get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { withoutScheme } from "../lib/format.js";
import { completeUrl } from "../lib/links.js";
import { Outlet } from "../lib/outlet.js";
import { bar, diagnostics, form, urlInput } from "../lib/parts.js";
import { record, withQuery } from "../lib/route.js";
import { verdict } from "./verdict.js";

/** The API's default budget for a digest, and its limit on a snapshot. */
const defaultBudget = 2048;
const maxSnapshotBytes = 256 * 1024;

const examples = ["accepted", "rejected"];

/** What was last typed, which outlasts a look at another view. */
let draft = "";

/** @type {import("../main.js").View} */
export function surfaceView(params, left) {
  const outlet = new Outlet(left, "surface");
  const input = urlInput("Page to derive from", "surface-url", "URL of a page to derive from");
  const editor = h("textarea", { required: true, spellcheck: "false", wrap: "off", hook: "surface-json" });
  const budget = h("input", { type: "number", min: 64, value: defaultBudget, required: true, hook: "surface-budget" });
  const address = bar(
    input,
    () => derive({ url: completeUrl(input.value) }),
    h("button", { hook: "surface-derive" }, "Derive"),
  );

  /** A rejection is a verdict, not a failure. @param {AbortSignal} signal */
  async function judge(signal) {
    const route = withQuery("/v1/surface/accept", { maxBytes: budget.value });
    return verdict(
      await post(route, editor.value, signal).catch((error) => {
        if (error instanceof ApiError && "issues" in error.body) return error.body;
        throw error;
      }),
    );
  }

  /** @param {{url: string} | {snapshotId: string}} source */
  function derive(source) {
    /** @param {AbortSignal} signal */
    async function work(signal) {
      const reply = await post("/v1/surface/derive", source, signal);
      if ("url" in source) record("surface", { snapshot: reply.snapshotId });
      editor.value = layOut(reply.surface);
      return [diagnostics(reply.diagnostics), await judge(signal)];
    }
    const retry = () => (input.value ? address.requestSubmit() : derive(source));
    outlet.load("url" in source ? `Reading ${withoutScheme(source.url)}…` : "Deriving…", work, retry);
  }

  /** @param {string} name */
  function showExample(name) {
    outlet.load("Checking…", async (signal) => {
      editor.value = layOut(await get(`/console/surface/${name}.json`, signal));
      return judge(signal);
    });
  }

  async function check() {
    await outlet.load("Checking…", judge);
    outlet.element.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  function withdrawVerdict() {
    if (outlet.element.dataset.state !== "empty")
      outlet.empty("Edited", "Check the snapshot to get a verdict on it as it now stands.");
  }

  const snapshotId = params.get("snapshot");
  const example = examples.find((name) => name === params.get("example"));
  editor.value = draft;
  editor.addEventListener("input", () => {
    draft = editor.value;
    withdrawVerdict();
    if (location.hash !== "#/surface") record("surface", {});
  });
  budget.addEventListener("input", withdrawVerdict);
  if (snapshotId) derive({ snapshotId });
  else if (example) showExample(example);
  else {
    outlet.empty(
      "What does the user see?",
      "Paste an app’s Semantic Surface, or derive one from any page, to get a digest that fits a prompt.",
      h(
        "div",
        { class: "row" },
        h("a", { class: "button", href: "#/surface?example=accepted", hook: "surface-example" }, "Try an example"),
        h("a", { class: "button", href: "#/surface?example=rejected" }, "Try a faulty one"),
      ),
    );
  }

  return [
    address,
    h(
      "div",
      { class: "workbench" },
      form(
        "card stack",
        check,
        h("label", { class: "field" }, "Snapshot JSON", editor),
        h(
          "div",
          { class: "row end" },
          h("label", { class: "check" }, "Digest bytes", budget),
          h("button", { class: "primary", hook: "surface-submit" }, "Check snapshot"),
        ),
      ),
      outlet.element,
    ),
  ];
}

/** Indents a snapshot, unless that would take it past the limit. @param {object} surface */
function layOut(surface) {
  const indented = JSON.stringify(surface, null, 2);
  return new Blob([indented]).size <= maxSnapshotBytes ? indented : JSON.stringify(surface);
}
