package chromium

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

const blankPage = "about:blank"

// A tab starts minimised, since one on show draws at 60 Hz all through its load,
// for a fifth of the page's CPU. Reading a page takes layout and no drawing. The
// tab is shown once its page, or the visit, needs frames; script/probe.js tells
// when that is, and tells the page all along that it is visible.

func (t *tab) openWindow(ctx context.Context) (target.ID, error) {
	opened, err := cdp.Call(ctx, t.browser.process.Session(), target.CreateTarget, target.CreateTargetParams{
		URL: blankPage, BrowserContextID: t.contextID, NewWindow: new(true), WindowState: target.WindowStateMinimized,
		Width: int64(defaultViewport.Width), Height: int64(defaultViewport.Height),
	})
	return opened.TargetID, err
}

func (t *tab) show(ctx context.Context) error { return t.setShown(ctx, true) }
func (t *tab) hide(ctx context.Context) error { return t.setShown(ctx, false) }

func (t *tab) setShown(ctx context.Context, shown bool) error {
	if t.shown == shown {
		return nil
	}
	state := browser.WindowStateMinimized
	if shown {
		state = browser.WindowStateNormal
	}
	session := t.browser.process.Session()
	window, err := cdp.Call(ctx, session, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: target.ID(t.mainFrame)})
	if err != nil {
		return err
	}
	err = command(session, browser.SetWindowBounds, browser.SetWindowBoundsParams{
		WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state},
	})(ctx)
	if err == nil {
		t.shown = shown
	}
	return err
}
