package record

import (
	"context"
	"encoding/json"
	"fmt"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/words"
	"semantic-browser/internal/page"
)

// maxHighlights is more than a list of hits can show for one.
const maxHighlights = 100

// Page implements index.Index.
func (find Finder) Page(ctx context.Context, collection, id string) (index.PageDoc, error) {
	if id != "" {
		results, err := find.SearchPages(ctx, index.Query{Collection: collection, PageID: id, Limit: 1})
		if err != nil {
			return index.PageDoc{}, err
		}
		if len(results.Items) > 0 {
			return results.Items[0], nil
		}
	}
	return index.PageDoc{}, page.Errorf(page.CodeNotFound, "no indexed page has the id %.80q; browse it with an index option first", id)
}

// SearchPages implements index.Index.
func (find Finder) SearchPages(ctx context.Context, query index.Query) (index.Results[index.PageDoc], error) {
	return search(ctx, find, index.Pages, &query, func(doc *index.PageDoc, match *marker) {
		match.mark("title", doc.Title)
		match.mark("summary", doc.Summary)
		doc.Match = match.Match
	})
}

// SearchSegments implements index.Index.
func (find Finder) SearchSegments(ctx context.Context, query index.Query) (index.Results[index.SegmentDoc], error) {
	return search(ctx, find, index.Segments, &query, func(doc *index.SegmentDoc, match *marker) {
		match.mark("text", doc.Text)
		doc.Match = match.Match
	})
}

// SearchEntities implements index.Index.
func (find Finder) SearchEntities(ctx context.Context, query index.Query) (index.Results[index.EntityDoc], error) {
	return search(ctx, find, index.Entities, &query, func(doc *index.EntityDoc, match *marker) {
		match.mark("name", doc.Name)
		match.markEach("aliases", doc.Aliases)
		doc.Match = match.Match
	})
}

// SearchTables implements index.Index.
func (find Finder) SearchTables(ctx context.Context, query index.Query) (index.Results[index.TableDoc], error) {
	return search(ctx, find, index.Tables, &query, func(doc *index.TableDoc, match *marker) {
		match.mark("caption", doc.Caption)
		match.markEach("columns", doc.Columns)
		for i, row := range doc.Rows {
			match.markEach(fmt.Sprint("rows.", i), row)
		}
		doc.Match = match.Match
	})
}

func search[Doc any](
	ctx context.Context, find Finder, kind index.Kind, query *index.Query, annotate func(*Doc, *marker),
) (index.Results[Doc], error) {
	request, err := requestOf(kind, query)
	if err != nil {
		return index.Results[Doc]{}, err
	}
	reply, err := find.answer(ctx, request)
	if err != nil {
		return index.Results[Doc]{}, err
	}

	results := index.Results[Doc]{Total: reply.Total, Items: make([]Doc, len(reply.Hits))}
	highlighter := words.NewHighlighter(&request.Text, reply.Corrections)
	for i, hit := range reply.Hits {
		if err := json.Unmarshal(hit.Source, &results.Items[i]); err != nil {
			return index.Results[Doc]{}, fmt.Errorf("index: decode a hit in %s: %w", request.Slug, err)
		}
		annotate(&results.Items[i], &marker{index.Match{Score: hit.Score}, highlighter})
	}
	if len(request.Facets) > 0 {
		results.Facets = map[string][]index.FacetCount{}
	}
	for _, field := range request.Facets {
		results.Facets[string(field)] = append([]index.FacetCount{}, reply.Facets[field]...)
	}
	return results, nil
}

// answer finds a request's hits. If pasted prose finds none, it drops the request's phrases.
func (find Finder) answer(ctx context.Context, request *Request) (Reply, error) {
	if !request.Text.All && len(request.Text.Words) == 0 {
		return Reply{}, nil
	}
	reply, err := find(ctx, request)
	if err != nil || reply.Total > 0 || !request.Text.Pasted {
		return reply, err
	}
	request.Text.Phrases = nil
	return find(ctx, request)
}

// marker gathers the highlights of one hit.
type marker struct {
	index.Match
	highlighter *words.Highlighter
}

func (m *marker) find(text string) []page.Span {
	return m.highlighter.Find(text, maxHighlights-len(m.Highlights))
}

func (m *marker) mark(field, text string) {
	for _, span := range m.find(text) {
		m.Highlights = append(m.Highlights, index.Highlight{Field: field, Span: span})
	}
}

func (m *marker) markEach(field string, texts []string) {
	for i, text := range texts {
		for _, span := range m.find(text) {
			m.Highlights = append(m.Highlights, index.Highlight{Field: fmt.Sprint(field, ".", i), Span: span})
		}
	}
}
