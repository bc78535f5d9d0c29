// Package crawl keeps whole sites stored and indexed.
//
// A crawl is a row in the store, with a row for each URL that it has found.
// River runs its jobs: one for each page, one for the sitemaps, and one that
// finalizes the crawl at the end. Every change to a crawl is one transaction
// that holds the crawl's row, and writes its pages, counts, events and next
// jobs together. So replicas can share a crawl, and a job may safely run twice.
//
// A schedule's next turn and a webhook's next attempt are jobs too, written in the
// transaction that makes them due. So no timer in memory has to survive.
package crawl
