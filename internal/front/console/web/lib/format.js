// Numbers and times, in the reader's locale.

const numbers = new Intl.NumberFormat();
// With seconds, since two visits or crawls often share a minute.
const instants = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
// A date without a time is parsed as midnight in UTC, and is the same day everywhere.
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const minutes = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {string | number} instant */
export const dateTime = (instant) => instants.format(new Date(instant));

/** @param {string} instant */
export const clock = (instant) => clocks.format(new Date(instant));

/** Writes out a date or a time that a page gave in ISO 8601. Other text stays as it is. @param {string} text */
export function pageDate(text) {
  const [isISO, time] = /^\d{4}-\d\d-\d\d(T.+)?$/.exec(text) ?? [];
  const date = new Date(text);
  return isISO && !Number.isNaN(+date) ? (time ? minutes : days).format(date) : text;
}

/** @param {number} total @param {string} one @param {string} [many] */
export const count = (total, one, many = `${one}s`) => `${number(total)} ${total === 1 ? one : many}`;

/** @param {string} url */
export const withoutScheme = (url) => url.replace(/^https?:\/\//, "");
