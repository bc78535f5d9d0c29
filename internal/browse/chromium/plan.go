package chromium

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/language"

	"semantic-browser/internal/page"
)

// Defaults and limits of a visit.
const (
	// DefaultMaxWait is the API's default for maxWaitMs.
	DefaultMaxWait = 15 * time.Second
	// MaxWait bounds how long one caller can hold a tab.
	MaxWait = 2 * time.Minute
	// MaxScroll is more steps than fit into MaxWait on a real site.
	MaxScroll = 200
	// MinViewport is less than a side of a watch's screen.
	MinViewport = 100
	// MaxViewport is the long side of a 4K screen.
	MaxViewport = 4096

	// defaultNetworkIdle is the window that other tools use.
	defaultNetworkIdle = 500 * time.Millisecond
	// maxSelectorLength is far above any selector that a person or a tool writes.
	maxSelectorLength = 4 << 10
)

// defaultViewport is wide enough for the desktop layout of nearly every site.
var defaultViewport = page.Viewport{Width: 1280, Height: 720}

// plan is a visit that has been checked, with its defaults filled in.
type plan struct {
	// target has no user or password.
	target      *url.URL
	credentials *credentials
	strategy    page.WaitStrategy
	selector    string
	networkIdle time.Duration
	maxWait     time.Duration
	scroll      int
	screenshot  bool
	viewport    page.Viewport
	locale      string
	crawler     string
}

func newPlan(visit page.Visit) (*plan, error) {
	target, err := page.ParseURL(visit.URL)
	if err != nil {
		return nil, err
	}
	p := &plan{target: target, scroll: int(visit.Scroll), screenshot: visit.Screenshot, crawler: visit.Crawler}
	if p.credentials, err = newCredentials(visit, target); err != nil {
		return nil, err
	}
	target.User = nil
	if p.scroll < 0 || p.scroll > MaxScroll {
		return nil, invalid("scroll is %d; give 0 to %d steps", p.scroll, MaxScroll)
	}
	return p, cmp.Or(p.setWait(visit.Wait), p.setViewport(visit.Viewport), p.setLocale(visit.Locale))
}

func (p *plan) setWait(wait page.Wait) error {
	if wait.MaxWaitMs < 0 {
		return invalid("wait.maxWaitMs is %d; give 1 or more", wait.MaxWaitMs)
	}
	p.maxWait = cmp.Or(clampWait(wait.MaxWaitMs), DefaultMaxWait)
	p.networkIdle = defaultNetworkIdle
	if idle := wait.NetworkIdleMs; idle != nil {
		if *idle < 0 {
			return invalid("wait.networkIdleMs is %d; give 0 or more", *idle)
		}
		p.networkIdle = clampWait(*idle)
	}
	p.strategy, p.selector = wait.Strategy, strings.TrimSpace(wait.Selector)
	if p.strategy == "" && p.selector != "" {
		p.strategy = page.WaitSelector
	}
	switch p.strategy = cmp.Or(p.strategy, page.WaitSettled); p.strategy {
	case page.WaitSettled, page.WaitDOMContentLoaded, page.WaitNetworkIdle:
		return nil
	case page.WaitSelector:
		if p.selector == "" || len(p.selector) > maxSelectorLength {
			return invalid("the selector strategy needs wait.selector: a CSS selector of at most %d bytes", maxSelectorLength)
		}
		return nil
	}
	return invalid("wait.strategy is %.40q; give settled, domContentLoaded, networkIdle or selector", wait.Strategy)
}

// clampWait cuts a longer wait short instead of refusing it, since the API sets no maximum.
func clampWait(milliseconds int) time.Duration {
	return time.Duration(min(int64(milliseconds), MaxWait.Milliseconds())) * time.Millisecond
}

func (p *plan) setViewport(viewport page.Viewport) error {
	width, height := cmp.Or(viewport.Width, defaultViewport.Width), cmp.Or(viewport.Height, defaultViewport.Height)
	if min(width, height) < MinViewport || max(width, height) > MaxViewport {
		return invalid("viewport is %d by %d; give %d to %d pixels a side", width, height, MinViewport, MaxViewport)
	}
	p.viewport = page.Viewport{Width: width, Height: height}
	return nil
}

func (p *plan) setLocale(locale string) error {
	if locale == "" {
		return nil
	}
	tag, err := language.Parse(locale)
	if err != nil || tag.IsRoot() {
		return invalid("locale is %.40q; give a language tag such as en-GB", locale)
	}
	p.locale = tag.String()
	return nil
}

// needsFrames reports whether the tab must draw from the start. Only the settled wait asks the page.
func (p *plan) needsFrames() bool {
	return p.screenshot || p.scroll > 0 || p.strategy == page.WaitNetworkIdle || p.strategy == page.WaitSelector
}

func invalid(format string, args ...any) error {
	return page.Errorf(page.CodeInvalidRequest, format, args...)
}
