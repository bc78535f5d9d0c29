package crawl

import (
	"context"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Service is what a crawl asks of the rest of the program.
type Service interface {
	// Render loads a page in the browser, giving way to requests for single pages.
	Render(ctx context.Context, visit page.Visit) (*page.Snapshot, error)
	// Dissect completes a snapshot that was just captured, and returns its classified blocks.
	Dissect(snapshot *page.Snapshot) (*segment.Document, error)
	// Analyze finishes what Dissect began.
	Analyze(snapshot *page.Snapshot, doc *segment.Document, mode page.Mode) (*page.Analysis, error)
	// Keep stores and indexes a page.
	Keep(ctx context.Context, snapshot *page.Snapshot, analysis *page.Analysis) error
	// Unindex takes pages out of the index. Their snapshots stay.
	Unindex(ctx context.Context, pageIDs []string) error
}
