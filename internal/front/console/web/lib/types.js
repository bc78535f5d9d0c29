// The fields of the API's replies that the console reads. /openapi.yml has them all.

/**
 * @typedef {[start: number, end: number]} Span
 * @typedef {{kind: string, number?: number, label?: string, continued?: boolean}} Container
 * @typedef {{caption?: string, columns?: string[], headerRows?: string[][], rows: string[][], columnSpans?: Span[], cellSpans?: Span[][]}} Table
 * @typedef {{id: string, name: string, type: string, mentions: {span: Span}[]}} Entity
 * @typedef {{id: string, text: string, span?: Span, context?: string, stance?: string, speaker?: string, hedge?: string, evidence: {span: Span}[]}} Claim
 * @typedef {{type: string, from: string, to: string}} Relation
 * @typedef {{value: string, span?: Span}} ItemValue
 * @typedef {{type: string, fields: Record<string, ItemValue | ItemValue[]>}} Item
 * @typedef {{kind: string, from: string, to: string, fromSpan?: Span, toSpan?: Span, column?: string}} Edit
 * @typedef {{field: string, from: string, to: string, type?: string, item?: string}} FieldChange
 * @typedef {{from: string, to: string, added: Block[], removed: Block[], changed: {from: Block, to: Block, edits?: Edit[]}[], fields?: FieldChange[]}} Changes
 * @typedef {{snapshotId: string, fetchedAt: string, status: number}} Capture
 * @typedef {{span: Span, text: string, struck?: {text: string}[], skipped?: {text: string}[], page?: number, ocr?: boolean}} Match
 * @typedef {Match & {url: string}} Occurrence
 * @typedef {{verified: boolean, match: string, occurrences: Occurrence[], omitted?: number, differences?: {quote: string, page: string}[], receipt?: string}} Citation
 * @typedef {{url: string, fetchedAt: string, fetchedBy?: string, status?: number, credentials?: boolean, actions?: object[]}} Source
 * @typedef {Match & {iat: number, quote: string, snapshotId: string, source: Source}} Receipt
 * @typedef {{statement: string, judgedAs?: string, verdict: string, confidence: number, evidence: Occurrence[], missing?: string[]}} Judgement
 * @typedef {{skipped?: string, error?: {code: string, message: string}, diagnostics?: string[]}} IndexResult
 */

/**
 * @typedef {object} Block
 * @property {string} id
 * @property {string} kind
 * @property {string} text
 * @property {Span} span
 * @property {number} [level]
 * @property {string} [region]
 * @property {string} [role]
 * @property {boolean} [collapsed]
 * @property {string[]} [path]
 * @property {Table} [table]
 * @property {Container[]} [nesting]
 * @property {{url: string, span: Span}[]} [links]
 * @property {{kind: string, span: Span}[]} [marks]
 */

/**
 * @typedef {object} Envelope
 * @property {string} pageId
 * @property {string} snapshotId
 * @property {{uri: string, fetchedAt: string}} source
 * @property {string} language
 * @property {number} [status]
 * @property {string} [title]
 * @property {string} [author]
 * @property {string} [published]
 * @property {string[]} [diagnostics]
 */

/**
 * @typedef {object} Analysis
 * @property {{mode: string}} provenance
 * @property {Envelope} envelope
 * @property {Block[]} blocks
 * @property {{outline?: {block: string, level: number}[], items?: Item[], entities?: Entity[], claims?: Claim[], relations?: Relation[]}} [semantics]
 * @property {{"tl;dr"?: string, keyPoints?: string[], spans?: {"tl;dr"?: Span, keyPoints?: Span[]}}} summaries
 */

/**
 * @typedef {{code: string, severity: string, path: string, message: string}} Issue
 * @typedef {{text: string, bytes: number, truncated: boolean, omittedObservations: number}} Digest
 * @typedef {{accepted: boolean, issues: Issue[], digest?: Digest, reason?: string}} Verdict
 */

export {};
