package chromium

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"semantic-browser/internal/page"
)

// look pauses, and takes a still by the rules of a snapshot, so that it shows no secret.
func (a *actor) look(ctx context.Context) error {
	if a.Look.Pause > 0 {
		if err := sleep(ctx, a.Look.Pause); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
	}
	if !a.Look.HTML && a.Look.Camera == nil {
		return nil
	}
	defer func(screenshot bool) { a.plan.screenshot, a.plan.camera = screenshot, nil }(a.plan.screenshot)
	a.plan.screenshot, a.plan.camera = a.Look.Camera != nil, a.Look.Camera
	seen, err := readLive(ctx, a.session, (*session).snapshot)
	if err != nil {
		return err
	}
	still := page.Still{URL: page.PublicURL(seen.URL()), Screenshot: seen.Screenshot}
	if a.Look.HTML {
		still.HTML = seen.Rendered.HTML
	}
	a.stills = append(a.stills, still)
	for _, line := range seen.Diagnostics {
		if code, message, _ := strings.Cut(line, ": "); strings.HasPrefix(code, "screenshot_") {
			a.note(code, "%s", message)
		}
	}
	return nil
}

// photograph takes a screenshot of the clip, or of the window if that is nil.
func (s *session) photograph(ctx context.Context, clip *cdppage.Viewport) ([]byte, error) {
	params := cdppage.CaptureScreenshotParams{Clip: clip, CaptureBeyondViewport: new(clip != nil)}
	if camera := s.plan.camera; camera != nil && camera.Quality > 0 {
		params.Format, params.Quality = "jpeg", new(int64(camera.Quality))
	}
	shot, err := cdp.Call(ctx, s.tab, cdppage.CaptureScreenshot, params)
	return shot.Data, err
}
