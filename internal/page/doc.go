// Package page holds the types that every other package shares: a request for
// a page, its Snapshot, its Analysis, their ids, and coded errors. Their JSON
// form is both the API's and the store's, so fields may be added but never
// renamed.
package page
