// The transport: requests to the public API. It keeps no view state.

import { askForKey, currentKey } from "./key.js";

/** An error in the API's own form. */
export class ApiError extends Error {
  /** @param {{code: string, message: string}} body */
  constructor(body) {
    super(body.message);
    this.code = body.code;
    this.body = body;
  }
}

/**
 * Sends a request, and again with a key if the server wants one.
 * @param {string} route Relative to the page, so that a gateway may add a prefix.
 * @param {RequestInit & {headers?: Record<string, string>}} options
 * @returns {Promise<Response>}
 */
export async function send(route, options) {
  const key = currentKey();
  const headers = key ? { ...options.headers, "X-API-Key": key } : options.headers;
  const reply = await fetch(`.${route}`, { ...options, headers }).catch(() => {
    options.signal?.throwIfAborted();
    throw new ApiError({ code: "unreachable", message: "The server did not answer. Check that it is running." });
  });
  if (reply.ok) return reply;

  const body = await reply.json().catch(() => undefined);
  if (reply.status === 401) {
    const hasNewKey = key !== currentKey() || (await askForKey(key && "The server refused this key."));
    if (hasNewKey) return send(route, options);
  }
  throw new ApiError(
    body?.code ? body : { code: `http_${reply.status}`, message: `The server answered ${reply.status}.` },
  );
}

/** @param {string} route @param {AbortSignal} signal @returns {Promise<any>} */
export async function get(route, signal) {
  return (await send(route, { signal })).json();
}

/** @param {string} route @param {object | string} json @param {AbortSignal} signal @returns {Promise<any>} */
export async function post(route, json, signal) {
  const body = typeof json === "string" ? json : JSON.stringify(json);
  return (await send(route, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal })).json();
}

/**
 * Yields whenever a stream has news, until it ends. EventSource could not send the key.
 * @param {string} route @param {number} after The last event known. @param {AbortSignal} signal
 */
export async function* news(route, after, signal) {
  const reply = await send(route, { headers: { "Last-Event-ID": `${after}` }, signal });
  const reader = /** @type {ReadableStream} */ (reply.body).getReader();
  while (!(await reader.read()).done) yield;
}

/** A browser needs a moment to start saving a file before its URL is revoked. */
const savingMs = 10_000;

/** Saves a route's reply as a file. A plain link could not send the key. @param {string} route @param {string} name */
export async function download(route, name) {
  const bytes = await (await send(route, {})).blob();
  const link = document.createElement("a");
  // With its own type, a page's HTML could be opened in the console's origin.
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), savingMs);
}
