package browse

import (
	"context"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

// Tab is a page that stays open. It takes one call at a time, but Close and Done at any moment.
type Tab struct {
	*chromium.Tab
	loader         *Loader
	hasCredentials bool
}

// Open makes a visit in a tab that stays open. With action_failed it returns the tab as well.
func (l *Loader) Open(ctx context.Context, visit page.Visit) (*Tab, error) {
	leave, err := l.admit(ctx, visit, page.RenderAlways)
	if err != nil {
		return nil, err
	}
	defer leave()
	visit.OCRLanguages = l.config.OCRLanguages
	opened, err := l.config.Browser.Open(ctx, visit)
	if opened == nil {
		return nil, err
	}
	return &Tab{Tab: opened, loader: l, hasCredentials: visit.HasCredentials()}, err
}

// Look returns the page as it stands, with its blocks.
func (t *Tab) Look(ctx context.Context) (page.View, Page, error) {
	view, err := t.View(ctx)
	if err != nil {
		return view, Page{}, err
	}
	seen, err := t.loader.Complete(ctx, view.Snapshot)
	return view, seen, err
}

// Capture returns a complete snapshot of the page as it stands.
func (t *Tab) Capture(ctx context.Context) (*page.Snapshot, error) {
	snapshot, err := t.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	noteCredentials(snapshot, t.hasCredentials)
	_, err = t.loader.Complete(ctx, snapshot)
	return snapshot, err
}
