package crawl

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

const (
	// maxMaxPages is as many as one crawl's rows and events stay quick to read.
	maxMaxPages = 1_000_000
	// maxDelay is the slowest pacing, whoever asks for it: a job waits it out within its time.
	maxDelay = 2 * time.Minute
)

// complete checks a request and fills in its defaults.
func (r Request) complete() (Request, error) {
	start, err := page.ParseURL(r.URL)
	if err != nil {
		return Request{}, err
	}
	if _, err := page.ParseURL(page.NormalizeURL(r.URL)); err != nil {
		return Request{}, err
	}
	if _, err := scope.New(start, r.Include, r.Exclude); err != nil {
		return Request{}, err
	}
	r.URL = strings.TrimSpace(r.URL)
	r.MaxPages = cmp.Or(r.MaxPages, DefaultMaxPages)
	r.Mode = cmp.Or(r.Mode, page.ModeStandard)
	r.Render = cmp.Or(r.Render, page.RenderAuto)
	r.Labels = slices.Compact(slices.Sorted(slices.Values(r.Labels)))

	invalid := func(format string, args ...any) (Request, error) {
		return Request{}, page.Errorf(page.CodeInvalidRequest, format, args...)
	}
	switch {
	case start.User != nil:
		return invalid("url holds a user name, and a crawl is stored, so it takes no credentials; remove it")
	case r.MaxPages < 1 || r.MaxPages > maxMaxPages:
		return invalid("maxPages is %d; give 1 to %d", r.MaxPages, maxMaxPages)
	case r.MaxDepth != nil && *r.MaxDepth < 0:
		return invalid("maxDepth is %d; give 0 or more, or leave it out for no limit", *r.MaxDepth)
	case r.DelayMs != nil && *r.DelayMs < 0, r.DelayMs != nil && int64(*r.DelayMs) > maxDelay.Milliseconds():
		return invalid("delayMs is %d; give 0 to %d", *r.DelayMs, maxDelay.Milliseconds())
	case !slices.Contains([]page.Mode{page.ModeQuick, page.ModeStandard, page.ModeDeep}, r.Mode):
		return invalid("mode is %.20q; give quick, standard or deep", r.Mode)
	case !slices.Contains([]page.Render{page.RenderAuto, page.RenderAlways, page.RenderNever}, r.Render):
		return invalid("render is %.20q; give auto, always or never", r.Render)
	}
	return r, nil
}
