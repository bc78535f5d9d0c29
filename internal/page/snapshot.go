package page

import (
	"cmp"
	"strings"
	"time"
)

// MaxBytes bounds a page: its download and its composed HTML. The longest
// one-page specifications are about 15 MB.
const MaxBytes = 32 << 20

// Snapshot is one capture of a page. Once stored it never changes.
type Snapshot struct {
	ID          string      `json:"snapshotId"`
	PageID      string      `json:"pageId,omitempty"`
	Page        Response    `json:"page"`
	Rendered    Rendered    `json:"rendered"`
	Network     Network     `json:"network,omitzero"`
	Diagnostics Diagnostics `json:"diagnostics,omitempty"`
	Labels      []string    `json:"labels,omitempty"`
	// Actions are those that led from Page.URI to this state, without their secrets.
	Actions []Action `json:"actions,omitempty"`
	// Screenshot is a PNG, when the visit asked for one.
	Screenshot []byte `json:"screenshot,omitempty"`
	// Stills are what the visit's looks took, in order. They are not stored.
	Stills []Still `json:"-"`
}

// URL is the address of the captured document.
func (s *Snapshot) URL() string { return cmp.Or(s.Page.FinalURL, s.Page.URI) }

// Response says where a snapshot came from and how the site answered.
type Response struct {
	URI       string    `json:"uri"`
	FinalURL  string    `json:"finalUrl,omitempty"`
	FetchedAt time.Time `json:"fetchedAt"`
	Status    int       `json:"status"`
	// ContentType is the source's media type, without parameters.
	ContentType string     `json:"contentType"`
	Navigation  Navigation `json:"navigation,omitzero"`
	// Redirects are the hops before FinalURL.
	Redirects []Redirect `json:"redirects,omitempty"`
	FetchedBy Fetcher    `json:"fetchedBy,omitempty"`
	// Credentials says whether the visit had headers, cookies or a password, or typed a secret. It is nil where that was not recorded.
	Credentials *bool `json:"credentials,omitempty"`
	// Headers holds what KeepHeaders took from the response.
	Headers map[string]string `json:"headers,omitempty"`
}

// keptHeaders are the response headers that a snapshot keeps, in lower case, each
// with what parts its repeated values. None can hold a credential.
var keptHeaders = map[string]string{
	"content-language": ", ", "etag": ", ", "last-modified": ", ", "retry-after": ", ",
	// A crawler's name holds for the rest of its header, across commas.
	"x-robots-tag": "\n",
}

// KeepHeaders returns the headers that a snapshot keeps, given a response's values for a name.
func KeepHeaders(valuesOf func(name string) []string) map[string]string {
	kept := map[string]string{}
	for name, separator := range keptHeaders {
		if values := valuesOf(name); len(values) > 0 {
			kept[name] = strings.ToValidUTF8(strings.Join(values, separator), "")
		}
	}
	return kept
}

// Fetcher names what loaded a page.
type Fetcher string

// The fetchers.
const (
	FetchedByBrowser Fetcher = "browser"
	FetchedByHTTP    Fetcher = "http"
	FetchedByCaller  Fetcher = "caller"
)

// Navigation holds timings from the start of the visit.
type Navigation struct {
	TTFBMs int `json:"ttfbMs"`
	LoadMs int `json:"loadMs"`
}

// Redirect is an address that sent the visitor on, and the status that it answered with.
type Redirect struct {
	URL    string `json:"url"`
	Status int    `json:"status"`
}

// Rendered is the composed page, and the text and meta tags derived from it.
type Rendered struct {
	HTML string            `json:"html"`
	Text string            `json:"text"`
	Meta map[string]string `json:"meta,omitempty"`
	// TextVersion names the rules that derived Text from HTML.
	TextVersion TextVersion `json:"textVersion,omitempty"`
}

// TextVersion is a version of the rules by which HTML becomes text. A rule that
// changes any page's text belongs to a new one, so that stored spans stay exact.
type TextVersion int

// The versions of the text rules.
const (
	// TextOriginal is that of the snapshots that record none.
	TextOriginal TextVersion = iota
	// TextVisual also reads what only layout or a picture says: gaps between
	// boxes, raised cents, icons, ticked boxes, and typeset formulas.
	TextVisual

	TextLatest = TextVisual
)

// Network lists what the page requested, in order.
type Network struct {
	Requests []Request `json:"requests,omitempty"`
}

// Request is one request of a page.
type Request struct {
	URL    string `json:"url,omitempty"`
	Method string `json:"method,omitempty"`
	// Type is Document, Stylesheet, Image, Media, Font, Script, XHR, Fetch or Other.
	Type   string `json:"type,omitempty"`
	Status int    `json:"status,omitempty"`
	// Body is kept for XHR and fetch replies in text types.
	Body          string `json:"body,omitempty"`
	BodyTruncated bool   `json:"bodyTruncated,omitempty"`
	// Error says why the request got no reply.
	Error string `json:"error,omitempty"`
}
