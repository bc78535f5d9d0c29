package service

import (
	"context"

	"semantic-browser/internal/index"
)

// IndexedPage returns one page's document, or fails with not_found.
func (s *Service) IndexedPage(ctx context.Context, collection, id string) (index.PageDoc, error) {
	return s.index.Page(ctx, collection, id)
}

// SearchPages finds pages.
func (s *Service) SearchPages(ctx context.Context, query index.Query) (index.Results[index.PageDoc], error) {
	return search(ctx, s, index.Pages, query, s.index.SearchPages)
}

// SearchSegments finds main blocks.
func (s *Service) SearchSegments(ctx context.Context, query index.Query) (index.Results[index.SegmentDoc], error) {
	return search(ctx, s, index.Segments, query, s.index.SearchSegments)
}

// SearchTables finds tables.
func (s *Service) SearchTables(ctx context.Context, query index.Query) (index.Results[index.TableDoc], error) {
	return search(ctx, s, index.Tables, query, s.index.SearchTables)
}

// SearchEntities finds entities, always by their words.
func (s *Service) SearchEntities(ctx context.Context, query index.Query) (index.Results[index.EntityDoc], error) {
	return search(ctx, s, index.Entities, query, s.index.SearchEntities)
}

func search[Doc any](
	ctx context.Context, _ *Service, _ index.Kind, query index.Query,
	find func(context.Context, index.Query) (index.Results[Doc], error),
) (index.Results[Doc], error) {
	return find(ctx, query)
}
