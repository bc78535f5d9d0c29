// The fields of a crawl's replies that the console reads.

/**
 * @typedef {object} Crawl
 * @property {string} id
 * @property {string} url
 * @property {string} [root]
 * @property {string[]} [urls]
 * @property {string[]} [include]
 * @property {boolean} [entireSite]
 * @property {boolean} [subdomains]
 * @property {Record<string, string>} [index]
 * @property {number} maxPages
 * @property {number} [maxDepth]
 * @property {string} status
 * @property {string} createdAt
 * @property {Record<string, number>} counts
 * @property {number} pruned
 * @property {{delivered: number, pending: number, abandoned: number}} [deliveries]
 * @property {string} [error]
 * @property {string[]} [diagnostics]
 */

/**
 * @typedef {{url: string, state: string, reason?: string, title?: string, snapshotId?: string, previousSnapshotId?: string}} Page
 * @typedef {{status: string, title: string, detail?: string, createdAt: string}} Step
 * @typedef {Step & {nodeId: string, parentId?: string, nodeType: string}} GraphNode
 * @typedef {{actionId: string, title: string, detail?: string, resolved: boolean, actions?: {decision: string, buttonLabel: string}[]}} Action
 * @typedef {{id: string, title?: string, contentRef?: string, metadata?: {url?: string}}} Ref
 * @typedef {{workerId: string, status: string, title?: string, completed: number, failed: number}} Worker
 */

/**
 * @typedef {object} RunView
 * @property {number} sequence
 * @property {(Step & {kind: string})[]} timeline
 * @property {GraphNode[]} graph
 * @property {Action[]} actions
 * @property {Ref[]} artifacts
 * @property {Ref[]} evidence
 * @property {Worker[]} workers
 * @property {Record<string, Record<string, number> | undefined>} omitted
 */

export {};
