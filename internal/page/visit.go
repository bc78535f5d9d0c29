package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

// Visit says which page to load, and how. Every field but URL may be zero.
type Visit struct {
	URL  string `json:"url"`
	Wait Wait   `json:"wait,omitzero"`
	// Headers and Cookies go to the target's site only, and are never stored or logged.
	Headers    map[string]string `json:"headers,omitempty"`
	Cookies    []Cookie          `json:"cookies,omitempty"`
	Scroll     Scroll            `json:"scroll,omitempty"`
	Screenshot bool              `json:"screenshot,omitempty"`
	Viewport   Viewport          `json:"viewport,omitzero"`
	Locale     string            `json:"locale,omitempty"`
	// Actions run once the page has loaded, before it is scrolled and captured.
	Actions []Action `json:"actions,omitempty"`
	// Crawler is a name that the browser adds to its user agent. Only crawls set it.
	Crawler string `json:"-"`
	// OCRLanguages are those in which a scanned document is read. Only the Loader sets it.
	OCRLanguages string `json:"-"`
}

// HasCredentials reports whether the visit may see what an anonymous one cannot.
func (v Visit) HasCredentials() bool {
	if len(v.Headers) > 0 || len(v.Cookies) > 0 {
		return true
	}
	address, err := ParseURL(v.URL)
	return err == nil && address.User != nil
}

// AllCookies returns Cookies, and after them those of a Cookie header.
func (v Visit) AllCookies() []Cookie {
	cookies := slices.Clone(v.Cookies)
	for name, header := range v.Headers {
		if !strings.EqualFold(name, "Cookie") {
			continue
		}
		for pair := range strings.SplitSeq(header, ";") {
			if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
				cookies = append(cookies, Cookie{Name: name, Value: value})
			}
		}
	}
	return cookies
}

// SharesCredentials reports whether a visit's headers may go to an address: one
// on the target's site and port, and no less secure.
func SharesCredentials(target, address *url.URL) bool {
	downgraded := target.Scheme == "https" && address.Scheme != "https"
	return !downgraded && unusualPort(address) == unusualPort(target) && SiteOf(address.Hostname()) == SiteOf(target.Hostname())
}

func unusualPort(address *url.URL) string {
	if port := address.Port(); port != "80" && port != "443" {
		return port
	}
	return ""
}

// SiteOf returns a host's registrable domain, or the host if it has none.
func SiteOf(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return strings.ToLower(host)
	}
	host = strings.TrimSuffix(normalizeHost(&url.URL{Host: host}), ".")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

// WaitStrategy decides when a page is ready to be captured.
type WaitStrategy string

// The wait strategies. The empty one means WaitSettled.
const (
	WaitSettled          WaitStrategy = "settled"
	WaitDOMContentLoaded WaitStrategy = "domContentLoaded"
	WaitNetworkIdle      WaitStrategy = "networkIdle"
	WaitSelector         WaitStrategy = "selector"
)

// Wait is a strategy and its settings.
type Wait struct {
	Strategy      WaitStrategy `json:"strategy,omitempty"`
	NetworkIdleMs *int         `json:"networkIdleMs,omitempty"`
	Selector      string       `json:"selector,omitempty"`
	MaxWaitMs     int          `json:"maxWaitMs,omitempty"`
}

// StrategyOrDefault fills in the strategy that the other fields imply.
func (w Wait) StrategyOrDefault() WaitStrategy {
	if w.Strategy == "" && strings.TrimSpace(w.Selector) != "" {
		return WaitSelector
	}
	return cmp.Or(w.Strategy, WaitSettled)
}

// WaitOf turns a number of milliseconds into a wait of at most MaxWait.
func WaitOf(milliseconds int) time.Duration {
	return time.Duration(min(int64(milliseconds), MaxWait.Milliseconds())) * time.Millisecond
}

// Cookie is sent to the target's site. Domain defaults to the target's host, and Path to "/".
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
}

// Host returns the host that the cookie is for, on a visit to target.
func (c Cookie) Host(target string) string { return strings.TrimPrefix(cmp.Or(c.Domain, target), ".") }

// Viewport is the window's size in CSS pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// OrDefault fills in a side that is zero. The default is wide enough for the desktop layout of nearly every site.
func (v Viewport) OrDefault() Viewport {
	return Viewport{Width: cmp.Or(v.Width, 1280), Height: cmp.Or(v.Height, 720)}
}

// Scroll is the most steps to scroll down for lazy content. In JSON it is a
// number, or true for DefaultScroll.
type Scroll int

// DefaultScroll loads a long feed within the default wait.
const DefaultScroll Scroll = 20

// UnmarshalJSON reads a boolean or a number of steps.
func (s *Scroll) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	switch value := value.(type) {
	case float64:
		*s = Scroll(value)
	case bool:
		if *s = 0; value {
			*s = DefaultScroll
		}
	default:
		return fmt.Errorf("scroll is %s; give true, false or a number of steps", data)
	}
	return nil
}

// Render says whether a page goes through the browser.
type Render string

// The ways to load a page.
const (
	RenderAlways Render = "always"
	RenderNever  Render = "never"
	RenderAuto   Render = "auto"
)
