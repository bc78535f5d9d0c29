package record

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/words"
	"semantic-browser/internal/page"
)

// Searcher is the reading half of index.Index, over any back end.
type Searcher struct {
	backend Backend
}

// NewSearcher returns the Searcher of a back end.
func NewSearcher(backend Backend) Searcher { return Searcher{backend} }

// Holdings implements index.Index.
func (s Searcher) Holdings(ctx context.Context, collection index.Collection) (map[string]index.Holding, error) {
	heads, err := s.backend.Heads(ctx, collection.Slug())
	holdings := make(map[string]index.Holding, len(heads))
	for _, head := range heads {
		holdings[head.Key] = index.Holding{SnapshotID: head.SnapshotID, Version: head.Version, Documents: head.Records}
	}
	return holdings, err
}

// Page implements index.Index.
func (s Searcher) Page(ctx context.Context, collection, id string) (index.PageDoc, error) {
	if id != "" {
		results, err := s.SearchPages(ctx, index.Query{Collection: collection, PageID: id, Limit: 1})
		if err != nil {
			return index.PageDoc{}, err
		}
		for _, doc := range results.Items {
			doc.Passage, doc.Link = nil, "" // They belong to a hit.
			return doc, nil
		}
	}
	return index.PageDoc{}, page.Errorf(page.CodeNotFound, "no indexed page has the id %.80q; browse it with an index option first", id)
}

// SearchPages implements index.Index.
func (s Searcher) SearchPages(ctx context.Context, query index.Query) (index.Results[index.PageDoc], error) {
	return results(ctx, s.backend, index.Pages, &query, (*search).pages)
}

// SearchSegments implements index.Index.
func (s Searcher) SearchSegments(ctx context.Context, query index.Query) (index.Results[index.SegmentDoc], error) {
	return results(ctx, s.backend, index.Segments, &query, (*search).segments)
}

// SearchEntities implements index.Index.
func (s Searcher) SearchEntities(ctx context.Context, query index.Query) (index.Results[index.EntityDoc], error) {
	return results(ctx, s.backend, index.Entities, &query, (*search).entities)
}

// SearchTables implements index.Index.
func (s Searcher) SearchTables(ctx context.Context, query index.Query) (index.Results[index.TableDoc], error) {
	return results(ctx, s.backend, index.Tables, &query, (*search).tables)
}

// search is one query on its way through a back end.
type search struct {
	backend Backend
	query   *index.Query
	request *Request
	weights *rank.Weights
	// highlighter is set once the back end has mended the words.
	highlighter *words.Highlighter
}

// answer is a window of hits, and the counts of all.
type answer struct {
	Reply
	window []*candidate
}

func results[Doc any](
	ctx context.Context, backend Backend, kind index.Kind, query *index.Query,
	show func(*search, context.Context, []*candidate) ([]Doc, error),
) (none index.Results[Doc], _ error) {
	request, err := requestOf(kind, query)
	if err != nil {
		return none, err
	}
	s := &search{backend: backend, query: query, request: request, weights: cmp.Or(query.Weights, &rank.Fitted)}
	found, err := s.answer(ctx)
	if err != nil {
		return none, err
	}
	s.highlighter = words.NewHighlighter(&request.Text, found.Corrections)
	results := index.Results[Doc]{Total: found.Total}
	if results.Items, err = show(s, ctx, found.window); err != nil {
		return none, err
	}
	if len(request.Facets) > 0 {
		results.Facets = map[string][]index.FacetCount{}
	}
	for _, field := range request.Facets {
		results.Facets[string(field)] = append([]index.FacetCount{}, found.Facets[field]...)
	}
	return results, nil
}

// answer ranks a need by fusion, and keywords as the back end does.
func (s *search) answer(ctx context.Context) (answer, error) {
	text := &s.request.Text
	if !text.All && len(text.Words) == 0 {
		return answer{}, nil
	}
	fusible := !text.All && s.request.Kind != index.Entities
	if wanted := text.Need || s.query.Mode == index.ModeMeaning; wanted && fusible {
		return s.fuse(ctx)
	}
	reply, err := s.backend.Find(ctx, s.request)
	switch {
	case err != nil:
		return answer{}, err
	case text.Pasted && reply.Total == 0: // Its quotes were mere punctuation.
		text.Unquote()
		return s.answer(ctx)
	case fusible && text.Terse && reply.Partial:
		return s.fuse(ctx)
	}
	found := answer{Reply: reply}
	for _, hit := range reply.Hits {
		found.window = append(found.window, &candidate{Hit: hit})
	}
	return found, nil
}

// fetch returns the sources of those of the records that a collection still holds.
func (s *search) fetch(ctx context.Context, slug string, refs []Ref) (map[Ref]json.RawMessage, error) {
	if len(refs) == 0 {
		return map[Ref]json.RawMessage{}, nil
	}
	reply, err := s.backend.Find(ctx, &Request{Slug: slug, Also: refs, Ranked: true, Least: math.MinInt64, Most: math.MaxInt64})
	sources := make(map[Ref]json.RawMessage, len(reply.Also))
	for _, hit := range reply.Also {
		sources[hit.Ref] = hit.Source
	}
	return sources, err
}

func decode[Source any](encoded json.RawMessage) (*Source, error) {
	var source Source
	if err := json.Unmarshal(encoded, &source); err != nil {
		return nil, fmt.Errorf("index: decode a hit: %w", err)
	}
	return &source, nil
}
