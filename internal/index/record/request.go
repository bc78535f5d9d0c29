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

// Backend is all that a back end must find. A collection that it lacks is empty.
type Backend interface {
	// Find returns a window of the records that pass the request's filters and hold its words.
	Find(ctx context.Context, request *Request) (Reply, error)
	// Nearest returns the records that pass the request's filters and whose vectors are
	// closest to one, up to its limit. Their scores are cosines.
	Nearest(ctx context.Context, request *Request, to index.Vector) ([]Hit, error)
	// Heads lists a collection's groups.
	Heads(ctx context.Context, slug string) ([]Head, error)
}

// Request is a query, checked and understood.
type Request struct {
	// Slug names the collection.
	Slug string
	Kind index.Kind
	// Text matches nothing if it has no words and is not All.
	Text words.Query
	// Digest, if set, keeps to one group.
	Digest string
	// URLPrefix must start a hit's Address.
	URLPrefix string
	// Tags must all be on a hit.
	Tags []Tag
	// A hit's Priority lies between Least and Most, inclusive.
	Least, Most int64
	Facets      []Field
	// Limit is zero if only the counts are wanted.
	Offset, Limit int
	// Also names records that count in the total and the facets whatever
	// their words, if they pass the filters. Text is then not All, and has no phrases.
	Also []Ref
	// Ranked is set if the hits must be in the order of package rank, and not in the back end's own.
	Ranked bool
	// Brief is set if no Source is wanted.
	Brief bool
}

// Bounded reports whether the request restricts priorities.
func (r *Request) Bounded() bool { return r.Least > math.MinInt64 || r.Most < math.MaxInt64 }

// Reply is one window of records.
type Reply struct {
	Total int
	Hits  []Hit
	// Also has those of the request's Also that count, in any order, with their BM25.
	Also []Hit
	// Partial is set if no record holds every word.
	Partial bool
	// Unknown is set if the collection holds none of the words as they were typed.
	Unknown bool
	Facets  map[Field][]index.FacetCount
	// Corrections are the terms that stood in for misspelt words.
	Corrections []string
}

// Hit is a record that a request found.
type Hit struct {
	Ref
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
	if !slices.Contains([]index.Mode{"", index.ModeAuto, index.ModeWords, index.ModeMeaning}, query.Mode) {
		return nil, page.Errorf(page.CodeInvalidRequest, "match is %.40q; choose auto, words or meaning", query.Mode)
	}
	if err := checkURLPrefix(query.URLPrefix); err != nil {
		return nil, err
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

func checkURLPrefix(prefix string) error {
	switch {
	case len(prefix) > maxAddressBytes:
		return page.Errorf(page.CodeInvalidRequest, "urlPrefix is %d bytes; the limit is %d", len(prefix), maxAddressBytes)
	case prefix == "", strings.Contains(prefix, "://"):
		return nil
	default:
		return page.Errorf(page.CodeInvalidRequest, "urlPrefix is %.80q; start it with the scheme, as in https://example.com/docs/", prefix)
	}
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
	if hasMentions := r.Kind == index.Segments || r.Kind == index.Entities; hasMentions && query.Entity != "" {
		r.Tags = append(r.Tags, mentionTag(query.Entity))
	}
}

func (r *Request) filterByOrigin(query *index.Query) {
	if query.PageID != "" {
		r.Digest = KeyDigest(query.PageID)
	}
	if query.URLPrefix != "" {
		r.URLPrefix = addressOf(query.URLPrefix)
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
