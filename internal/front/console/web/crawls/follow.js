// Keeps a crawl's state fresh. Events only say when to ask again: the server folds them into the view.

import { get, news } from "../lib/api.js";

/** @typedef {{crawl: import("./types.js").Crawl, view: import("./types.js").RunView}} Run */

/** Looks live, and costs a busy crawl few requests. */
const refreshMs = 300;
/** Gives a restarting server time to listen again. */
const reconnectMs = 2000;
/** Soon enough for a list that is only glanced at. */
const pollMs = 2000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} route @param {AbortSignal} signal @returns {Promise<Run>} */
export async function fetchRun(route, signal) {
  // In this order, the view of a crawl that has ended is its last.
  const crawl = await get(route, signal);
  return { crawl, view: await get(`${route}/view`, signal) };
}

/**
 * Draws each new state until the crawl has ended and its webhook has been told, and resumes after a broken connection.
 * @param {string} route
 * @param {Run} run
 * @param {AbortSignal} signal
 * @param {{draw: (run: Run) => void, fail: (error: unknown) => void}} screen
 */
export async function follow(route, run, signal, { draw, fail }) {
  async function refresh() {
    run = await fetchRun(route, signal);
    draw(run);
    await pause(refreshMs);
  }
  const isRunning = () => run.crawl.status === "running";
  while ((isRunning() || run.crawl.deliveries?.pending) && !signal.aborted) {
    try {
      // Deliveries have no events.
      if (!isRunning()) await pause(pollMs);
      else for await (const _ of news(`${route}/events`, run.view.sequence, signal)) if (isRunning()) await refresh();
      await refresh();
    } catch (error) {
      if (signal.aborted) return;
      fail(error);
      if (isLasting(error)) return;
      await pause(reconnectMs);
    }
  }
}

/**
 * Keeps asking for what has no events. A failure leaves the last answer on show.
 * @param {() => Promise<unknown>} refresh @param {AbortSignal} signal
 */
export async function poll(refresh, signal) {
  for (await pause(pollMs); !signal.aborted; await pause(pollMs)) {
    if (!document.hidden && (await refresh().then(() => false, isLasting))) return;
  }
}

/** @param {unknown} error */
const isLasting = (error) => ["unauthorized", "forbidden", "not_found"].includes(Object(error).code);
