// Saves a snapshot in each of the API's formats.

import { download } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { errorNotice } from "../lib/outlet.js";
import { addressOf, withQuery } from "../lib/route.js";

const formats = [
  ["summary.md", "The summary and key points"],
  ["tables.csv", "Every table, for a spreadsheet"],
  ["analysis.json", "Blocks and findings, with their spans"],
  ["snapshot.text", "The text that the spans index"],
  ["snapshot.html", "The page as it was rendered"],
];

/** @param {import("../lib/types.js").Envelope} envelope */
export function exportPanel({ snapshotId }) {
  const fault = h("div");
  /** @param {string} format */
  function save(format) {
    fill(fault);
    download(withQuery("/v1/export", { pageId: snapshotId, format }), format.replace(/\.text$/, ".txt")).catch(
      (error) => fill(fault, errorNotice(error)),
    );
  }
  return [
    h("h2", { class: "label" }, "Download"),
    h(
      "ul",
      { class: "formats" },
      formats.map(([format, contents]) =>
        h(
          "li",
          {},
          h(
            "button",
            {
              type: "button",

              hook: "export",
              "aria-label": `Download ${format}`,
              click: () => save(format),
            },
            format,
          ),
          h("span", { class: "muted" }, contents),
        ),
      ),
    ),
    fault,
    h("h2", { class: "label" }, "Use"),
    h("a", { href: addressOf("surface", { snapshot: snapshotId }) }, "Derive a Surface from this page"),
  ];
}
