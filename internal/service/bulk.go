package service

import (
	"context"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// Bulk offers Browse's steps one by one to crawls, which skip the later ones
// for a page that has not changed.
type Bulk struct{ service *Service }

// Bulk returns the steps.
func (s *Service) Bulk() Bulk { return Bulk{s} }

// Render loads a page in the browser, giving way to requests for single pages.
func (b Bulk) Render(ctx context.Context, visit page.Visit) (*page.Snapshot, error) {
	return b.service.browser.CaptureBackground(ctx, visit)
}

// Dissect completes a snapshot that was just captured, and returns its classified blocks.
func (b Bulk) Dissect(snapshot *page.Snapshot) (*segment.Document, error) {
	doc, err := b.service.complete(snapshot)
	if err == nil {
		content.Classify(doc)
	}
	return doc, err
}

// Analyze finishes what Dissect began.
func (b Bulk) Analyze(snapshot *page.Snapshot, doc *segment.Document, mode page.Mode) (*page.Analysis, error) {
	defer b.service.timed("analyze")()
	return analyze.Document(snapshot, doc, mode), nil
}

// Keep stores a page and indexes it in the default collections. If the index is
// down it catches up later.
func (b Bulk) Keep(ctx context.Context, snapshot *page.Snapshot, analysis *page.Analysis) error {
	target, err := b.service.target(ctx, &IndexOptions{})
	if err != nil {
		return err
	}
	_, err = b.service.saveAndIndex(ctx, store.Record{Snapshot: snapshot, Analysis: analysis}, analysis, target)
	return err
}

// Unindex takes pages out of the index. Their snapshots stay.
func (b Bulk) Unindex(ctx context.Context, pageIDs []string) error {
	for _, id := range pageIDs {
		if err := b.service.store.Unindex(ctx, id); err != nil {
			return err
		}
	}
	b.service.CatchUp(ctx)
	return nil
}
