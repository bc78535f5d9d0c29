package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"
)

// Limits of a visit.
const (
	// MaxWait bounds how long one caller can hold a tab. A longer wait is cut short, since the API sets no maximum.
	MaxWait = 2 * time.Minute
	// MaxScroll is more steps than fit into MaxWait on a real site.
	MaxScroll = 200
	// MinViewport is less than a side of a watch's screen.
	MinViewport = 100
	// MaxViewport is the long side of a 4K screen.
	MaxViewport = 4096

	// maxSelectorBytes is far above any selector that a person or a tool writes.
	maxSelectorBytes = 4 << 10
	// maxHeaders and maxHeaderBytes are more than common servers accept.
	maxHeaders, maxHeaderBytes = 100, 64 << 10
	// maxCookies and maxCookieBytes are what Chromium keeps for a site.
	maxCookies, maxCookieBytes = 180, 4096
)

// managedHeader matches the headers that frame a message, which a browser sets itself.
var managedHeader = regexp.MustCompile(`(?i)^(host|connection|content-length|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*)$`)

// NeedsBrowser reports whether the visit asks for what plain HTTP cannot do.
func (v Visit) NeedsBrowser() bool {
	return v.Screenshot || v.Scroll > 0 || len(v.Actions) > 0 || v.Wait.StrategyOrDefault() == WaitSelector
}

// Validate refuses a visit that cannot be made in the way of render. The browser's
// own limits count only if it is sure to be used, so a page's content never decides.
func (v Visit) Validate(render Render) error {
	if err := cmp.Or(v.validateRequest(), v.validateCookies(v.Cookies)); err != nil {
		return err
	}
	if render == RenderNever {
		v.Wait.Selector = "" // Without its strategy it is let pass, and a diagnostic says that it was ignored.
	}
	switch {
	case render == RenderNever && v.NeedsBrowser():
		return invalid("actions, screenshot, scroll and waiting for a selector need the browser; leave out render: never")
	case render == RenderNever, render == RenderAuto && !v.NeedsBrowser():
		return nil
	}
	return cmp.Or(v.validateBrowserCredentials(), v.validateBrowserOptions(), v.Wait.validate(), ValidateActions(v.Actions))
}

func (v Visit) validateRequest() error {
	if _, err := ParseURL(v.URL); err != nil {
		return err
	}
	for name, value := range v.Headers {
		if !isHeader(name, value) {
			return invalid("a header has a character that HTTP forbids; remove line breaks from values and spaces from names")
		}
	}
	switch {
	case !httpguts.ValidHeaderFieldValue(v.Locale):
		return v.errLocale()
	case v.Wait.MaxWaitMs < 0:
		return invalid("wait.maxWaitMs is %d; give 1 or more", v.Wait.MaxWaitMs)
	}
	return nil
}

func isHeader(name, value string) bool {
	return httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
}

func (v Visit) validateCookies(cookies []Cookie) error {
	target, err := ParseURL(v.URL)
	if err != nil {
		return err
	}
	for i, cookie := range cookies {
		switch host := target.Hostname(); {
		case SiteOf(cookie.Host(host)) != SiteOf(host):
			return invalid("the domain of cookies[%d] lies outside the site of %s; leave the domain out", i, host)
		case !isHeader(cookie.Name, cookie.Value) || strings.Contains(cookie.Value, ";"):
			return invalid("cookies[%d] has no name, or a character that HTTP forbids; percent-encode its value", i)
		}
	}
	return nil
}

func (v Visit) validateBrowserCredentials() error {
	size := 0
	for name, value := range v.Headers {
		if managedHeader.MatchString(name) {
			return invalid("the browser sets the %s header itself; leave it out", name)
		}
		size += len(name) + len(value)
	}
	cookies := v.AllCookies()
	oversize := slices.IndexFunc(cookies, func(cookie Cookie) bool { return len(cookie.Name)+len(cookie.Value) > maxCookieBytes })
	switch {
	case len(v.Headers) > maxHeaders || size > maxHeaderBytes:
		return invalid("the headers are over the limit of %d, or of %d KiB in all", maxHeaders, maxHeaderBytes>>10)
	case len(cookies) > maxCookies:
		return invalid("there are %d cookies; the limit is %d", len(cookies), maxCookies)
	case oversize >= 0:
		return invalid("cookies[%d] is over the limit of %d bytes", oversize, maxCookieBytes)
	}
	return v.validateCookies(cookies)
}

func (v Visit) validateBrowserOptions() error {
	if v.Scroll < 0 || v.Scroll > MaxScroll {
		return invalid("scroll is %d; give 0 to %d steps", v.Scroll, MaxScroll)
	}
	if size := v.Viewport.OrDefault(); min(size.Width, size.Height) < MinViewport || max(size.Width, size.Height) > MaxViewport {
		return invalid("viewport is %d by %d; give %d to %d pixels a side", size.Width, size.Height, MinViewport, MaxViewport)
	}
	if v.Locale == "" {
		return nil
	}
	if tag, err := language.Parse(v.Locale); err != nil || tag.IsRoot() {
		return v.errLocale()
	}
	return nil
}

func (v Visit) errLocale() error {
	return invalid("locale is %.40q; give a language tag such as en-GB", v.Locale)
}

func (w Wait) validate() error {
	if idle := w.NetworkIdleMs; idle != nil && *idle < 0 {
		return invalid("wait.networkIdleMs is %d; give 0 or more", *idle)
	}
	switch w.StrategyOrDefault() {
	case WaitSettled, WaitDOMContentLoaded, WaitNetworkIdle:
		return nil
	case WaitSelector:
		if selector := strings.TrimSpace(w.Selector); selector == "" || len(selector) > maxSelectorBytes {
			return invalid("the selector strategy needs wait.selector: a CSS selector of at most %d bytes", maxSelectorBytes)
		}
		return nil
	}
	return invalid("wait.strategy is %.40q; give settled, domContentLoaded, networkIdle or selector", w.Strategy)
}

func invalid(format string, args ...any) error { return Errorf(CodeInvalidRequest, format, args...) }
