package chromium

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/language"

	"semantic-browser/internal/page"
)

const (
	// DefaultMaxWait is the API's default for maxWaitMs.
	DefaultMaxWait = 15 * time.Second
	// defaultNetworkIdle is the window that other tools use.
	defaultNetworkIdle = 500 * time.Millisecond
)

var defaultViewport = page.Viewport{}.OrDefault()

// plan is a valid visit, with its defaults filled in.
type plan struct {
	// target has no user or password.
	target       *url.URL
	credentials  *credentials
	strategy     page.WaitStrategy
	selector     string
	networkIdle  time.Duration
	maxWait      time.Duration
	scroll       int
	screenshot   bool
	viewport     page.Viewport
	locale       string
	crawler      string
	ocrLanguages string
	actions      []page.Action
	// camera is set while a look takes a screenshot.
	camera *page.Camera
	// staysOpen is set for a Tab.
	staysOpen bool
	lineage   lineage
}

func newPlan(visit page.Visit) (*plan, error) {
	target, err := page.ParseURL(visit.URL)
	if err != nil {
		return nil, err
	}
	p := &plan{
		target: target, credentials: newCredentials(visit, target), crawler: visit.Crawler, ocrLanguages: visit.OCRLanguages,
		strategy: visit.Wait.StrategyOrDefault(), selector: strings.TrimSpace(visit.Wait.Selector),
		networkIdle: defaultNetworkIdle, maxWait: cmp.Or(page.WaitOf(visit.Wait.MaxWaitMs), DefaultMaxWait),
		scroll: int(visit.Scroll), screenshot: visit.Screenshot, viewport: visit.Viewport.OrDefault(), actions: visit.Actions,
	}
	target.User = nil
	if idle := visit.Wait.NetworkIdleMs; idle != nil {
		p.networkIdle = page.WaitOf(*idle)
	}
	if visit.Locale != "" {
		p.locale = language.Make(visit.Locale).String()
	}
	return p, nil
}

func (p *plan) acts() bool { return p.staysOpen || len(p.actions) > 0 }

func (p *plan) sharesTab() bool { return p.lineage.series != nil }

// needsFrames reports whether the tab must draw from the start. Only the settled wait asks the page.
func (p *plan) needsFrames() bool {
	return p.acts() || p.screenshot || p.scroll > 0 || p.strategy == page.WaitNetworkIdle || p.strategy == page.WaitSelector
}

func invalid(format string, args ...any) error {
	return page.Errorf(page.CodeInvalidRequest, format, args...)
}
