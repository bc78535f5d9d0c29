package crawl

import (
	"context"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// Service is what a crawl asks of the stored pages. service.Service describes each method.
type Service interface {
	Keep(ctx context.Context, crawled service.Crawled, in service.IndexOptions) error
	Unindex(ctx context.Context, pageIDs []string, in service.IndexOptions) error
	IndexedSnapshot(ctx context.Context, pageID string, in service.IndexOptions) (string, error)
	IndexedLabels(ctx context.Context, pageID string, in service.IndexOptions) ([]string, error)
	Relabel(ctx context.Context, pageID string, in service.IndexOptions, edit func(labels []string) []string) error

	Changed(ctx context.Context, sinceID string, snapshot *page.Snapshot, analysis *page.Analysis) (bool, error)
	Changes(ctx context.Context, pageID, from, to string) (service.Changes, error)
	StoredSnapshot(ctx context.Context, id string) (*page.Snapshot, error)
	Markdown(ctx context.Context, snapshotID string) (string, error)
}
