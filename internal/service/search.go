package service

import (
	"context"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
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

// search lends the index the models, and says what keeps its hits from being the best.
func search[Doc any](
	ctx context.Context, s *Service, kind index.Kind, query index.Query,
	find func(context.Context, index.Query) (index.Results[Doc], error),
) (index.Results[Doc], error) {
	// Asked afterwards, it would miss what the index took in meanwhile.
	backlog := s.indexBacklog(ctx, index.Collection{Kind: kind, Name: query.Collection})
	models := &searchModels{Service: s}
	query.Models = models
	results, err := find(ctx, query)
	results.Diagnostics = append(page.Diagnostics{}, slices.Concat(backlog, models.diagnostics)...)
	return results, err
}
