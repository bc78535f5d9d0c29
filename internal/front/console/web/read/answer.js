// Judges each sentence of an answer by the snapshot.

import { post } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { badge, diagnostics, note } from "../lib/parts.js";
import { questionPanel } from "./question.js";

/** @typedef {import("../lib/types.js").Judgement} Judgement */
/** @typedef {import("./pointer.js").Pointer} Pointer */

/** @type {Record<string, {label: string, tone?: string}>} */
const verdicts = {
  supported: { label: "Supported", tone: "good" },
  contradicted: { label: "Contradicted", tone: "bad" },
  unsupported: { label: "Not supported", tone: "warn" },
  unchecked: { label: "Not checked" },
};

const percents = new Intl.NumberFormat(undefined, { style: "percent" });

/** @param {string} snapshotId @param {Pointer} pointer @param {AbortSignal} left */
export function answerPanel(snapshotId, pointer, left) {
  /** @param {string} answer @param {AbortSignal} signal */
  async function ask(answer, signal) {
    /** @type {{results: Judgement[], diagnostics: string[]}} */
    const reply = await post("/v1/support", { answer, sources: [{ snapshotId }] }, signal);
    const summary = tally(reply.results);
    announce(summary);
    return h(
      "div",
      { class: "stack", hook: "answer-result" },
      summary && h("p", {}, h("strong", {}, `${summary}.`), " Press a sentence for its evidence."),
      diagnostics(reply.diagnostics),
      h(
        "ol",
        { class: "sentences" },
        reply.results.map((judgement) => sentence(judgement, pointer)),
      ),
      summary && note("A verdict is a model’s opinion, and no proof."),
    );
  }
  const placeholder = "Paste what a model wrote about this page";
  return questionPanel(
    { name: "answer", label: "Answer to check", placeholder, action: "Check answer", ask },
    pointer,
    left,
  );
}

/** @param {Judgement[]} judgements */
function tally(judgements) {
  const groups = Object.groupBy(judgements, ({ verdict }) => verdict);
  return Object.entries(verdicts)
    .flatMap(([verdict, { label }]) =>
      groups[verdict] ? [`${number(groups[verdict].length)} ${label.toLowerCase()}`] : [],
    )
    .join(", ");
}

/** @param {Judgement} judgement @param {Pointer} pointer */
function sentence({ statement, judgedAs, verdict, confidence, evidence, missing }, pointer) {
  const { label, tone } = verdicts[verdict];
  const notes = [
    judgedAs && `Read as “${judgedAs}”`,
    missing && `Not borne out: ${missing.map((words) => asWritten(words, statement)).join(", ")}`,
    verdict === "unsupported" &&
      (evidence.length ? "The evidence is only the nearest passage." : "Nothing on the page comes near."),
  ];
  return h(
    "li",
    { "data-tone": tone },
    pointer.button(
      evidence.map(({ span }) => span),
      { hook: "statement", "data-verdict": verdict, dir: "auto" },
      statement,
    ),
    h("p", { class: "caption muted" }, badge(label, tone), confidence > 0 && `${percents.format(confidence)} sure`),
    notes.map((text) => text && note(text)),
  );
}

/** The API gives names in lower case. @param {string} words @param {string} statement */
function asWritten(words, statement) {
  const start = statement.toLowerCase().indexOf(words);
  const written = statement.slice(start, start + words.length);
  return written.toLowerCase() === words ? written : words;
}
