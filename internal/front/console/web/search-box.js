// A search dialog for any site, from one script tag. docs/search-box.md has its attributes.
// It stands alone and is no module, which another origin could load only under CORS.

(() => {
  "use strict";

  /**
   * @typedef {object} Hit
   * @property {string} [link]
   * @property {string} title
   * @property {string} kind
   * @property {string} text
   * @property {string} [pageId]
   * @property {string[]} [path]
   * @property {{span: [number, number]}[]} [highlights]
   */

  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { key, trigger, theme = "", text: title = "Search" } = script.dataset;
  const server = new URL("..", script.src);
  const filters = ["urlPrefix", "host", "label", "lang", "collection", "match"];

  /** A few screens, once the hits of one section have become one. */
  const limit = 30;
  /** Shorter than a pause between words, and longer than one between keys. */
  const typingMs = 120;
  /** Nobody waits longer for a search. */
  const patienceMs = 15_000;
  /** A hit shows about two lines, with a little before its first match. */
  const [excerptPoints, leadPoints] = [170, 40];

  // Sizes are in px, as the page sets what a rem is. Only !important keeps its rules off the host element.
  const css = `
:host { all: initial !important; display: contents !important }
:host::before, :host::after { content: none !important }
* { box-sizing: border-box; margin: 0 }
[hidden] { display: none }
.box {
  color-scheme: ${["light", "dark"].includes(theme) ? theme : "light dark"};
  --card: light-dark(#fff, #1a1d24); --line: light-dark(#d5d6d3, #3a404c);
  --ink: light-dark(#1b1d24, #e7e9ee); --muted: light-dark(#5b5e68, #a6adbb);
  --accent: light-dark(#3d46c9, #a3acff); --chosen: light-dark(#ecedfd, #272b4d);
  display: contents; font: 14px/1.45 system-ui, sans-serif;
}
button, dialog { border: 1px solid var(--line); background: var(--card); color: var(--ink); font: inherit }
button { padding: 5px 10px; border-radius: 8px; cursor: pointer }
:focus-visible { outline: 2px solid var(--accent) }
.open {
  position: fixed; inset: auto 16px 16px auto; z-index: 2147483647;
  padding: 11px 18px; border-radius: 22px; box-shadow: 0 2px 12px #0003; font-weight: 600;
}
kbd { margin-inline-start: 10px; color: var(--muted); font: 12px system-ui, sans-serif }
dialog {
  width: 640px; max-width: calc(100vw - 16px); max-height: 80dvh; margin: min(10dvh, 6vw) auto auto; padding: 0;
  border-radius: 12px; box-shadow: 0 16px 48px #0005; overflow: hidden;
}
dialog[open] { display: flex; flex-direction: column }
dialog::backdrop { background: #0a0c128c }
.bar { display: flex; align-items: center; gap: 8px; padding: 0 12px 0 18px; box-shadow: 0 1px var(--line) }
.bar:has(input:focus) { box-shadow: 0 2px var(--accent) }
input { flex: 1; min-width: 0; height: 54px; border: 0; background: none; color: inherit; font: 17px system-ui, sans-serif }
input:focus-visible { outline: none }
::placeholder { color: var(--muted) }
#hits { margin-top: 2px; padding: 8px; overflow-y: auto; overscroll-behavior: contain; scroll-padding: 8px }
a { display: block; padding: 9px 10px; border-radius: 8px; color: inherit; text-decoration: none; overflow-wrap: anywhere }
a[aria-selected=true] { background: var(--chosen); outline: 1px solid transparent }
a > * { display: block }
b { color: var(--accent); font-size: 15px; font-weight: 600 }
small { overflow: hidden; color: var(--muted); font-size: 12px; text-overflow: ellipsis; white-space: nowrap }
mark { border-radius: 2px; background: light-dark(#ffeb99, #4a3e14); color: var(--ink) }
p { padding: 12px 18px; color: var(--muted); font-size: 13px; overflow-wrap: anywhere }
#hits:not([hidden]) + p { border-top: 1px solid var(--line) }
p.fault { color: light-dark(#a8231c, #ffa8a1) }
@media (hover: none) { kbd { display: none } }
@media print { .open { display: none } }`;

  /**
   * Makes an element. A string always becomes a text node, never markup.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
   */
  function h(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  const shortcut = /Mac|iP/.test(navigator.platform) ? "⌘K" : "Ctrl K";
  const opener = h(
    "button",
    { class: "open", part: "button", "aria-haspopup": "dialog", "aria-keyshortcuts": "/ Control+K Meta+K" },
    title,
    h("kbd", { "aria-hidden": "true" }, shortcut),
  );
  const input = h("input", {
    role: "combobox",
    "aria-label": title,
    "aria-controls": "hits",
    "aria-autocomplete": "list",
    placeholder: title,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "go",
    dir: "auto",
  });
  const closer = h("button", {}, "Close");
  const list = h("div", { id: "hits", role: "listbox", "aria-label": "Results" });
  const status = h("p", { role: "status" });
  const dialog = h("dialog", { "aria-label": title }, h("div", { class: "bar" }, input, closer), list, status);

  /** @type {HTMLAnchorElement[]} */
  let options = [];
  let chosen = 0;
  let asking = new AbortController();
  /** Settles when the list answers the text that was last typed, or that text is outdated. */
  let answered = Promise.resolve();

  /** @param {string} q @param {AbortSignal} signal @returns {Promise<Hit[]>} */
  async function search(q, signal) {
    const query = new URLSearchParams({ q, limit: `${limit}` });
    for (const name of filters) if (script.dataset[name]) query.set(name, script.dataset[name]);
    // A header can carry no other characters.
    if (key && /[^ -~]/.test(key.trim())) throw misconfigured("data-key is no key");
    const reply = await fetch(new URL(`v1/segments?${query}`, server), {
      headers: key ? { "X-API-Key": key.trim() } : {},
      signal: AbortSignal.any([signal, AbortSignal.timeout(patienceMs)]),
    }).catch(async (error) => {
      throw error instanceof TypeError ? await unreachable() : new Error("The search took too long. Try again.");
    });
    const body = await reply.json().catch(() => ({}));
    if (body.items) return body.items;
    if (reply.status === 401) {
      throw misconfigured(
        `${key ? "the server refused the key" : "the server needs a key"}. Put a read key in data-key`,
      );
    }
    if (reply.status === 400) throw misconfigured(`${body.message}`.replace(/^urlPrefix/, "data-url-prefix"));
    throw new Error(reply.status === 429 ? "Too many searches at once. Try again." : "The search failed. Try again.");
  }

  /** @param {string} cause */
  const misconfigured = (cause) => new Error(`Search is not set up: ${cause}.`);

  /** A browser does not say why a request failed. If one that needs no CORS gets through, CORS was why. */
  function unreachable() {
    const probe = { mode: /** @type {const} */ ("no-cors"), signal: AbortSignal.timeout(patienceMs) };
    return fetch(new URL("v1/health", server), probe).then(
      () => misconfigured(`add ${location.origin} to the server’s SB_CORS_ORIGINS`),
      () => new Error(`The search server, ${server.host}, cannot be reached from this page.`),
    );
  }

  /** The best hit of each section, if it links to a web page. @param {Hit[]} hits */
  function distinct(hits) {
    const sections = new Map();
    for (const hit of hits) {
      const section = JSON.stringify([hit.pageId, trail(hit)]);
      if (/^https?:\/\//i.test(hit.link ?? "") && !sections.has(section)) sections.set(section, hit);
    }
    return [...sections.values()];
  }

  /** The headings above a hit, and the hit itself if it is one. @param {Hit} hit */
  function trail({ path = [], kind, text }) {
    return kind === "heading" && path.at(-1) !== text ? [...path, text] : path;
  }

  /** The text around the first match, with the matches marked. It is cut between words. @param {Hit} hit */
  function excerpt({ text, highlights = [] }) {
    const points = [...text];
    let at = Math.max(0, Math.min((highlights[0]?.span[0] ?? 0) - leadPoints, points.length - excerptPoints));
    if (at > 0) at += points.slice(at, at + leadPoints / 2).indexOf(" ") + 1;
    const end =
      at +
      excerptPoints +
      Math.max(
        0,
        points
          .slice(at + excerptPoints)
          .slice(0, leadPoints)
          .indexOf(" "),
      );
    const upTo = (/** @type {number} */ cut) => points.slice(at, (at = Math.max(at, Math.min(cut, end)))).join("");
    /** @type {(Node | string)[]} */
    const pieces = [at > 0 ? "…" : ""];
    for (const { span } of highlights) if (span[0] < end) pieces.push(upTo(span[0]), h("mark", {}, upTo(span[1])));
    return [...pieces, upTo(end), end < points.length ? "…" : ""];
  }

  /** @param {Hit} hit @param {number} i */
  function option(hit, i) {
    const headings = trail(hit);
    const name = headings.at(-1) ?? (hit.title || "Untitled page");
    const isHeading = hit.kind === "heading";
    const link = h(
      "a",
      { id: `hit-${i}`, role: "option", href: hit.link ?? "", tabindex: "-1", dir: "auto" },
      h("small", {}, hit.title === name ? "" : hit.title),
      h("b", {}, ...(isHeading ? excerpt(hit) : [name])),
      h("span", {}, ...(isHeading ? [] : excerpt(hit))),
    );
    link.addEventListener("mousemove", () => choose(i));
    // Behind an open dialog, a hit on this very page could not be scrolled to.
    link.addEventListener("click", (event) => event.ctrlKey || event.metaKey || event.shiftKey || dialog.close());
    return link;
  }

  /** @param {number} index */
  function choose(index) {
    chosen = index;
    options.forEach((link, i) => link.setAttribute("aria-selected", `${i === index}`));
    input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
  }

  /** @param {Hit[]} hits @param {string} message */
  function show(hits, message, isFault = false) {
    options = hits.map(option);
    list.replaceChildren(...options);
    list.hidden = !hits.length;
    list.scrollTop = 0;
    input.setAttribute("aria-expanded", `${hits.length > 0}`);
    status.textContent = message;
    status.classList.toggle("fault", isFault);
    choose(0);
  }

  async function update() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    const q = input.value;
    if (!q.trim()) return show([], "Type words or a question.");
    if (!options.length) show([], "Searching…");
    await new Promise((resolve) => setTimeout(resolve, typingMs));
    if (signal.aborted) return;
    try {
      const hits = distinct(await search(q, signal));
      const total = hits.length === 1 ? "1 result" : `${hits.length} results`;
      if (!signal.aborted) show(hits, hits.length ? total : `Nothing matches “${q.trim()}”.`);
    } catch (error) {
      if (!signal.aborted) show([], Object(error).message, true);
    }
  }

  /** Opens the chosen hit of what was typed, and not of what was typed before. */
  async function go() {
    if (status.classList.contains("fault")) return void (answered = update());
    const { signal } = asking;
    await answered;
    if (dialog.open && !signal.aborted) options[chosen]?.click();
  }

  /** @param {Event} event */
  function open(event) {
    event.preventDefault();
    // Some sites replace their body as they move between pages.
    mount();
    if (!dialog.open) dialog.showModal();
    input.focus();
    input.select();
  }

  input.addEventListener("input", () => (answered = update()));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return void go();
    choose((chosen + step + options.length) % options.length || 0);
    options[chosen]?.scrollIntoView({ block: "nearest" });
  });
  // The page's own shortcuts cannot see that a field has the focus.
  for (const type of ["keydown", "keypress", "keyup"])
    dialog.addEventListener(type, (event) => event.stopPropagation());
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  closer.addEventListener("click", () => dialog.close());
  opener.addEventListener("click", open);

  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    const typing =
      target instanceof HTMLElement && (target.isContentEditable || target.matches("input,textarea,select"));
    const wanted = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing;
    if (wanted && !event.altKey && !event.defaultPrevented) open(event);
  });
  addEventListener("click", (event) => {
    if (trigger && event.target instanceof Element && event.target.closest(trigger)) open(event);
  });

  const host = document.createElement("sb-search-box");
  const root = host.attachShadow({ mode: "open" });
  // A page's content security policy may refuse a style element, but not this.
  root.adoptedStyleSheets = [new CSSStyleSheet()];
  root.adoptedStyleSheets[0].replaceSync(css);
  root.append(h("div", { class: "box" }, trigger ? "" : opener, dialog));

  function mount() {
    if (!host.isConnected) document.body.append(host);
  }

  update();
  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})();
