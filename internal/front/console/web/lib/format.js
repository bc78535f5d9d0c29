// Numbers and times, in the reader's locale.

const numbers = new Intl.NumberFormat();
// With seconds, since two visits or crawls often share a minute.
const instants = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
// A page's own dates keep their day and hour, wherever the reader is.
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const minutes = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {string | number} instant */
export const dateTime = (instant) => instants.format(new Date(instant));

/** @param {string} instant */
export const clock = (instant) => clocks.format(new Date(instant));

/** Writes out a date or a time that a page gave in ISO 8601. Other text stays as it is. @param {string} text */
export function pageDate(text) {
  const [, day, time, zone] = /^(\d{4}-\d\d-\d\d)(?:T([\d:.]+)(Z|[+-][\d:]+)?)?$/.exec(text) ?? [];
  const date = new Date(`${day}T${time ?? "00:00"}Z`);
  if (!day || Number.isNaN(+date)) return text;
  return (time ? minutes : days).format(date) + (zone ? ` UTC${zone.replace("Z", "")}` : "");
}

/** @param {string} tag Such as de-CH. A page may give anything. */
export function languageName(tag) {
  if (tag === "und") return "Unknown";
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag);
  } catch {
    return tag;
  }
}

/** @param {number} total @param {string} one @param {string} [many] */
export const count = (total, one, many = `${one}s`) => `${number(total)} ${total === 1 ? one : many}`;

/** Shortens an address, and gives an upload's as its file's name. @param {string} url */
export function withoutScheme(url) {
  if (url.startsWith("urn:digest:")) return "Uploaded text";
  const [, file] = /^urn:upload:([^#]*)/.exec(url) ?? [];
  // Unlike decodeURIComponent, this does not throw on a stray percent sign.
  if (file) return new URLSearchParams(`name=${file.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? file;
  return url.replace(/^https?:\/\//, "");
}
