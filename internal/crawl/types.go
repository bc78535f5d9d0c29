package crawl

import (
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// Request says what to crawl. It needs URL or URLs, and every other field may be zero.
type Request struct {
	URL string `json:"url"`
	// URLs are just the pages to read: no link is followed.
	URLs []string `json:"urls,omitempty"`
	// MaxPages bounds the URLs visited. The default is DefaultMaxPages.
	MaxPages int `json:"maxPages,omitempty"`
	// MaxDepth bounds the links followed from URL; a sitemap's entries are one link away.
	MaxDepth *int `json:"maxDepth,omitempty"`
	// Include and Exclude are patterns, as package scope describes.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Sitemap defaults to SitemapInclude.
	Sitemap SitemapMode `json:"sitemap,omitempty"`
	// Subdomains and EntireSite widen the scope beyond the start's host and its folder.
	Subdomains bool `json:"subdomains,omitempty"`
	EntireSite bool `json:"entireSite,omitempty"`
	// IgnoreQuery drops the query of each link.
	IgnoreQuery bool `json:"ignoreQuery,omitempty"`

	// Headers and Cookies go only to the site of URL, or of the first of URLs.
	Headers map[string]string `json:"headers,omitempty"`
	Cookies []page.Cookie     `json:"cookies,omitempty"`

	Labels []string `json:"labels,omitempty"`
	// Index is zero for the default collections.
	Index service.IndexOptions `json:"index,omitzero"`
	// Mode defaults to standard, and Render to auto.
	Mode   page.Mode   `json:"mode,omitempty"`
	Render page.Render `json:"render,omitempty"`
	// Prune takes removed pages out of the index, after a healthy and complete crawl.
	Prune bool `json:"prune,omitempty"`
	// DelayMs is the least time between two requests to a host. A longer Crawl-delay wins.
	DelayMs *int `json:"delayMs,omitempty"`

	// Schedule is a cron line by which the crawl is repeated.
	Schedule string  `json:"schedule,omitempty"`
	Webhook  Webhook `json:"webhook,omitzero"`

	// Scrape is set by other front ends than our own API's.
	Scrape *Scrape `json:"-"`
}

// SitemapMode says how pages are found.
type SitemapMode string

// By links and sitemaps, by links alone, and by sitemaps alone.
const (
	SitemapInclude SitemapMode = "include"
	SitemapSkip    SitemapMode = "skip"
	SitemapOnly    SitemapMode = "only"
)

// Webhook says where to tell of a crawl's pages and its end. The zero value tells nobody.
type Webhook struct {
	URL     string            `json:"url"`
	Secret  string            `json:"secret,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Events are the types of message to send. None means all.
	Events []string `json:"events,omitempty"`
}

// Deliveries counts the messages to a crawl's webhook.
type Deliveries struct {
	Pending   int `json:"pending"`
	Delivered int `json:"delivered"`
	Abandoned int `json:"abandoned"`
	// FailedAttempts and LastError stay after a later attempt succeeds.
	FailedAttempts int    `json:"failedAttempts"`
	LastError      string `json:"lastError,omitempty"`
	// NextAttemptAt is set while messages are pending.
	NextAttemptAt time.Time `json:"nextAttemptAt,omitzero"`
}

// Summary is a request as it is shown: without its secrets, and with the first of its URLs as URL.
type Summary struct {
	Request
	URLCount int `json:"urlCount,omitempty"`
	// Credentials is set if it has headers or cookies.
	Credentials bool `json:"credentials,omitempty"`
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
	Summary
	ScheduleID string `json:"scheduleId,omitempty"`
	// Root is the folder that the crawl stays in. It is empty until the start page has answered, and for a list.
	Root   string `json:"root,omitempty"`
	Status Status `json:"status"`
	Counts Counts `json:"counts"`
	// Pruned is how many removed pages were taken out of the index.
	Pruned     int        `json:"pruned"`
	Deliveries Deliveries `json:"deliveries,omitzero"`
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
	// PreviousSnapshotID is what the last crawl kept of a changed page. Other visits may lie between the two.
	PreviousSnapshotID string `json:"previousSnapshotId,omitempty"`
	Title              string `json:"title,omitempty"`
	Attempts           int    `json:"attempts,omitempty"`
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
