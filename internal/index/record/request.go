package record

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/words"
	"semantic-browser/internal/page"
)

// maxLabels keeps a filter under Typesense's hundred terms and operators.
const maxLabels = 32

// Finder is a back end's one way of searching.
type Finder func(ctx context.Context, request *Request) (Reply, error)

// Request is a query, checked and understood.
type Request struct {
	// Slug names the collection.
	Slug string
	Kind index.Kind
	// Text matches everything, or has at least one word.
	Text words.Query
	// Digest, if set, keeps to one group.
	Digest string
	// Tags must all be on a hit.
	Tags []Tag
	// A hit's Priority lies between Least and Most, inclusive.
	Least, Most int64
	Facets      []Field
	// Limit is zero if only the counts are wanted.
	Offset, Limit int
}

// Bounded reports whether the request restricts priorities.
func (r *Request) Bounded() bool { return r.Least > math.MinInt64 || r.Most < math.MaxInt64 }

// Reply is one window of records.
type Reply struct {
	Total  int
	Hits   []Hit
	Facets map[Field][]index.FacetCount
	// Corrections are the terms that stood in for misspelt words.
	Corrections []string
}

// Hit is a record that a request found.
type Hit struct {
	Source json.RawMessage
	Score  float64
}

func requestOf(kind index.Kind, query *index.Query) (*Request, error) {
	if query.Limit < 0 || query.Offset < 0 {
		return nil, page.Errorf(page.CodeInvalidRequest, "limit and offset cannot be negative")
	}
	if len(query.Labels) > maxLabels {
		return nil, page.Errorf(page.CodeInvalidRequest, "the search filters by %d labels; the limit is %d", len(query.Labels), maxLabels)
	}
	request := &Request{
		Slug: index.Collection{Kind: kind, Name: query.Collection}.Slug(), Kind: kind,
		Text:  words.Parse(query.Text),
		Least: math.MinInt64, Most: math.MaxInt64,
	}
	if query.Offset < index.MaxHits {
		request.Offset = query.Offset
		request.Limit = min(cmp.Or(query.Limit, index.DefaultLimit), index.MaxLimit, index.MaxHits-query.Offset)
	}
	for _, name := range query.Facets {
		if !slices.Contains(Facets, Field(name)) {
			return nil, page.Errorf(page.CodeInvalidRequest, "facets names %.40q; choose among host, label, lang, kind, entity and type", name)
		}
		if !slices.Contains(request.Facets, Field(name)) {
			request.Facets = append(request.Facets, Field(name))
		}
	}
	request.filter(query)
	return request, nil
}

func (r *Request) filter(query *index.Query) {
	if r.Kind != index.Entities {
		r.filterByOrigin(query)
	}
	if query.Kind != "" && r.Kind == index.Segments {
		r.Tags = append(r.Tags, Tag{FieldKind, string(query.Kind)})
	}
	if query.EntityType != "" && r.Kind == index.Entities {
		r.Tags = append(r.Tags, Tag{FieldType, string(query.EntityType)})
	}
	if query.Entity != "" && (r.Kind == index.Segments || r.Kind == index.Entities) {
		r.Tags = append(r.Tags, mentionTag(query.Entity))
	}
}

func (r *Request) filterByOrigin(query *index.Query) {
	if query.PageID != "" {
		r.Digest = KeyDigest(query.PageID)
	}
	if query.Host != "" {
		r.Tags = append(r.Tags, hostTag(query.Host))
	}
	if query.Lang != "" {
		r.Tags = append(r.Tags, langTag(query.Lang))
	}
	for _, label := range query.Labels {
		r.Tags = append(r.Tags, Tag{FieldLabel, label})
	}
	if !query.After.IsZero() {
		r.Least = query.After.UnixMilli() + 1
	}
	if !query.Before.IsZero() {
		r.Most = query.Before.Add(-time.Nanosecond).UnixMilli()
	}
}

// TopValues returns a facet's commonest values, in a stable order.
func TopValues(counts map[string]int) []index.FacetCount {
	values := make([]index.FacetCount, 0, len(counts))
	for value, count := range counts {
		values = append(values, index.FacetCount{Value: value, Count: count})
	}
	slices.SortFunc(values, func(a, b index.FacetCount) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value))
	})
	return values[:min(len(values), index.MaxFacetValues)]
}
