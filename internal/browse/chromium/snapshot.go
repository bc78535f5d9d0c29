package chromium

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"semantic-browser/internal/browse/wall"
	"semantic-browser/internal/page"
)

// maxScreenshotHeight keeps a screenshot's bitmap under 150 MB at the widest viewport.
const maxScreenshotHeight = 8192

// snapshot reads the page as it stands.
func (s *session) snapshot(ctx context.Context) (*page.Snapshot, error) {
	return s.capture(ctx, &notes{}, false)
}

// capture is snapshot or, if live, the part of it that a view needs.
func (s *session) capture(ctx context.Context, found *notes, live bool) (*page.Snapshot, error) {
	nav := s.navigation()
	snapshot := &page.Snapshot{Page: s.response(nav)}
	composed := &composition{}
	if nav.file != nil {
		snapshot.Rendered.HTML = nav.file.HTML
		found.lines.Merge(nav.file.Diagnostics)
	} else {
		var err error
		if composed, err = s.compose(ctx, found, live); err != nil {
			return nil, err
		}
		snapshot.Rendered.HTML = composed.html.String()
		// A script may have changed the address without loading anything.
		if origin.MatchString(composed.url) {
			snapshot.Page.FinalURL = withoutUserInfo(composed.url)
		}
	}
	redactor := newRedactor(slices.Concat(s.plan.credentials.secrets, composed.secrets), s.past.secrets)
	var repeatsSecret bool
	if snapshot.Rendered.HTML, repeatsSecret = redactor.markup(snapshot.Rendered.HTML); repeatsSecret {
		found.add("secret_redacted", "the page repeats a text that was typed in secret, and %s stands in its place", redacted)
	}
	if live {
		snapshot.Diagnostics = append(wall.Detect(snapshot), found.diagnostics()...)
		redactor.snapshot(snapshot)
		return snapshot, nil
	}
	switch {
	case !s.plan.screenshot:
	case nav.file != nil:
		found.add("screenshot_skipped", "only a web page has a screenshot")
	case repeatsSecret || composed.showsSecret:
		found.add("screenshot_skipped", "it would show a text that was typed in secret")
	default:
		var err error
		if snapshot.Screenshot, err = s.screenshot(ctx, found); err != nil {
			return nil, err
		}
	}
	snapshot.Network.Requests = s.requests(ctx, found)
	snapshot.Diagnostics = append(wall.Detect(snapshot), s.diagnostics(found)...)
	snapshot.Actions, snapshot.Stills = s.past.record(redactor), s.stills
	redactor.snapshot(snapshot)
	return snapshot, nil
}

func (s *session) response(nav navigation) page.Response {
	front := nav.front()
	response := page.Response{
		URI:         s.plan.target.String(),
		FinalURL:    front.url,
		FetchedAt:   s.started.UTC(),
		Status:      front.status,
		ContentType: cmp.Or(front.mimeType, "text/html"),
		Navigation: page.Navigation{
			TTFBMs: int(max(front.answered.Sub(s.started), 0).Milliseconds()),
			LoadMs: int(time.Since(s.started).Milliseconds()),
		},
		Redirects: front.trail,
		FetchedBy: page.FetchedByBrowser,
		Headers:   front.headers,
	}
	if s.acting {
		response.Navigation = s.past.loaded
	}
	// With no action it may be its page's latest, and must not pass for newer than what was loaded since.
	if len(s.past.actions) > 0 {
		response.FetchedAt = time.Now().UTC()
	}
	return response
}

// diagnostics joins what happened while the page loaded with what one reading of it found.
func (s *session) diagnostics(found *notes) page.Diagnostics {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.notes.diagnostics()
	all.Merge(found.diagnostics())
	return all
}

// screenshot returns a PNG of the whole page, as wide as the viewport, unless a look's camera says otherwise.
func (s *session) screenshot(ctx context.Context, found *notes) ([]byte, error) {
	if camera := s.plan.camera; camera != nil && camera.WindowOnly {
		return s.photograph(ctx, nil)
	}
	layout, err := cdp.Call(ctx, s.tab, cdppage.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	height := max(layout.CSSContentSize.Height, float64(s.plan.viewport.Height))
	if height > maxScreenshotHeight {
		found.add("screenshot_truncated", "the page is %.0f pixels tall, and the screenshot shows the first %d", height, maxScreenshotHeight)
		height = maxScreenshotHeight
	}
	return s.photograph(ctx, &cdppage.Viewport{Width: float64(s.plan.viewport.Width), Height: height, Scale: 1})
}
