// Addresses such as #/search?q=tides. A fragment stays out of every server's log.

import { enterEntry } from "./scroll.js";

/** @typedef {Record<string, string | number | undefined>} Params */

/** @type {Map<string, string>} */
const lastAddresses = new Map();

export function currentRoute() {
  const [, view = "", query = ""] = /^#\/(\w*)\??(.*)$/s.exec(location.hash) ?? [];
  lastAddresses.set(view, location.hash);
  return { view, params: new URLSearchParams(query) };
}

/** Where a view was left, so that going back to it loses nothing. @param {string} view */
export function lastAddressOf(view) {
  return lastAddresses.get(view) ?? `#/${view}`;
}

/** Adds the parameters that have a value to a path. @param {string} path @param {Params} params */
export function withQuery(path, params) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}` : path;
}

/** @param {string} view @param {Params} [params] */
export function addressOf(view, params = {}) {
  return withQuery(`#/${view}`, params);
}

/** Makes a step in the history for what the view already shows. @param {string} view @param {Params} params */
export function record(view, params) {
  history.pushState(null, "", addressOf(view, params));
  enterEntry();
  lastAddresses.set(view, location.hash);
}

/** Changes some parameters of the address in place. @param {string} view @param {Params} changes */
export function amend(view, changes) {
  const params = { ...Object.fromEntries(currentRoute().params), ...changes };
  history.replaceState(history.state, "", addressOf(view, params));
  lastAddresses.set(view, location.hash);
}
