package index

import (
	"time"

	"semantic-browser/internal/page"
)

// The bounds of a search.
const (
	// DefaultLimit and MaxLimit are the reference API's.
	DefaultLimit = 20
	MaxLimit     = 200
	// MaxHits is how far paging reaches, as a window costs as much as ranking
	// all the hits before it. Later windows are empty.
	MaxHits = 100_000
	// MaxFacetValues is more than a sidebar lists.
	MaxFacetValues = 50
)

// Query is a search. Zero fields do not filter, and a filter that a kind of
// document lacks is ignored.
type Query struct {
	// Collection defaults to the kind's name.
	Collection string
	// Text is what a person typed. Empty, it matches everything.
	Text string

	PageID string
	// Host may carry a port, which must then match too.
	Host string
	// Labels must all be on the page.
	Labels []string
	// Lang "en" also matches "en-US".
	Lang string
	// After and Before are exclusive.
	After, Before time.Time
	Kind          page.Kind
	// Entity is an entity's id or name.
	Entity     string
	EntityType page.EntityType

	// Facets names the fields to count: host, label, lang, kind, entity or type.
	Facets        []string
	Limit, Offset int
}

// Results is one window of hits, in a stable order.
type Results[Doc any] struct {
	Total  int                     `json:"total"`
	Items  []Doc                   `json:"items"`
	Facets map[string][]FacetCount `json:"facets,omitempty"`
}

// FacetCount is how many hits have one value.
type FacetCount struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// Match is what a search adds to a document.
type Match struct {
	Score      float64     `json:"score"`
	Highlights []Highlight `json:"highlights,omitempty"`
}

// Highlight is a matched term, in code points of one of the hit's fields.
type Highlight struct {
	// Field is a JSON path such as "text", "title" or "rows.2.0".
	Field string    `json:"field"`
	Span  page.Span `json:"span"`
}
