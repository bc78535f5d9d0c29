package crawl

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/crawl/autorender"
	"semantic-browser/internal/crawl/robots"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// reading is a page as one fetcher gave it.
type reading struct {
	// Structure is filled in step by step: the snapshot by load, the document by parse, the analysis by classify.
	analyze.Structure
	links []string
	// source is a digest of the page as it was served, if it was also fetched over plain HTTP.
	source string
	// group is set for HTML that was served under render: auto, and shell if that needs the browser on its own evidence.
	group *autorender.Group
	shell bool
	// static is set if what was served alone decided the content.
	static bool
	// missed is the address of a script, or of data, that the browser could not get for now.
	missed string
}

func (r *reading) isRendered() bool { return r.Snapshot.Page.FetchedBy == page.FetchedByBrowser }

// read loads the page by the cheapest way that loses nothing, and keeps it.
//
// Each of its steps gives back the memory that it reserved. A worker that held
// some while it waited for a host or a probe could block the one that it waits for.
func (v *visit) read(ctx context.Context) (outcome, error) {
	if v.request.Render == page.RenderAlways && !v.item.Unlinked {
		return v.readRendered(ctx)
	}
	result, unproven, err := v.readServed(ctx)
	switch {
	case unproven != nil:
		return v.readUnproven(ctx, unproven)
	case v.request.Render == page.RenderAuto && result.wall == page.DiagnosticBotChallenge:
		return v.readRendered(ctx) // It may want only that scripts run.
	}
	return result, err
}

// readServed reads the page over plain HTTP. If that may not be enough, it returns the reading and no outcome.
func (v *visit) readServed(ctx context.Context) (result outcome, unproven *reading, err error) {
	ctx, done := v.manager.memory.Track(ctx)
	defer done()
	served, err := v.fetch(ctx, v.mayRevalidate())
	if err == nil && served.Snapshot.Page.Status == http.StatusNotModified && hasDirectives(served.Snapshot.Page) {
		served, err = v.fetch(ctx, false)
	}
	if err != nil {
		return outcome{}, nil, err
	}
	if v.isAsKnown(served) {
		return v.keepKnown(served), nil, nil
	}
	if err := v.parse(ctx, served); err != nil {
		return outcome{}, nil, err
	}
	if refusal := v.refusal(served.Snapshot); refusal != nil {
		return *refusal, nil, nil
	}
	served.static = served.Document.SourceType != "" // A document runs no scripts.
	if v.request.Render == page.RenderAuto && !served.static {
		if v.examine(served); !v.tryTrust(served) {
			served.Document = nil // Its tree is large, and the wait may be long.
			return outcome{}, served, nil
		}
	}
	result, err = v.keep(ctx, served)
	return result, nil, err
}

func (v *visit) readRendered(ctx context.Context) (outcome, error) {
	ctx, done := v.manager.memory.Track(ctx)
	defer done()
	rendered, err := v.render(ctx)
	if err != nil {
		return outcome{}, err
	}
	if refusal := v.refusal(rendered.Snapshot); refusal != nil {
		return *refusal, nil
	}
	return v.keep(ctx, rendered)
}

// mayRevalidate reports whether an unchanged source would prove the page unchanged.
func (v *visit) mayRevalidate() bool {
	if !v.isCurrent() || v.known.Source == "" || v.item.Unlinked {
		return false
	}
	switch {
	case v.known.isDocument():
		return true
	case v.known.Reader != v.reader: // Its links and fingerprints are out of date.
		return false
	case v.request.Render == page.RenderNever:
		return true
	}
	return v.known.Static && v.model.Trusts(*v.known.Group)
}

func (v *visit) isAsKnown(served *reading) bool {
	response := served.Snapshot.Page
	if !v.mayRevalidate() || len(response.Redirects) > 0 {
		return false
	}
	isSameSource := response.Status == http.StatusOK && served.source == v.known.Source
	return isSameSource || response.Status == http.StatusNotModified
}

func (v *visit) fetch(ctx context.Context, conditional bool) (*reading, error) {
	request := v.visitOf(v.item.URL)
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
	served, err := v.load(ctx, request, page.RenderNever)
	if err != nil {
		return nil, err
	}
	if served.Snapshot.Diagnostics.Has(page.DiagnosticWaitTimeout) {
		return nil, page.Errorf(page.CodeTimeout, "the page stopped arriving part of the way through; check the site")
	}
	served.source = page.Digest(served.Snapshot.Rendered.HTML, served.Snapshot.Page.Headers["x-robots-tag"])
	return served, nil
}

func (v *visit) render(ctx context.Context) (*reading, error) {
	rendered, err := v.load(ctx, v.browserVisit(), page.RenderAlways)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(rendered.Snapshot.Network.Requests, v.isMissed); i >= 0 {
		rendered.missed = rendered.Snapshot.Network.Requests[i].URL
	}
	return rendered, v.parse(ctx, rendered)
}

// isMissed reports a fault that may pass. Data that got no reply does not count,
// as pages cancel their own requests, and nor does a script on a host that is never reached.
func (v *visit) isMissed(request page.Request) bool {
	if request.Error != "" {
		return request.Type == "Script" && v.isOnSite(request.URL)
	}
	holdsContent := request.Type == "Script" || isData(request)
	return holdsContent && isTransient(request.Status)
}

func (v *visit) load(ctx context.Context, request page.Visit, render page.Render) (*reading, error) {
	politeness := v.politeness(v.address)
	guard := politeness.Wrap
	politeness.Wrap = func(next http.RoundTripper) http.RoundTripper { return guard(formatGuard{v, next}) }
	snapshot, err := v.loader.With(politeness).Capture(ctx, request, render)
	if err != nil {
		return nil, err
	}
	if render == page.RenderNever { // Validators are no credentials.
		snapshot.Page.Credentials = new(v.visitOf(v.item.URL).HasCredentials())
	}
	response := snapshot.Page
	v.status, v.fetchedBy = response.Status, response.FetchedBy
	if err := v.checkFormat(response.Status, response.ContentType); err != nil {
		return nil, err
	}
	loaded := &reading{Structure: analyze.Structure{Snapshot: snapshot}}
	return loaded, v.obeyRetryAfter(ctx, v.address, v.status, response.Headers["retry-after"])
}

func (v *visit) parse(ctx context.Context, r *reading) error {
	parsed, err := v.manager.loader.Complete(ctx, r.Snapshot)
	if err == nil {
		r.Document, r.links = parsed.Document, withoutAnchors(parsed.Document.Links)
	}
	return err
}

// classify gives a parsed reading its analysis, if it has none. One that let its document go is parsed again.
func (v *visit) classify(ctx context.Context, r *reading) (err error) {
	if r.Analysis != nil {
		return nil
	}
	if err := limit.ReservePage(ctx, r.Snapshot.Rendered.HTML); err != nil {
		return err
	}
	r.Structure, err = v.manager.analyzer.Structure(ctx, r.Snapshot, r.Document)
	return err
}

// withoutAnchors returns each linked page once, in order. A fragment that is a route stays.
func withoutAnchors(links []string) []string {
	var pages []string
	seen := map[string]bool{}
	for _, link := range links {
		if address, fragment, _ := strings.Cut(link, "#"); !page.IsRoute(fragment) {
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
