// The transport: requests to the public API. It keeps no view state.

import { save } from "./files.js";
import { askForKey, currentKey, replaceRefusedKey } from "./key.js";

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
 * @param {boolean} [mayAsk] Whether to ask for a key.
 * @returns {Promise<Response>}
 */
export async function send(route, options, mayAsk = true) {
  const key = currentKey();
  const headers = key ? { ...options.headers, "X-API-Key": key } : options.headers;
  const reply = await fetch(`.${route}`, { ...options, headers }).catch(() => {
    options.signal?.throwIfAborted();
    throw new ApiError({ code: "unreachable", message: "The server did not answer. Check that it is running." });
  });
  if (reply.ok) return reply;

  const body = await reply.json().catch(() => undefined);
  if (reply.status === 401 && mayAsk) {
    const hasNewKey = key !== currentKey() || (await (key ? replaceRefusedKey() : askForKey()));
    if (hasNewKey) return send(route, options);
  }
  throw new ApiError(
    body?.code ? body : { code: `http_${reply.status}`, message: `The server answered ${reply.status}.` },
  );
}

/** @param {string} route @param {AbortSignal} signal @param {boolean} [mayAsk] @returns {Promise<any>} */
export async function get(route, signal, mayAsk) {
  return (await send(route, { signal }, mayAsk)).json();
}

/** @param {string} route @param {File | object | string} content A file, or JSON. @param {AbortSignal} signal @returns {Promise<any>} */
export async function post(route, content, signal) {
  const isFile = content instanceof File;
  const body = isFile || typeof content === "string" ? content : JSON.stringify(content);
  const headers = { "Content-Type": isFile ? content.type || "application/octet-stream" : "application/json" };
  return (await send(route, { method: "POST", headers, body, signal })).json();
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

/** Saves a route's reply as a file. A plain link could not send the key. @param {string} route @param {string} name */
export async function download(route, name) {
  save(await (await send(route, {})).blob(), name);
}
