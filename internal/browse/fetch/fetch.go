// Package fetch loads pages over plain HTTP, without running their scripts.
package fetch

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/browse/wall"
	"semantic-browser/internal/page"
)

// defaultTimeout is as long as people wait for a page.
const defaultTimeout = 30 * time.Second

// Client fetches pages. No cookie passes from one call to another.
type Client struct {
	transport http.RoundTripper
	userAgent string
}

// New returns a Client whose every request goes through transport.
func New(transport http.RoundTripper, userAgent string) *Client {
	return &Client{transport: transport, userAgent: userAgent}
}

// Capture loads a valid visit and fills a snapshot's Page, Rendered.HTML, Network and
// Diagnostics. The site's status is data, not an error; a reply without a
// readable body, such as 304 or a 404 picture, has empty HTML. It fails with
// invalid_request, destination_refused, target_unreachable, timeout, too_large
// or unsupported_content.
func (c *Client) Capture(ctx context.Context, visit page.Visit) (*page.Snapshot, error) {
	trip, err := c.newTrip(visit)
	if err != nil {
		return nil, err
	}
	loading, cancel := context.WithTimeout(ctx, trip.timeout)
	defer cancel()
	for {
		response, err := trip.follow(loading)
		if err != nil {
			return nil, err
		}
		converted, err := trip.read(ctx, response)
		response.Body.Close()
		if err != nil {
			return nil, err
		}
		target := refreshTarget(trip.url, response.Header.Get("Refresh"), converted.HTML)
		if target == nil || trip.visited(target) {
			return trip.snapshot(visit, response, converted), nil
		}
		if err := trip.moveTo(target, response.StatusCode); err != nil {
			return nil, err
		}
	}
}

// File is a response whose body is not a page.
type File struct {
	Status int
	Header http.Header
	Data   []byte
	// Cut is set when the body was longer than the limit.
	Cut bool
}

// Get downloads at most limit bytes of any type, following redirects.
func (c *Client) Get(ctx context.Context, visit page.Visit, limit int) (File, error) {
	headers := map[string]string{"Accept": "*/*"}
	maps.Copy(headers, visit.Headers)
	visit.Headers = headers
	trip, err := c.newTrip(visit)
	if err != nil {
		return File{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, trip.timeout)
	defer cancel()
	response, err := trip.follow(ctx)
	if err != nil {
		return File{}, err
	}
	defer response.Body.Close()
	data, err := readBody(response, limit+1)
	if err != nil {
		return File{}, trip.explain(err)
	}
	return File{Status: response.StatusCode, Header: response.Header, Data: data[:min(len(data), limit)], Cut: len(data) > limit}, nil
}

// read downloads a response and converts it. The download is bound by the
// request's deadline, and the conversion by ctx.
func (t *trip) read(ctx context.Context, response *http.Response) (document.Converted, error) {
	contentType := response.Header.Get("Content-Type")
	empty := document.Converted{ContentType: document.MediaType(contentType)}
	if response.StatusCode == http.StatusNotModified || response.StatusCode == http.StatusNoContent {
		return empty, nil
	}
	converted, err := t.convert(ctx, response, contentType)
	if page.CodeOf(err) == page.CodeUnsupportedContent && response.StatusCode >= http.StatusMultipleChoices {
		empty.Diagnostics.Add("body_skipped", "%s", page.Public(err).Message)
		return empty, nil
	}
	return converted, err
}

func (t *trip) convert(ctx context.Context, response *http.Response, contentType string) (document.Converted, error) {
	if err := document.CheckResponse(t.url.String(), response.Header); err != nil {
		return document.Converted{}, err
	}
	if response.ContentLength > page.MaxBytes {
		return document.Converted{}, errTooLarge()
	}
	data, err := readBody(response, page.MaxBytes+1)
	stalled := errors.Is(response.Request.Context().Err(), context.DeadlineExceeded)
	partial := err != nil && stalled && ctx.Err() == nil && len(data) > 0 && strings.HasPrefix(document.MediaType(contentType), "text/")
	switch {
	case err != nil && !partial:
		return document.Converted{}, t.explain(err)
	case len(data) > page.MaxBytes:
		return document.Converted{}, errTooLarge()
	}
	source := document.Response(t.url.String(), response.Header, data)
	source.OCRLanguages = t.ocrLanguages
	converted, err := document.ToHTML(ctx, source)
	if partial {
		converted.Diagnostics.Add(page.DiagnosticWaitTimeout, "the page was still arriving after %s; this is its first %d bytes", t.timeout, len(data))
	}
	return converted, err
}

func errTooLarge() error {
	return page.Errorf(page.CodeTooLarge, "the page is over the limit of %d MiB; give the address of a smaller one", page.MaxBytes>>20)
}

func (t *trip) snapshot(visit page.Visit, response *http.Response, converted document.Converted) *page.Snapshot {
	snapshot := &page.Snapshot{
		Page: page.Response{
			URI:         t.target.String(),
			FinalURL:    t.url.String(),
			FetchedAt:   t.started.UTC(),
			Status:      response.StatusCode,
			ContentType: converted.ContentType,
			Navigation:  page.Navigation{TTFBMs: int(t.firstByte.Milliseconds()), LoadMs: int(time.Since(t.started).Milliseconds())},
			Redirects:   t.redirects,
			FetchedBy:   page.FetchedByHTTP,
			Headers:     page.KeepHeaders(response.Header.Values),
		},
		Rendered:    page.Rendered{HTML: converted.HTML},
		Diagnostics: converted.Diagnostics,
	}
	for _, hop := range append(slices.Clip(t.redirects), page.Redirect{URL: t.url.String(), Status: response.StatusCode}) {
		snapshot.Network.Requests = append(snapshot.Network.Requests,
			page.Request{URL: hop.URL, Method: http.MethodGet, Type: "Document", Status: hop.Status})
	}
	if visit.Wait.Selector != "" {
		snapshot.Diagnostics.Add("needs_browser", "wait.selector was ignored, because the page was not rendered")
	}
	snapshot.Diagnostics.Merge(wall.Detect(snapshot))
	return snapshot
}
