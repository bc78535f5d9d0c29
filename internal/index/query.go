package index

import (
	"context"
	"time"

	"semantic-browser/internal/index/rank"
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
	// Mode defaults to ModeAuto.
	Mode Mode
	// Models may be nil. The search then goes by words.
	Models Models
	// Weights are for evaluation. Nil means rank.Fitted.
	Weights *rank.Weights

	PageID string
	// URLPrefix starts with http:// or https://.
	URLPrefix string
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

// Mode says what a query's text is matched by.
type Mode string

// The modes.
const (
	// ModeAuto matches keywords by their words, and a need by its meaning as well.
	ModeAuto    Mode = "auto"
	ModeWords   Mode = "words"
	ModeMeaning Mode = "meaning"
)

// Models are what a search asks about meaning, if it comes to need them. Where
// one cannot answer it returns nil, and the search goes on without it.
type Models interface {
	// Embed returns the vector of a query.
	Embed(ctx context.Context, query string) *Probe
	// Rerank returns, for each passage, the log-odds that it answers the query.
	Rerank(ctx context.Context, query string, passages []string) []float32
}

// Results is one window of hits, in a stable order.
type Results[Doc any] struct {
	Total  int                     `json:"total"`
	Items  []Doc                   `json:"items"`
	Facets map[string][]FacetCount `json:"facets,omitempty"`
	// Diagnostics say why the hits may be fewer or worse than they could be.
	Diagnostics page.Diagnostics `json:"diagnostics,omitzero"`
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
	// Passage is the text around the match. An entity has none.
	Passage *Passage `json:"passage,omitempty"`
}

// Highlight is a matched term, in code points of one of the hit's fields.
type Highlight struct {
	// Field is a JSON path such as "text", "title" or "rows.2.0".
	Field string    `json:"field"`
	Span  page.Span `json:"span"`
}
