package service

import (
	"context"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// Bulk offers Browse's steps one by one to crawls.
type Bulk struct{ *Service }

// Bulk returns the steps.
func (s *Service) Bulk() Bulk { return Bulk{s} }

// Render loads a page in the browser, giving way to requests for single pages.
func (b Bulk) Render(ctx context.Context, visit page.Visit) (*page.Snapshot, error) {
	return b.loader.Capture(limit.WithPriority(ctx, limit.Background), visit, page.RenderAlways)
}

// Dissect completes a snapshot that was just captured, and returns its classified blocks.
func (b Bulk) Dissect(snapshot *page.Snapshot) (*segment.Document, error) {
	ctx := limit.WithPriority(context.Background(), limit.Background)
	loaded, err := b.loader.Complete(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	return loaded.Document, content.ClassifyContext(ctx, loaded.Document)
}

// Analyze finishes what Dissect began.
func (b Bulk) Analyze(snapshot *page.Snapshot, doc *segment.Document, mode page.Mode) (*page.Analysis, error) {
	return b.analyzer.Analyze(limit.WithPriority(context.Background(), limit.Background), snapshot, doc, mode)
}
