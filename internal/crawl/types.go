package crawl

import (
	"time"

	"semantic-browser/internal/page"
)

// Request says what to crawl. Every field but URL may be zero.
type Request struct {
	URL string `json:"url"`
	// MaxPages bounds the URLs visited. The default is DefaultMaxPages.
	MaxPages int `json:"maxPages,omitempty"`
	// MaxDepth bounds the links followed from URL; a sitemap's entries are one link away.
	MaxDepth *int `json:"maxDepth,omitempty"`
	// Include and Exclude are patterns, as package scope describes.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	Labels  []string `json:"labels,omitempty"`
	// Mode defaults to standard, and Render to auto.
	Mode   page.Mode   `json:"mode,omitempty"`
	Render page.Render `json:"render,omitempty"`
	// Prune takes removed pages out of the index, after a healthy and complete crawl.
	Prune bool `json:"prune,omitempty"`
	// DelayMs is the least time between two requests to a host. A longer Crawl-delay wins.
	DelayMs *int `json:"delayMs,omitempty"`
}

// Status is how a crawl stands.
type Status string

// The statuses. A crawl fails when it could read no page at all.
const (
	StatusRunning   Status = "running"
	StatusCompleted Status = "completed"
	StatusCanceled  Status = "canceled"
	StatusFailed    Status = "failed"
)

// Crawl is one run over a site.
type Crawl struct {
	ID string `json:"id"`
	Request
	Status Status `json:"status"`
	Counts Counts `json:"counts"`
	// Pruned is how many removed pages were taken out of the index.
	Pruned int `json:"pruned"`
	// Error says why a failed crawl failed, or why a running one cannot go on.
	Error string `json:"error,omitempty"`
	// Diagnostics name the limits that were reached, and why nothing was pruned.
	Diagnostics page.Diagnostics `json:"diagnostics,omitempty"`
	CreatedAt   time.Time        `json:"createdAt"`
	FinishedAt  time.Time        `json:"finishedAt,omitzero"`
}

// Counts holds the number of URLs in each state. They add up to Total.
type Counts struct {
	Total     int `json:"total"`
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	Skipped   int `json:"skipped"`
	Failed    int `json:"failed"`
	Pending   int `json:"pending"`
}

// State is what became of a URL.
type State string

// The states. All but StatePending are final.
const (
	StatePending   State = "pending"
	StateAdded     State = "added"
	StateChanged   State = "changed"
	StateUnchanged State = "unchanged"
	StateRemoved   State = "removed"
	StateSkipped   State = "skipped"
	StateFailed    State = "failed"
)

// Page is one URL of a crawl.
type Page struct {
	PageID string `json:"pageId"`
	URL    string `json:"url"`
	Depth  int    `json:"depth"`
	State  State  `json:"state"`
	// Reason explains a final state, as "code: message".
	Reason string `json:"reason,omitempty"`
	// Status is the site's HTTP status.
	Status     int          `json:"status,omitempty"`
	FetchedBy  page.Fetcher `json:"fetchedBy,omitempty"`
	SnapshotID string       `json:"snapshotId,omitempty"`
	Title      string       `json:"title,omitempty"`
	Attempts   int          `json:"attempts,omitempty"`
	// ActionID is set while a login wall or bot challenge waits for an answer.
	ActionID string `json:"actionId,omitempty"`
}

// PageFilter selects a crawl's pages, in the order of their discovery.
type PageFilter struct {
	// State is empty for every state.
	State State
	// Limit is 0 for the most that one call returns, which is MaxListed.
	Limit, Offset int
}

// PageList is some of the pages that a filter matches, and how many it matches.
type PageList struct {
	Pages []Page `json:"items"`
	Total int    `json:"total"`
}

// List is some of the crawls, newest first, and how many there are.
type List struct {
	Crawls []Crawl `json:"items"`
	Total  int     `json:"total"`
}

const (
	// DefaultMaxPages holds the largest documentation sites.
	DefaultMaxPages = 10_000
	// MaxListed keeps a list under half a megabyte.
	MaxListed = 1000
)
