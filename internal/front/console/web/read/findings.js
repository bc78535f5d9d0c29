// The summary, entities and claims of a page.

import { h } from "../lib/dom.js";
import { entityTypes } from "../lib/entities.js";
import { count, number } from "../lib/format.js";
import { Outlet } from "../lib/outlet.js";
import { badge, batched, diagnostics, note } from "../lib/parts.js";
import { analysisOf } from "./analysis.js";
import { itemList } from "./items.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */
/** @typedef {import("../lib/types.js").Claim} Claim */
/** @typedef {import("../lib/types.js").Entity} Entity */
/** @typedef {import("./pointer.js").Pointer} Pointer */

/** @param {Analysis} analysis @param {Pointer} pointer */
export function overviewPanel({ summaries, semantics }, pointer) {
  const { "tl;dr": gist, keyPoints = [], spans } = summaries;
  /** @param {string} hook @param {string} text @param {import("../lib/types.js").Span} [span] */
  const sentence = (hook, text, span) =>
    pointer.button(span ? [span] : [], { hook, dir: "auto" }, pointer.quoted(text, span));
  const points = keyPoints.map((point, i) => h("li", {}, sentence("key-point", point, spans?.keyPoints?.[i])));
  const entities = semantics?.entities ?? [];
  return [
    h("h2", { class: "label" }, "In short"),
    gist ? sentence("gist", gist, spans?.["tl;dr"]) : h("p", { class: "muted" }, "There is no prose to summarise."),
    points.length > 0 && h("h2", { class: "label" }, "Key points"),
    points.length > 0 && h("ul", { class: "points" }, points),
    semantics?.items && h("div", {}, itemList(semantics.items, pointer)),
    h("h2", { class: "label" }, "Entities"),
    entities.length ? entityGroups(entities, pointer) : h("p", { class: "muted" }, "None were found."),
  ];
}

/** @param {Entity[]} entities @param {Pointer} pointer */
function entityGroups(entities, pointer) {
  const byType = Map.groupBy(
    entities.toSorted((a, b) => b.mentions.length - a.mentions.length),
    ({ type }) => type,
  );
  /** @param {Entity} entity */
  const chip = ({ id, name, type, mentions }) =>
    h(
      "li",
      {},
      pointer.button(
        mentions.map(({ span }) => span),
        {
          class: "chip",
          hook: "entity",
          "data-id": id,
          "data-type": type,
          "aria-label": `${name}, ${count(mentions.length, "mention")}`,
        },
        name,
        " ",
        mentions.length > 1 && h("small", {}, number(mentions.length)),
      ),
    );
  return h(
    "dl",
    { class: "entities" },
    [...entityTypes].map(([type, label]) => {
      const group = byType.get(type);
      return group ? [h("dt", {}, label), h("dd", {}, batched(h("ul", { class: "chips" }), group, chip))] : [];
    }),
  );
}

/** @param {import("../lib/types.js").Envelope} envelope @param {Pointer} pointer @param {AbortSignal} left */
export function claimsPanel({ snapshotId, diagnostics: shown = [] }, pointer, left) {
  const outlet = new Outlet(left);
  outlet.load("Finding claims…", async (signal) => {
    const analysis = await analysisOf(snapshotId, signal, "deep");
    const notes = analysis.envelope.diagnostics?.filter((line) => !shown.includes(line));
    return h("div", {}, claimList(analysis, pointer), diagnostics(notes));
  });
  return outlet.element;
}

/** @param {Analysis} analysis @param {Pointer} pointer */
function claimList({ semantics }, pointer) {
  const claims = semantics?.claims ?? [];
  if (!claims.length) return h("p", { class: "muted" }, "No checkable claims were found.");
  const conflicts = (semantics?.relations ?? []).filter(({ type }) => type === "CONTRADICTS");
  const contradicted = new Set(conflicts.flatMap(({ from, to }) => [from, to]));
  /** @param {Claim} claim */
  const item = (claim) =>
    h(
      "li",
      {},
      pointer.button(
        claim.span ? [claim.span] : claim.evidence.map(({ span }) => span),
        { hook: "claim", "data-id": claim.id, "data-stance": claim.stance ?? "" },
        h(
          "span",
          { dir: "auto" },
          claim.text.includes("\t") ? claim.text.replaceAll("\t", " · ") : pointer.quoted(claim.text, claim.span),
        ),
        h(
          "span",
          { class: "tags" },
          stanceOf(claim),
          contradicted.has(claim.id) && badge("Contradicted on this page", "bad"),
        ),
      ),
      claim.context && note(claim.context),
    );
  return [
    [h("h2", { class: "label" }, count(claims.length, "claim"))],
    batched(h("ul", { class: "claims" }), claims, item),
  ];
}

/** @param {Claim} claim */
function stanceOf({ stance, speaker, hedge = "LOW" }) {
  return [
    stance === "REPORTED" && badge(speaker ? `Reported: ${speaker}` : "Reported", "live"),
    stance === "UNCERTAIN" && badge("Uncertain", "warn"),
    stance !== "UNCERTAIN" && hedge !== "LOW" && badge("Hedged", "warn"),
  ];
}
