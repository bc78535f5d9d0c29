package service

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// Tracking compares a scrape with the last one that was tracked under the same
// address and tag, so that no other reader of the page uses up a change.
type Tracking struct {
	Tag string
	// Before is when the job began, which may read a page twice. It is zero for a single scrape.
	Before time.Time
}

// Change is what a page said when it was last tracked.
type Change struct {
	// PreviousID is empty for a page that was not scraped before.
	PreviousID string
	PreviousAt time.Time
	// PreviousMarkdown is written by today's options and models, so that only the page can differ.
	PreviousMarkdown string
	// IsGone is set if the site now says that there is no such page.
	IsGone bool
}

// keyOf is the reuse key of a tracked snapshot. No visit has it, and a page that did not arrive has none.
func (t Tracking) keyOf(snapshot *page.Snapshot) string {
	if reuseKeyOf(snapshot, page.Visit{URL: snapshot.Page.URI}, "") == "" {
		return ""
	}
	return t.series(snapshot)
}

// series keeps what was seen behind a login out of the changes of a scrape that has none.
func (t Tracking) series(snapshot *page.Snapshot) string {
	return page.Digest("tracking", t.Tag, page.NormalizeURL(snapshot.Page.URI), strconv.FormatBool(hadCredentials(snapshot)))
}

func hadCredentials(snapshot *page.Snapshot) bool {
	return snapshot.Page.Credentials != nil && *snapshot.Page.Credentials
}

// mayPrecede reports whether a snapshot is one that the series of a later one could hold.
func (t Tracking) mayPrecede(earlier, later *page.Snapshot) bool {
	return t.keyOf(earlier) != "" && hadCredentials(earlier) == hadCredentials(later)
}

// track fills in a scrape's Change.
func (s *Service) track(ctx context.Context, scraped *Scraped, options ScrapeOptions) error {
	scraped.Change = &Change{}
	snapshot, tracking := scraped.Snapshot, options.Tracking
	before := cmp.Or(tracking.Before, snapshot.Page.FetchedAt)
	previous, found, err := s.store.LatestUnder(ctx, tracking.series(snapshot), before)
	if err == nil && !found && tracking.Tag == "" && len(snapshot.Actions) == 0 {
		previous, found, err = s.store.Before(ctx, store.Capture{PageID: snapshot.PageID, FetchedAt: before})
	}
	if err != nil || !found {
		return err
	}
	earlier, err := s.scrapeStored(ctx, previous, ScrapeOptions{Scope: options.Scope, Include: options.Include, Exclude: options.Exclude, Markdown: true})
	if page.CodeOf(err) == page.CodeNotFound || errors.Is(err, store.ErrDamaged) {
		scraped.Diagnostics.Add("previous_unreadable", "the snapshot %s can no longer be read, so tracking starts afresh", previous.SnapshotID)
		return nil
	}
	if err != nil || !tracking.mayPrecede(earlier.Snapshot, snapshot) {
		return err
	}
	status := snapshot.Page.Status
	scraped.Change = &Change{
		PreviousID: previous.SnapshotID, PreviousAt: previous.FetchedAt, PreviousMarkdown: earlier.Markdown,
		IsGone: status == http.StatusNotFound || status == http.StatusGone,
	}
	return nil
}
