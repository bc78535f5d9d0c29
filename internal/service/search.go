package service

import (
	"context"

	"semantic-browser/internal/index"
)

// Searcher is the reading half of an index.
type Searcher interface {
	Page(ctx context.Context, collection, id string) (index.PageDoc, error)
	SearchPages(ctx context.Context, query index.Query) (index.Results[index.PageDoc], error)
	SearchSegments(ctx context.Context, query index.Query) (index.Results[index.SegmentDoc], error)
	SearchEntities(ctx context.Context, query index.Query) (index.Results[index.EntityDoc], error)
	SearchTables(ctx context.Context, query index.Query) (index.Results[index.TableDoc], error)
}

// Search returns the service's own index, to be searched.
func (s *Service) Search() Searcher { return s.index }
