// Package browse turns a URL into a snapshot. Requests and crawls share one
// Loader, which validates a visit, bounds the load on its host, and chooses
// between plain HTTP and the browser.
package browse

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/fetch"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/contract"
)

// Config holds the parts that a Loader works with. It closes none of them.
type Config struct {
	Browser *chromium.Pool
	// Transport carries the requests that need no browser, under UserAgent.
	Transport http.RoundTripper
	UserAgent string
	CPU       *limit.CPU
	// HostConcurrency bounds the visits to one host at once. Zero means the defaults, which are lower for crawls.
	HostConcurrency int
	// OCRLanguages are Tesseract's names of the languages of scanned pages, as in "eng+deu".
	OCRLanguages string
}

// Loader loads pages. It is safe for concurrent use.
type Loader struct {
	config     Config
	hosts      *hostLimiter
	politeness Politeness
}

// Politeness is what a crawl adds to each load. Either field may be nil.
type Politeness struct {
	// WaitTurn is called once the load has its slot at the host, just before it begins.
	WaitTurn func(ctx context.Context) error
	// Wrap may watch, delay or refuse the requests of a load over plain HTTP, redirects among them.
	Wrap func(next http.RoundTripper) http.RoundTripper
}

// Page is a complete snapshot, and its blocks. They are not classified yet.
type Page struct {
	Snapshot *page.Snapshot
	Document *segment.Document
}

// NewLoader returns a Loader.
func NewLoader(config Config) *Loader {
	return &Loader{config: config, hosts: newHostLimiter(config.HostConcurrency)}
}

// With returns a Loader that shares l's limits, and keeps to the politeness.
func (l *Loader) With(politeness Politeness) *Loader {
	return &Loader{config: l.config, hosts: l.hosts, politeness: politeness}
}

// Series returns a Loader that shares l's limits, and whose pages share a few tabs until end is called.
func (l *Loader) Series() (_ *Loader, end func()) {
	other := *l
	other.config.Browser, end = l.config.Browser.Series()
	return &other, end
}

// Load returns a page. Under page.RenderAuto it tries plain HTTP first, and asks
// the browser if that LooksUnrendered. The site's status is data, not an error.
func (l *Loader) Load(ctx context.Context, visit page.Visit, render page.Render) (Page, error) {
	leave, err := l.admit(ctx, visit, render)
	if err != nil {
		return Page{}, err
	}
	defer leave()
	load := func(render page.Render) (Page, error) {
		snapshot, err := l.capture(ctx, visit, render)
		if err != nil {
			return Page{}, err
		}
		return l.Complete(ctx, snapshot)
	}
	if render != page.RenderAuto || visit.NeedsBrowser() {
		return load(render)
	}
	served, err := load(page.RenderNever)
	if err != nil || !served.LooksUnrendered() {
		return served, err
	}
	if err := visit.Validate(page.RenderAlways); err != nil {
		served.Snapshot.Diagnostics.Add(page.DiagnosticNotRendered,
			"the page seems to need the browser, which cannot make this visit: %s", page.Public(err).Message)
		return served, nil
	}
	return load(page.RenderAlways)
}

// Capture is the first half of Load, for a caller that may not need the second: it loads a page over
// plain HTTP under page.RenderNever, and otherwise in the browser. Complete is the second half.
func (l *Loader) Capture(ctx context.Context, visit page.Visit, render page.Render) (*page.Snapshot, error) {
	leave, err := l.admit(ctx, visit, render)
	if err != nil {
		return nil, err
	}
	defer leave()
	return l.capture(ctx, visit, render)
}

func (l *Loader) capture(ctx context.Context, visit page.Visit, render page.Render) (*page.Snapshot, error) {
	visit.OCRLanguages = l.config.OCRLanguages
	capture := l.config.Browser.Capture
	if render == page.RenderNever {
		capture = l.fetcher().Capture
	}
	snapshot, err := capture(ctx, visit)
	if err == nil {
		noteCredentials(snapshot, visit.HasCredentials())
	}
	return snapshot, err
}

func noteCredentials(snapshot *page.Snapshot, wereSent bool) {
	snapshot.Page.Credentials = new(wereSent || slices.ContainsFunc(snapshot.Actions, func(action page.Action) bool { return action.Secret }))
}

// Inspect renders a page, and returns its elements that have a data-testid.
func (l *Loader) Inspect(ctx context.Context, visit page.Visit) (contract.Page, error) {
	leave, err := l.admit(ctx, visit, page.RenderAlways)
	if err != nil {
		return contract.Page{}, err
	}
	defer leave()
	return l.config.Browser.Inspect(ctx, visit)
}

// Download returns at most maxBytes of a file that is not a page, such as a sitemap.
func (l *Loader) Download(ctx context.Context, visit page.Visit, maxBytes int) (fetch.File, error) {
	leave, err := l.admit(ctx, visit, page.RenderNever)
	if err != nil {
		return fetch.File{}, err
	}
	defer leave()
	return l.fetcher().Get(ctx, visit, maxBytes)
}

// DownloadRobots is Download for an origin's robots.txt. It needs no slot and no turn, since loads that hold those wait for it.
func (l *Loader) DownloadRobots(ctx context.Context, visit page.Visit, maxBytes int) (fetch.File, error) {
	return fetch.New(l.config.Transport, l.config.UserAgent).Get(ctx, visit, maxBytes)
}

// admit validates a visit, and holds a slot at its host until leave is called.
func (l *Loader) admit(ctx context.Context, visit page.Visit, render page.Render) (leave func(), err error) {
	if err := visit.Validate(cmp.Or(render, page.RenderAlways)); err != nil {
		return nil, err
	}
	if leave, err = l.hosts.acquire(ctx, visit.URL); err != nil {
		return nil, err
	}
	if l.politeness.WaitTurn != nil {
		if err := l.politeness.WaitTurn(ctx); err != nil {
			leave()
			return nil, err
		}
	}
	return leave, nil
}

func (l *Loader) fetcher() *fetch.Client {
	transport := l.config.Transport
	if l.politeness.Wrap != nil {
		transport = l.politeness.Wrap(transport)
	}
	return fetch.New(transport, l.config.UserAgent)
}

// PoolStats is the load on the browser.
type PoolStats = chromium.Stats

// Pool returns the load on the browser at this moment.
func (l *Loader) Pool() PoolStats { return l.config.Browser.Stats() }

// Ping starts the browser if need be, and fails unless it answers.
func (l *Loader) Ping(ctx context.Context) error { return l.config.Browser.Ping(ctx) }
