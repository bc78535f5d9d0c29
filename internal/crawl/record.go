package crawl

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/crawl/autorender"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// record is a crawl as it is stored: what callers see, and what its jobs share.
// The JSON names in this file are on disk, so they stay when a field is renamed.
type record struct {
	Crawl

	// Delay is the start host's pacing.
	Delay time.Duration `json:"delay,omitempty"`

	// Admitted counts the URLs that MaxPages bounds, and Listed those that are only reported.
	Admitted int `json:"admitted"`
	Listed   int `json:"listed"`
	// Queued counts the pending pages that have a job, and Level is the depth that they are at.
	Queued int `json:"queued"`
	Level  int `json:"level"`

	ReadingSitemaps bool `json:"readingSitemaps,omitempty"`
	Finalizing      bool `json:"settling,omitempty"`
	// Incomplete is set when a limit or a fault hid some of the site.
	Incomplete bool `json:"incomplete,omitempty"`

	// SitemapsRead counts those that were read whole.
	SitemapsRead int `json:"sitemapsRead,omitempty"`
	// LostSitemap is set if one that the last crawl could read is gone, perhaps only for now.
	LostSitemap bool `json:"lostSitemap,omitempty"`

	Outbox outbox `json:"outbox,omitzero"`
	// Scraping is set for a job.
	Scraping *scrapeState `json:"scraping,omitempty"`

	// Model says which pages need the browser under render: auto.
	Model autorender.Model `json:"autorender,omitzero"`
}

// noteGap records that some of the site was not seen, so that nothing is taken to have vanished.
func (r *record) noteGap(code, format string, args ...any) {
	r.Incomplete = true
	if !r.Diagnostics.Has(code) {
		r.Diagnostics.Add(code, format, args...)
	}
}

func (r *record) dropDiagnostic(code string) {
	r.Diagnostics = slices.DeleteFunc(r.Diagnostics, func(line string) bool { return strings.HasPrefix(line, code+":") })
}

func (c *Counts) of(state State) *int {
	switch state {
	case StateAdded:
		return &c.Added
	case StateChanged:
		return &c.Changed
	case StateUnchanged:
		return &c.Unchanged
	case StateRemoved:
		return &c.Removed
	case StateSkipped:
		return &c.Skipped
	case StateFailed:
		return &c.Failed
	case StatePending:
		return &c.Pending
	}
	return nil
}

func (c *Counts) kept() int { return c.Added + c.Changed + c.Unchanged }

func (s State) isKept() bool { return s == StateAdded || s == StateChanged || s == StateUnchanged }

// item is a page of a crawl as it is stored.
type item struct {
	Page
	// Position counts from 1, in the order of discovery.
	Position int  `json:"-"`
	Queued   bool `json:"-"`

	// Streak is scope.Streak, and Hops counts the redirects that led here.
	Streak int `json:"streak,omitempty"`
	Hops   int `json:"hops,omitempty"`
	// Unlinked marks a page of an earlier crawl that is fetched only to see whether it is gone.
	Unlinked bool `json:"unlinked,omitempty"`
	// LeftBehind marks such a page that lies where the start used to lead.
	LeftBehind bool `json:"leftBehind,omitempty"`

	// Failures counts the attempts that ended badly, and Unfinished those in a row that never ended.
	Failures   int `json:"failures,omitempty"`
	Unfinished int `json:"unfinished,omitempty"`
	// Doubtful marks a failure that may hide pages which still exist.
	Doubtful bool `json:"doubtful,omitempty"`

	// AliasOf is the page that this one was passed over for. Distinct overrules that.
	AliasOf  string `json:"aliasOf,omitempty"`
	Distinct bool   `json:"distinct,omitempty"`
	// TextDigest is that of the page's main text.
	TextDigest string `json:"fingerprint,omitempty"`

	// TrustedAs is set for a page that was taken without the browser on the model's word.
	TrustedAs *autorender.Group `json:"trustedAs,omitempty"`
	// Before is the state of a page that is being read again.
	Before State `json:"before,omitempty"`
}

func newItem(address string, depth int) *item {
	return &item{Page: Page{PageID: page.IDOf(address), URL: address, Depth: depth, State: StatePending}}
}

// address parses the item's URL, which was checked when it was admitted.
func (i *item) address() *url.URL {
	address, _ := url.Parse(i.URL)
	return address
}

// known is what a crawl remembers of an indexed page for the next crawl of its site.
type known struct {
	URL string `json:"url"`
	// IndexedAs is the page id of the snapshot, whose final URL may be spelt otherwise.
	IndexedAs  string `json:"indexedAs"`
	SnapshotID string `json:"snapshotId"`
	Title      string `json:"title,omitempty"`
	Settings   string `json:"settings"`
	// Root is that of the crawl that last kept the page.
	Root string `json:"root,omitempty"`
	// Index is the name of that crawl's collections, and Mode and Labels are its own. Earlier releases set none of them.
	Index  string    `json:"index,omitempty"`
	Mode   page.Mode `json:"mode,omitempty"`
	Labels []string  `json:"labels,omitempty"`
	// Seen holds, by a schedule's id, the page as that schedule's webhook knows it.
	Seen map[string]sighting `json:"seen,omitempty"`

	// Source is a digest of the page as served. It is empty if the browser's reading was kept.
	Source       string `json:"source,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
	// Static says that the source decided the content, so the same source means the same content.
	Static bool `json:"static,omitempty"`
	// Group is set for HTML that was served under render: auto. The first release set Traits instead.
	Group  *autorender.Group `json:"group,omitempty"`
	Traits []string          `json:"traits,omitempty"`

	// Reader is the run's, and the fields below depend on it.
	Reader string `json:"reader,omitempty"`
	// Content is diff.Fingerprint.
	Content string `json:"content,omitempty"`
	// TextDigest and TextBytes describe its main text.
	TextDigest string   `json:"fingerprint"`
	TextBytes  int      `json:"textBytes,omitempty"`
	Links      []string `json:"links,omitempty"`
	// Routes are the links to itself that seem to lead to other views.
	Routes []string `json:"routes,omitempty"`
	// DuplicateKey is shared by the spellings of one page.
	DuplicateKey string `json:"twin"`
}

// isDocument reports whether the page is a file such as a PDF, which runs no scripts.
func (k *known) isDocument() bool { return k.Static && k.Group == nil && k.Traits == nil }

// encode returns the JSON of one of our own types, which always have one.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func decode[T any](data string) (*T, error) {
	value := new(T)
	if err := json.Unmarshal([]byte(data), value); err != nil {
		return nil, fmt.Errorf("read a crawl's stored %T: %w", *value, err)
	}
	return value, nil
}

func (i *item) row() store.CrawlPage {
	row := store.CrawlPage{
		PageID: i.PageID, Position: i.Position, Depth: i.Depth, Queued: i.Queued,
		State: string(i.State), Reason: i.Reason, Data: encode(i),
	}
	if address := i.address(); scope.IsVariant(address) {
		row.VariantOf = page.Digest(scope.Family(address))
	}
	return row
}

func itemOf(row store.CrawlPage) (*item, error) {
	item, err := decode[item](row.Data)
	if err != nil {
		return nil, err
	}
	item.Position, item.Queued, item.State, item.Reason = row.Position, row.Queued, State(row.State), row.Reason
	return item, nil
}

func reasonf(code, format string, args ...any) string {
	return code + ": " + fmt.Sprintf(format, args...)
}
