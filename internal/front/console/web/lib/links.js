// URLs from users and from pages.

import { h } from "./dom.js";
import { withoutScheme } from "./format.js";
import { addressOf } from "./route.js";

/** The site inside the binary, which only the server can load. */
export const sampleUrl = "http://sample.sb.localhost/";

/** @param {string} url */
export const isSample = (url) => url.startsWith(sampleUrl);

/** Tells a site's address from that of an upload, or from one that is not safe to open. @param {string} url */
export const isWeb = (url) => ["http:", "https:"].includes(URL.parse(url)?.protocol ?? "");

/** Completes what a person types into an address bar. @param {string} typed */
export function completeUrl(typed) {
  const text = typed.trim();
  if (/^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text)) return text;
  const isLocal = /^(([\w.-]+\.)?localhost|[\d.]+|\[.*\])([:/]|$)/i.test(text);
  return `${isLocal ? "http" : "https"}://${text}`;
}

/**
 * Links to a URL that a page supplied. Anything but http(s) stays plain text.
 * @param {string} url @param {import("./dom.js").Child[]} children
 */
export function pageLink(url, ...children) {
  if (!isWeb(url)) return h("span", {}, ...children);
  const parsed = new URL(url);
  if (parsed.hostname.endsWith(".sb.localhost")) return h("a", { href: addressOf("read", { url }) }, ...children);
  return h("a", { href: parsed.href, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

/** Links to where a snapshot came from, or names the file. @param {string} url */
export function sourceLink(url) {
  return pageLink(url, withoutScheme(url));
}
