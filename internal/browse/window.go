package browse

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// A tab starts minimised, since one on show draws at 60 Hz all through its load,
// for a fifth of the page's CPU. Reading a page takes layout and no drawing. The
// tab is shown once its page, or the visit, needs frames; script/probe.js tells
// when that is, and tells the page all along that it is visible.

func (t *tab) minimise(ctx context.Context) error {
	window, err := cdp.Call(ctx, t.browser.process.Session(), browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: target.ID(t.mainFrame)})
	if err != nil {
		return err
	}
	t.window = window.WindowID
	return t.setWindowState(ctx, browser.WindowStateMinimized)
}

func (t *tab) show(ctx context.Context) error {
	if t.shown {
		return nil
	}
	err := t.setWindowState(ctx, browser.WindowStateNormal)
	t.shown = err == nil
	return err
}

func (t *tab) setWindowState(ctx context.Context, state browser.WindowState) error {
	return command(t.browser.process.Session(), browser.SetWindowBounds, browser.SetWindowBoundsParams{
		WindowID: t.window, Bounds: &browser.Bounds{WindowState: state},
	})(ctx)
}
