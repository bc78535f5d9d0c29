// Saves a snapshot in each of the API's formats.

import { send } from "../lib/api.js";
import { command } from "../lib/command.js";
import { fill, h } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { errorNotice } from "../lib/outlet.js";
import { addressOf, withQuery } from "../lib/route.js";
import { analysisOf } from "./analysis.js";

const formats = [
  ["summary.md", "The summary and key points"],
  ["tables.csv", "Every table, for a spreadsheet"],
  ["analysis.json", "Blocks and findings, with their spans"],
  ["snapshot.text", "The text that the spans index"],
  ["snapshot.html", "The page as it was rendered"],
];

/** @param {import("../lib/types.js").Envelope} envelope @param {AbortSignal} left */
export function exportPanel({ snapshotId }, left) {
  /** @param {string} format @returns {Promise<HTMLElement | undefined>} Why no file was saved. */
  async function download(format) {
    // The server exports the deepest analysis that it has made.
    if (format === "analysis.json") await analysisOf(snapshotId, left, "deep");
    const isCSV = format === "tables.csv";
    const route = withQuery("/v1/export", { pageId: snapshotId, format, bom: isCSV ? "true" : undefined });
    const file = await (await send(route, {})).blob();
    if (file.size) return void save(file, format.replace(/\.text$/, ".txt"));
    const message = `This page has no ${isCSV ? "tables in its main text" : "text"}, so there is nothing to save.`;
    return h("p", { class: "notice", "data-tone": "warn", role: "alert", hook: "export-empty" }, message);
  }

  /** @param {string[]} entry */
  function offer([format, contents]) {
    const outcome = h("div");
    async function click() {
      fill(outcome, h("p", { class: "muted", role: "status" }, "Preparing…"));
      fill(outcome, await download(format).catch((error) => !left.aborted && errorNotice(error)));
      outcome.firstElementChild?.scrollIntoView({ block: "nearest" });
    }
    return h(
      "li",
      {},
      command(format, { hook: "export", "aria-label": `Download ${format}` }, click),
      h("span", { class: "muted" }, contents),
      outcome,
    );
  }

  return [
    h("h2", { class: "label" }, "Download"),
    h("ul", { class: "formats" }, formats.map(offer)),
    h("h2", { class: "label" }, "Use"),
    h("a", { href: addressOf("surface", { snapshot: snapshotId }) }, "Derive a Surface from this page"),
  ];
}
