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
	nav := s.navigation()
	snapshot := &page.Snapshot{Page: s.response(nav)}
	secrets := s.plan.credentials.secrets
	var found notes
	if nav.file != nil {
		snapshot.Rendered.HTML = nav.file.HTML
		found.lines = slices.Clone(nav.file.Diagnostics)
		if s.plan.screenshot {
			found.add("screenshot_skipped", "only a web page has a screenshot")
		}
	} else {
		composed, err := s.compose(ctx, &found)
		if err != nil {
			return nil, err
		}
		snapshot.Rendered.HTML = composed.html.String()
		// A script may have changed the address without loading anything.
		if origin.MatchString(composed.url) {
			snapshot.Page.FinalURL = withoutUserInfo(composed.url)
		}
		secrets = slices.Concat(secrets, composed.secrets)
		if s.plan.screenshot {
			if snapshot.Screenshot, err = s.screenshot(ctx, &found); err != nil {
				return nil, err
			}
		}
	}
	snapshot.Network.Requests = s.requests(ctx, &found)
	snapshot.Diagnostics = append(wall.Detect(snapshot), s.diagnostics(&found)...)
	newRedactor(secrets).snapshot(snapshot)
	return snapshot, nil
}

func (s *session) response(nav navigation) page.Response {
	return page.Response{
		URI:         s.plan.target.String(),
		FinalURL:    nav.shown.url,
		FetchedAt:   s.started.UTC(),
		Status:      nav.shown.status,
		ContentType: cmp.Or(nav.shown.mimeType, "text/html"),
		Navigation: page.Navigation{
			TTFBMs: int(max(nav.shown.answered.Sub(s.started), 0).Milliseconds()),
			LoadMs: int(time.Since(s.started).Milliseconds()),
		},
		Redirects: nav.shown.trail,
		FetchedBy: page.FetchedByBrowser,
		Headers:   nav.shown.headers,
	}
}

// diagnostics joins what happened while the page loaded with what one reading of it found.
func (s *session) diagnostics(found *notes) page.Diagnostics {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.notes.diagnostics()
	all.Merge(found.diagnostics())
	return all
}

// screenshot returns a PNG of the whole page, as wide as the viewport.
func (s *session) screenshot(ctx context.Context, found *notes) ([]byte, error) {
	layout, err := cdp.Call(ctx, s.tab, cdppage.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	height := max(layout.CSSContentSize.Height, float64(s.plan.viewport.Height))
	if height > maxScreenshotHeight {
		found.add("screenshot_truncated", "the page is %.0f pixels tall, and the screenshot shows the first %d", height, maxScreenshotHeight)
		height = maxScreenshotHeight
	}
	shot, err := cdp.Call(ctx, s.tab, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{
		Clip: &cdppage.Viewport{Width: float64(s.plan.viewport.Width), Height: height, Scale: 1}, CaptureBeyondViewport: new(true),
	})
	return shot.Data, err
}
