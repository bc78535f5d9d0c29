package crawl

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/crawl/likeness"
	"semantic-browser/internal/crawl/robots"
	"semantic-browser/internal/page"
)

// reading is a page as one fetcher gave it.
type reading struct {
	snapshot *page.Snapshot
	// source is a digest of the page as it was served.
	source string
	doc    *segment.Document
	links  []string
	// markup and traits are set for HTML that was served, and static if that alone decided its content.
	markup *likeness.Markup
	traits []string
	static bool
	// missed is the address of a script, or of data, that the browser could not get for now.
	missed string
}

// read loads the page by the cheapest way that loses nothing, and keeps it.
func (v *visit) read(ctx context.Context) (outcome, error) {
	if v.request.Render == page.RenderAlways && !v.item.Unlinked {
		return v.readRendered(ctx)
	}
	served, err := v.fetch(ctx, v.mayRevalidate())
	if err == nil && served.snapshot.Page.Status == http.StatusNotModified && hasDirectives(served.snapshot.Page) {
		served, err = v.fetch(ctx, false)
	}
	if err != nil {
		return outcome{}, err
	}
	if v.isAsKnown(served) {
		return v.keepKnown(served), nil
	}
	if err := v.parse(ctx, served); err != nil {
		return outcome{}, err
	}
	auto := v.request.Render == page.RenderAuto
	if refusal := v.refusal(served.snapshot); refusal != nil {
		if auto && refusal.wall == page.DiagnosticBotChallenge { // It may want only that scripts run.
			return v.readRendered(ctx)
		}
		return *refusal, nil
	}
	if auto && served.markup != nil {
		return v.readEitherWay(ctx, served)
	}
	served.static = served.doc.SourceType != ""
	return v.keep(ctx, served)
}

func (v *visit) readRendered(ctx context.Context) (outcome, error) {
	rendered, err := v.render(ctx)
	if err != nil {
		return outcome{}, err
	}
	if refusal := v.refusal(rendered.snapshot); refusal != nil {
		return *refusal, nil
	}
	return v.keep(ctx, rendered)
}

// mayRevalidate reports whether an unchanged source would prove the page unchanged.
func (v *visit) mayRevalidate() bool {
	if !v.isCurrent() || v.known.Source == "" || v.item.Unlinked {
		return false
	}
	return v.request.Render == page.RenderNever || v.known.Static && (v.known.Traits == nil || v.model.TrustsUnchanged(v.known.Traits))
}

func (v *visit) isAsKnown(served *reading) bool {
	response := served.snapshot.Page
	return v.mayRevalidate() && len(response.Redirects) == 0 &&
		(response.Status == http.StatusNotModified || response.Status == http.StatusOK && served.source == v.known.Source)
}

func (v *visit) fetch(ctx context.Context, conditional bool) (*reading, error) {
	request := page.Visit{URL: v.item.URL, Headers: map[string]string{}}
	// Redirects wait for their turns within the load's time.
	request.Wait.MaxWaitMs = int((loadTimeout + 2*v.delayFor(v.address)).Milliseconds())
	if conditional {
		if v.known.ETag != "" {
			request.Headers["If-None-Match"] = v.known.ETag
		}
		if v.known.LastModified != "" {
			request.Headers["If-Modified-Since"] = v.known.LastModified
		}
	}
	served, err := v.load(ctx, func() (*page.Snapshot, error) { return v.client().Capture(ctx, request) })
	if err != nil {
		return nil, err
	}
	if served.snapshot.Diagnostics.Has(page.DiagnosticWaitTimeout) {
		return nil, page.Errorf(page.CodeTimeout, "the page stopped arriving part of the way through; check the site")
	}
	served.source = page.Digest(served.snapshot.Rendered.HTML, served.snapshot.Page.Headers["x-robots-tag"])
	return served, nil
}

func (v *visit) render(ctx context.Context) (*reading, error) {
	request := page.Visit{URL: v.item.URL, Crawler: product}
	rendered, err := v.load(ctx, func() (*page.Snapshot, error) { return v.manager.service.Render(ctx, request) })
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(rendered.snapshot.Network.Requests, v.isMissed); i >= 0 {
		rendered.missed = rendered.snapshot.Network.Requests[i].URL
	}
	return rendered, v.parse(ctx, rendered)
}

// isMissed reports a fault that may pass. Data that got no reply does not count,
// as pages cancel their own requests, and nor does a script on a host that is never reached.
func (v *visit) isMissed(request page.Request) bool {
	if request.Error != "" {
		return request.Type == "Script" && v.isOnSite(request.URL)
	}
	return (request.Type == "Script" || isData(request)) && isTransient(request.Status)
}

func (v *visit) load(ctx context.Context, capture func() (*page.Snapshot, error)) (*reading, error) {
	snapshot, err := politely(ctx, v.run, v.address, capture)
	if err != nil {
		return nil, err
	}
	v.status, v.fetchedBy = snapshot.Page.Status, snapshot.Page.FetchedBy
	return &reading{snapshot: snapshot}, v.obeyRetryAfter(ctx, v.address, v.status, snapshot.Page.Headers["retry-after"])
}

func (v *visit) parse(ctx context.Context, r *reading) error {
	return v.manager.compute(ctx, func() (err error) {
		r.snapshot.Labels = v.request.Labels
		if r.doc, err = v.manager.service.Dissect(r.snapshot); err != nil {
			return err
		}
		r.links = withoutAnchors(r.doc.Links)
		if r.source != "" && r.doc.SourceType == "" && v.request.Render == page.RenderAuto {
			r.markup = likeness.Scan(r.snapshot.Rendered.HTML, v.address, mainBlocks(r.doc))
		}
		return nil
	})
}

// compute does work that keeps a core busy, when one is free.
func (m *Manager) compute(ctx context.Context, work func() error) error {
	if err := m.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer m.cores.Release(1)
	return work()
}

func mainBlocks(doc *segment.Document) []page.Block {
	return slices.DeleteFunc(slices.Clone(doc.Blocks), func(block page.Block) bool { return !block.IsMain() })
}

// withoutAnchors returns each linked page once, in order. A fragment that is a route stays.
func withoutAnchors(links []string) []string {
	var pages []string
	seen := map[string]bool{}
	for _, link := range links {
		if address, fragment, _ := strings.Cut(link, "#"); !strings.HasPrefix(fragment, "/") && !strings.HasPrefix(fragment, "!") {
			link = address
		}
		if !seen[link] {
			seen[link], pages = true, append(pages, link)
		}
	}
	return pages
}

// hasDirectives reports whether a reply's headers ask anything of us. A server's
// settings add and remove those without changing the page's validators.
func hasDirectives(response page.Response) bool {
	return robots.ParseDirectives(product, response.Headers["x-robots-tag"]) != robots.Directives{}
}

// validators returns a reply's ETag and Last-Modified. The date has whole
// seconds, so one too close to the request could hide an edit that followed it.
func validators(response page.Response) (etag, lastModified string) {
	if hasDirectives(response) {
		return "", ""
	}
	lastModified = response.Headers["last-modified"]
	if modified, err := http.ParseTime(lastModified); err == nil && response.FetchedAt.Sub(modified) < 2*time.Second {
		return "", "" // Many servers derive the ETag from that date.
	}
	return response.Headers["etag"], lastModified
}
