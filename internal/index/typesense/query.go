//nolint:bodyclose // Every response goes to bodyOf, which closes it.
package typesense

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/typesense/typesense-go/v3/typesense/api"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/index/words"
)

const (
	// maxSearches is Typesense's default limit for one request.
	maxSearches = 50
	// maxPerPage is its limit for the hits of one search.
	maxPerPage = 250
	// completions is how many words a prefix may stand for. Each costs a search.
	completions = 16
)

// search is one search of a multi_search. Unlike typesense-go's type it has
// max_candidates, and it always overrides the server's loose defaults.
type search struct {
	Collection string `json:"collection"`
	Q          string `json:"q"`
	QueryBy    string `json:"query_by"`
	Weights    string `json:"query_by_weights"`
	FilterBy   string `json:"filter_by,omitempty"`
	SortBy     string `json:"sort_by,omitempty"`
	Hidden     string `json:"hidden_hits,omitempty"`
	Vector     string `json:"vector_query,omitempty"`

	Prefix        bool   `json:"prefix"`
	MaxCandidates int    `json:"max_candidates"`
	Typos         int    `json:"num_typos"`
	DropBelow     int    `json:"drop_tokens_threshold"`
	SplitAndJoin  string `json:"split_join_tokens"`

	FacetBy        string `json:"facet_by,omitempty"`
	MaxFacetValues int    `json:"max_facet_values,omitempty"`
	FacetStrategy  string `json:"facet_strategy,omitempty"`
	Include        string `json:"include_fields"`
	Highlight      string `json:"highlight_fields"`
	Page           int    `json:"page"`
	PerPage        int    `json:"per_page"`
}

// newSearch counts the documents of a collection that hold all the terms.
func newSearch(slug string, terms ...string) search {
	return search{
		Collection: slug, Q: strings.Join(terms, " "),
		QueryBy: "title,headings,text", Weights: "4,3,2",
		SortBy: "_text_match:desc,priority:desc,order:asc", Hidden: strings.Join(guardIDs[:], ","),
		MaxCandidates: completions, SplitAndJoin: "off",
		Include: "id", Highlight: "none", Page: 1,
	}
}

// withForms looks among the unstemmed words too.
func (s search) withForms() search {
	s.QueryBy, s.Weights = s.QueryBy+",forms", s.Weights+",1"
	return s
}

func (s search) withPrefix() search {
	s.Prefix = true
	return s.withForms()
}

func (s search) withFacets(fields []record.Field) search {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = facetPrefix + string(field)
	}
	// Asking for more than we keep lets us, not the server, settle ties at the cut.
	s.FacetBy, s.MaxFacetValues = strings.Join(names, ","), 5*index.MaxFacetValues
	// Left to choose, release 27 and later count only the collection's commonest values in a broad search.
	s.FacetStrategy = "exhaustive"
	return s
}

// searchFor finds the documents that pass the request's filters, and hold its phrases and the words.
func searchFor(request *record.Request, wanted ...words.Word) search {
	var terms []string
	for _, phrase := range request.Text.Phrases {
		terms = append(terms, `"`+strings.Join(phrase, " ")+`"`)
	}
	unfinished := slices.IndexFunc(wanted, isUnfinished)
	for i, word := range wanted {
		if i != unfinished {
			terms = append(terms, word.Term)
		}
	}
	found := newSearch(request.Slug, terms...)
	if unfinished >= 0 {
		found = newSearch(request.Slug, append(terms, wanted[unfinished].Term)...).withPrefix()
	}
	if request.Text.All {
		found.Q, found.SortBy = "*", "priority:desc,order:asc"
	}
	found.FilterBy = filterOf(request)
	return found
}

// isUnfinished reports a word to send as a prefix. Typesense cannot look for a
// stem or else a prefix, and the stem "run" of "running" would find "runtime".
func isUnfinished(word words.Word) bool { return word.Prefix && word.Term == word.Form }

// filterOf holds nothing but field names, digests and numbers.
func filterOf(request *record.Request) string {
	var conditions []string
	if request.Digest != "" {
		conditions = append(conditions, "key:"+request.Digest)
	}
	for _, tag := range request.Tags {
		conditions = append(conditions, "tags:"+tagDigest(tag))
	}
	if request.URLPrefix != "" {
		least, most := addressRange(request.URLPrefix)
		conditions = append(conditions, fmt.Sprintf("address:[%d..%d]", least, most))
	}
	if request.Bounded() {
		conditions = append(conditions, fmt.Sprintf("priority:[%d..%d]", request.Least, request.Most))
	}
	return strings.Join(conditions, " && ")
}

// result answers one search. A collection that does not exist gives the zero result.
type result struct {
	Code  int    `json:"code"`
	Error string `json:"error"`

	Found int `json:"found"`
	// Documents is the size of the collection.
	Documents int   `json:"out_of"`
	Hits      []hit `json:"hits"`
	Facets    []struct {
		Field  string             `json:"field_name"`
		Counts []index.FacetCount `json:"counts"`
	} `json:"facet_counts"`
}

type hit struct {
	Document   document `json:"document"`
	TextMatch  uint64   `json:"text_match"`
	Distance   float64  `json:"vector_distance"`
	Highlights []struct {
		Field  string   `json:"field"`
		Tokens []string `json:"matched_tokens"`
	} `json:"highlights"`
}

func (r *result) facets() map[record.Field][]index.FacetCount {
	facets := map[record.Field][]index.FacetCount{}
	for _, facet := range r.Facets {
		counts := map[string]int{}
		for _, count := range facet.Counts {
			counts[valueOfFacet(count.Value)] += count.Count
		}
		facets[record.Field(strings.TrimPrefix(facet.Field, facetPrefix))] = record.TopValues(counts)
	}
	return facets
}

// run posts the searches, which frees them from the limit on a query string.
func (x *Index) run(ctx context.Context, searches ...search) ([]result, error) {
	var results []result
	for chunk := range slices.Chunk(searches, maxSearches) {
		chunk = slices.Clone(chunk)
		for i := range chunk {
			chunk[i].Collection = x.prefix + chunk[i].Collection
		}
		body, err := json.Marshal(map[string][]search{"searches": chunk})
		if err != nil {
			return nil, err
		}
		reply, err := decode[struct{ Results []result }](
			x.api.MultiSearchWithBody(ctx, &api.MultiSearchParams{}, "application/json", bytes.NewReader(body)))
		if err != nil {
			return nil, err
		}
		results = append(results, reply.Results...)
	}
	if len(results) != len(searches) {
		return nil, garbled(fmt.Errorf("%d results for %d searches", len(results), len(searches)))
	}
	for i, result := range results {
		// A guard that arrives during a search is not hidden from it.
		results[i].Hits = slices.DeleteFunc(result.Hits, func(found hit) bool {
			return slices.Contains(guardIDs[:], found.Document.ID)
		})
		// An unknown field is a 404 as well.
		if absent := result.Code == http.StatusNotFound && !strings.Contains(result.Error, "field"); result.Error != "" && !absent {
			return nil, refused(result.Code, result.Error)
		}
	}
	return results, nil
}
