package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
)

// glance is what a map needs of a page.
type glance struct {
	// address is the one that answered.
	address *url.URL
	status  int
	title   string
	links   []string
	err     error
}

func (r *run) glance(ctx context.Context, link string) (seen glance) {
	ctx, done := r.manager.memory.Track(ctx)
	defer done()
	err := page.Recovering(func() error {
		address, err := page.ParseURL(page.NormalizeURL(link))
		if err != nil {
			return err
		}
		if err := r.checkRobots(ctx, address); err != nil {
			return err
		}
		loaded, err := r.manager.loader.With(r.politeness(address)).Load(ctx, r.visitOf(address.String()), r.request.Render)
		if page.CodeOf(err) == page.CodeUnsupportedContent { // It may be a sitemap.
			seen.address, seen.status = address, http.StatusUnsupportedMediaType
			return nil
		} else if err != nil {
			return err
		}
		snapshot := loaded.Snapshot
		if seen.status = snapshot.Page.Status; seen.status < http.StatusMultipleChoices {
			seen.title = runevent.Clip(loaded.Document.Meta["title"], maxTitleLetters)
			if !directivesOf(snapshot).NoFollow {
				seen.links = withoutAnchors(loaded.Document.Links)
			}
		}
		if seen.address, err = page.ParseURL(page.NormalizeURL(snapshot.URL())); err != nil {
			return err
		}
		return r.obeyRetryAfter(ctx, address, seen.status, snapshot.Page.Headers["retry-after"])
	})
	seen.err = err
	return seen
}

// isPage reports whether there may be a page to read, if not now then later.
func (g glance) isPage() bool {
	return !errors.Is(g.err, errDisallowed) &&
		g.status != http.StatusNotFound && g.status != http.StatusGone && g.status != http.StatusUnsupportedMediaType
}

// failure says why the links could not be read, or is empty.
func (g glance) failure() string {
	switch {
	case g.err != nil:
		return page.Public(g.err).Message
	case g.status >= http.StatusMultipleChoices && g.status != http.StatusUnsupportedMediaType:
		return fmt.Sprintf("the site answered %d %s", g.status, http.StatusText(g.status))
	}
	return ""
}
