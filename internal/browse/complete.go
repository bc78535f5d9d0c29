package browse

import (
	"context"
	"crypto/rand"
	"regexp"
	"strings"
	"time"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// shellChars is the text below which a page with scripts or frames is taken for an
// empty shell: a menu and a "loading" notice fit, and an article does not.
const shellChars = 1000

// runsScript matches a script, or a handler that runs without the reader's doing.
var runsScript = regexp.MustCompile(`(?i)<script|[\s"'/]on(?:load|error|pageshow)\s*=`)

// Complete gives a snapshot that was just captured, or posted, its ids, text and meta tags.
func (l *Loader) Complete(ctx context.Context, snapshot *page.Snapshot) (Page, error) {
	if err := limit.ReservePage(ctx, snapshot.Rendered.HTML); err != nil {
		return Page{}, err
	}
	release, err := l.config.CPU.Acquire(ctx, "segment")
	if err != nil {
		return Page{}, err
	}
	defer release()
	PublishURLs(snapshot)
	doc, err := segment.Complete(ctx, snapshot)
	if err != nil {
		return Page{}, err
	}
	snapshot.Diagnostics.Merge(doc.Diagnostics)
	snapshot.Page.FetchedAt = snapshot.Page.FetchedAt.UTC().Truncate(time.Microsecond) // as the store keeps it
	snapshot.ID = "snap_" + strings.ToLower(rand.Text())
	if snapshot.PageID == "" {
		snapshot.PageID = page.IDOf(snapshot.URL())
	}
	return Page{Snapshot: snapshot, Document: doc}, nil
}

// PublishURLs makes a snapshot's addresses the URIs that the contract promises.
func PublishURLs(snapshot *page.Snapshot) {
	response := &snapshot.Page
	response.URI, response.FinalURL = page.PublicURL(response.URI), page.PublicURL(response.FinalURL)
	for i, hop := range response.Redirects {
		response.Redirects[i].URL = page.PublicURL(hop.URL)
	}
	for i, request := range snapshot.Network.Requests {
		snapshot.Network.Requests[i].URL = page.PublicURL(request.URL)
	}
}

// LooksUnrendered reports whether a browser would probably see more than plain HTTP did. It is what page.RenderAuto goes by.
func (p Page) LooksUnrendered() bool {
	diagnostics := p.Snapshot.Diagnostics
	if diagnostics.Has(page.DiagnosticBotChallenge) {
		return true
	}
	if len(p.Document.Text) >= shellChars {
		return false
	}
	return diagnostics.Has(page.DiagnosticFramesSkipped) || runsScript.MatchString(p.Snapshot.Rendered.HTML)
}
