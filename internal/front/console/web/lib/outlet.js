// The part of a view that a request fills, with its empty, loading and error states.

import { ApiError } from "./api.js";
import { fill, h } from "./dom.js";
import { sentence } from "./messages.js";

/** @typedef {import("./dom.js").Child} Child */

export class Outlet {
  #left;
  #loading = new AbortController();

  /** @param {AbortSignal} left Ends any request when the view is left. @param {string} [hook] */
  constructor(left, hook) {
    this.#left = left;
    this.element = h("div", { class: "outlet", "data-state": "idle", hook });
  }

  /** @param {string} title @param {string} hint @param {Child} [action] */
  empty(title, hint, action) {
    this.#loading.abort();
    this.#set("empty", emptyState(title, hint, action));
  }

  /** Takes back what is shown or on its way, as when its question has been edited. */
  clear() {
    this.#loading.abort();
    this.#set("idle", null);
  }

  /**
   * Shows what `work` makes. A later load cancels this one.
   * @param {string} label What to say meanwhile. With none, the old content stays until the new has come.
   * @param {(signal: AbortSignal) => Promise<Child>} work
   * @param {() => void} [retry] What "Try again" does. Work that a form gave should submit the form as it then stands.
   */
  async load(label, work, retry = () => this.load(label || "Trying again…", work)) {
    this.#loading.abort();
    this.#loading = new AbortController();
    const signal = AbortSignal.any([this.#left, this.#loading.signal]);
    this.element.dataset.state = "loading";
    if (label) this.#set("loading", h("p", { class: "loading", role: "status", hook: "loading" }, label));
    try {
      const content = await work(signal);
      if (!signal.aborted) this.#set("ready", content);
    } catch (error) {
      if (!signal.aborted) this.#set("error", errorNotice(error, retry));
    }
  }

  /** @param {string} state @param {Child} content */
  #set(state, content) {
    this.element.dataset.state = state;
    fill(this.element, content);
  }
}

/** @param {string} title @param {string} hint @param {Child} [action] */
export function emptyState(title, hint, action) {
  return h("div", { class: "empty", hook: "empty" }, h("h2", {}, title), h("p", {}, hint), action);
}

/** @param {unknown} error @param {() => void} [retry] */
export function errorNotice(error, retry) {
  if (!(error instanceof ApiError)) console.error(error);
  const code = error instanceof ApiError ? error.code : "console_error";
  return h(
    "div",
    { class: "notice row", role: "alert", "data-tone": "bad", "data-code": code, hook: "error" },
    h("p", { class: "grow" }, sentence(error instanceof Error ? error.message : `${error}`)),
    retry && h("button", { type: "button", hook: "retry", click: retry }, "Try again"),
  );
}
