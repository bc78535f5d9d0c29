// Numbers, times and messages, as people read them.

const numbers = new Intl.NumberFormat("en");
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {string | number} instant */
export const dateTime = (instant) => dates.format(new Date(instant));

/** @param {string} instant */
export const clock = (instant) => clocks.format(new Date(instant));

/** @param {number} total @param {string} one @param {string} [many] */
export const count = (total, one, many = `${one}s`) => `${number(total)} ${total === 1 ? one : many}`;

/** Capitalises an API message, unless it may start with a field's name. @param {string} text */
export const sentence = (text) =>
  text.replace(/^(?=(an?|it|no|over|the|there|this|with) )./, (first) => first.toUpperCase());

/** @param {string} url */
export const withoutScheme = (url) => url.replace(/^https?:\/\//, "");
