package crawl

import (
	"context"

	"semantic-browser/internal/page"
)

// Service is what a crawl asks of the stored pages.
type Service interface {
	// Changed reports whether a fresh capture differs from a stored snapshot, by the rule of a page's changes.
	Changed(ctx context.Context, sinceID string, snapshot *page.Snapshot, analysis *page.Analysis) (bool, error)
	// Keep stores and indexes a page.
	Keep(ctx context.Context, snapshot *page.Snapshot, analysis *page.Analysis) error
	// Unindex takes pages out of the index. Their snapshots stay.
	Unindex(ctx context.Context, pageIDs []string) error
}
