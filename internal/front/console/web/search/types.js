// The fields of a search's reply that the console reads.

/** @typedef {import("../lib/types.js").Span} Span */

/**
 * A hit of any of the four searches.
 * @typedef {object} Hit
 * @property {{field: string, span: Span}[]} [highlights]
 * @property {{text: string, span?: Span}} [passage]
 * @property {Span[]} [passageHighlights]
 * @property {string} snapshotId
 * @property {string} url
 * @property {string} title
 * @property {string} [link]
 * @property {string} [pathHint]
 * @property {string} [summary]
 * @property {string} [block]
 * @property {string} [kind]
 * @property {string} [text]
 * @property {number} offsetStart
 * @property {number} offsetEnd
 * @property {string} [caption]
 * @property {string[]} [columns]
 * @property {string[][]} [rows]
 * @property {string} name
 * @property {string} type
 * @property {string[]} [aliases]
 * @property {number} pageCount
 * @property {number} mentions
 */

/**
 * @typedef {object} Hits
 * @property {number} total
 * @property {Hit[]} items
 * @property {Record<string, {value: string, count: number}[]>} [facets]
 * @property {string[]} [diagnostics]
 */

export {};
