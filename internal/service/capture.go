package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

// shellChars is the text below which a page with scripts or frames is taken for an
// empty shell: a menu and a "loading" notice fit, and an article does not.
const shellChars = 1000

// runsScript matches a script, or a handler that runs without the reader's doing.
var runsScript = regexp.MustCompile(`(?i)<script|[\s"'/]on(?:load|error|pageshow)\s*=`)

// capture loads a page, and returns its complete snapshot and its unclassified blocks.
func (s *Service) capture(ctx context.Context, visit page.Visit, render page.Render) (*page.Snapshot, *segment.Document, error) {
	if _, err := page.ParseURL(visit.URL); err != nil {
		return nil, nil, err
	}
	needsBrowser := visit.Screenshot || visit.Scroll > 0 || visit.Wait.Strategy == page.WaitSelector
	if render == page.RenderNever && needsBrowser {
		return nil, nil, invalid("screenshot, scroll and waiting for a selector need the browser; leave out render: never")
	}
	leave, err := s.hosts.enter(visit.URL)
	if err != nil {
		return nil, nil, err
	}
	defer leave()
	// Plain HTTP waits no longer than the browser does.
	visit.Wait.MaxWaitMs = min(visit.Wait.MaxWaitMs, int(chromium.MaxWait.Milliseconds()))

	load := func(loader func(context.Context, page.Visit) (*page.Snapshot, error)) (*page.Snapshot, *segment.Document, error) {
		snapshot, err := loader(ctx, visit)
		if err != nil {
			return nil, nil, err
		}
		doc, err := s.complete(snapshot)
		return snapshot, doc, err
	}
	if render == page.RenderNever || render == page.RenderAuto && !needsBrowser {
		snapshot, doc, err := load(s.fetcher.Capture)
		if err != nil || render == page.RenderNever || !looksUnrendered(snapshot, doc) {
			return snapshot, doc, err
		}
	}
	return load(s.browser.Capture)
}

// looksUnrendered reports whether a browser would probably see more than plain HTTP did.
func looksUnrendered(snapshot *page.Snapshot, doc *segment.Document) bool {
	return snapshot.Diagnostics.Has(page.DiagnosticBotChallenge) ||
		len(doc.Text) < shellChars && (snapshot.Diagnostics.Has(page.DiagnosticFramesSkipped) || runsScript.MatchString(snapshot.Rendered.HTML))
}

// complete gives a fresh snapshot its ids, text and meta tags.
func (s *Service) complete(snapshot *page.Snapshot) (doc *segment.Document, err error) {
	defer s.computing("segment")()
	publishURLs(snapshot)
	rendered := &snapshot.Rendered
	// The store's JSON cannot hold broken UTF-8, and the text must be that of the HTML as stored.
	rendered.HTML = strings.ToValidUTF8(rendered.HTML, "\uFFFD")
	if snapshot.Page.FetchedBy != page.FetchedByBrowser {
		if rendered.HTML, err = segment.Sanitize(rendered.HTML); err != nil {
			return nil, err
		}
	}
	if doc, err = analyze.Segment(snapshot); err != nil {
		return nil, err
	}
	rendered.Text, rendered.Meta = doc.Text, doc.Meta
	snapshot.Diagnostics.Merge(doc.Diagnostics)
	snapshot.Page.FetchedAt = snapshot.Page.FetchedAt.UTC().Truncate(time.Microsecond)
	snapshot.ID = newID("snap_")
	if snapshot.PageID == "" {
		snapshot.PageID = page.IDOf(snapshot.URL())
	}
	return doc, nil
}

// publishURLs makes a snapshot's addresses the URIs that the contract promises.
func publishURLs(snapshot *page.Snapshot) {
	response := &snapshot.Page
	response.URI, response.FinalURL = page.PublicURL(response.URI), page.PublicURL(response.FinalURL)
	for i, hop := range response.Redirects {
		response.Redirects[i].URL = page.PublicURL(hop.URL)
	}
	for i, request := range snapshot.Network.Requests {
		snapshot.Network.Requests[i].URL = page.PublicURL(request.URL)
	}
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()) }

// reuseKey is equal for visits that may stand in for one another. It is empty
// for a visit that may see what is private.
func reuseKey(visit page.Visit, render page.Render) string {
	address, err := page.ParseURL(visit.URL)
	if err != nil || address.User != nil || visit.HasCredentials() {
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
