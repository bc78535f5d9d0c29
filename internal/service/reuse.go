package service

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// reuseKey is equal for visits that may stand in for one another. It is empty
// for a visit that may see what is private, or that has actions.
func reuseKey(visit page.Visit, render page.Render) string {
	if _, err := page.ParseURL(visit.URL); err != nil || visit.HasCredentials() || len(visit.Actions) > 0 {
		return ""
	}
	visit.URL = page.NormalizeURL(visit.URL)
	if visit.Wait.Strategy == page.WaitSettled {
		visit.Wait.Strategy = ""
	}
	if render == page.RenderAlways {
		render = ""
	}
	options, _ := json.Marshal(visit) // a Visit always encodes
	return page.Digest(string(options), string(render))
}

// reuseKeyOf is reuseKey, unless the page did not arrive and another try may bring it.
func reuseKeyOf(snapshot *page.Snapshot, visit page.Visit, render page.Render) string {
	status, diagnostics := snapshot.Page.Status, snapshot.Diagnostics
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
		diagnostics.Has(page.DiagnosticBotChallenge) || diagnostics.Has(page.DiagnosticPageIncomplete) {
		return ""
	}
	return reuseKey(visit, render)
}

// crawledKey sets apart the pages that a crawl found whole. They serve more requests than one of a single page does.
func crawledKey(key string) string {
	if key == "" {
		return ""
	}
	return page.Digest("crawled", key)
}

func (c Crawled) reuseKey() string {
	switch {
	case c.Unrendered:
		return reuseKeyOf(c.Snapshot, c.Visit, page.RenderNever)
	case c.Snapshot.Page.FetchedBy == page.FetchedByBrowser:
		return crawledKey(reuseKeyOf(c.Snapshot, c.Visit, page.RenderAlways))
	}
	return crawledKey(reuseKeyOf(c.Snapshot, c.Visit, page.RenderNever))
}

// reusable returns the newest snapshot that may stand in for a visit. A crawled one
// may, however it was fetched, unless the request insists on the other way.
func (s *Service) reusable(ctx context.Context, visit page.Visit, render page.Render, maxAge time.Duration) (newest store.Capture, found bool, err error) {
	keys := []string{reuseKey(visit, render)}
	if render != page.RenderNever {
		keys = append(keys, crawledKey(reuseKey(visit, page.RenderAlways)))
	}
	if render != page.RenderAlways {
		keys = append(keys, crawledKey(reuseKey(visit, page.RenderNever)))
	}
	for _, key := range keys {
		capture, isStored, err := s.store.Reusable(ctx, key, maxAge)
		if err != nil {
			return store.Capture{}, false, err
		}
		if isStored && capture.FetchedAt.After(newest.FetchedAt) {
			newest, found = capture, true
		}
	}
	return newest, found, nil
}
