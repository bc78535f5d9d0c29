// A snapshot's analysis. Claims take a long page several times as long as all the rest, so they wait until they are asked for.

import { post } from "../lib/api.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */

/** The last page shown. A snapshot never changes, so coming back to it needs no request. @type {Analysis | undefined} */
let latest;

/** @param {Analysis} analysis */
export const keep = (analysis) => (latest = analysis);

/** @param {string} snapshotId @param {AbortSignal} signal @param {"standard" | "deep"} [mode] Only deep has claims. */
export async function analysisOf(snapshotId, signal, mode = "standard") {
  if (latest?.envelope.snapshotId === snapshotId && [mode, "deep"].includes(latest.provenance.mode)) return latest;
  return keep(await post("/v1/analyze", { snapshotRef: { snapshotId }, mode }, signal));
}
