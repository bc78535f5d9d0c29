// Package indextest is the conformance suite that every search back end passes.
package indextest

import (
	"fmt"
	"iter"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// Run checks a back end. It keeps to collections with names of its own, so the
// index may hold others, but it replaces the vectors.
func Run(t *testing.T, backend index.Index) {
	t.Helper()
	vectors := index.Collection{Kind: index.Vectors, Dimensions: dimensions}
	require.NoError(t, backend.Rebuild(t.Context(), []index.Collection{vectors}, Batches()))
	for name, check := range map[string]func(*testing.T, *shelf){
		"Words":        checkWords,
		"Ranking":      checkRanking,
		"Highlights":   checkHighlights,
		"OddQueries":   checkOddQueries,
		"Filters":      checkFilters,
		"OddFilters":   checkOddFilters,
		"Facets":       checkFacets,
		"Paging":       checkPaging,
		"Documents":    checkDocuments,
		"Entities":     checkEntities,
		"Revisits":     checkRevisits,
		"Removals":     checkRemovals,
		"Model":        checkAgainstModel,
		"Collections":  checkCollections,
		"Rebuild":      checkRebuild,
		"Concurrency":  checkConcurrency,
		"Lanes":        checkLanes,
		"Holdings":     checkHoldings,
		"URLPrefix":    checkURLPrefix,
		"Morphology":   checkMorphology,
		"Definitions":  checkDefinitions,
		"Rows":         checkRows,
		"Meaning":      checkMeaning,
		"StaleVectors": checkStaleVectors,
		"FusedPaging":  checkFusedPaging,
	} {
		t.Run(name, func(t *testing.T) {
			check(t, &shelf{backend, fmt.Sprintf("%s-%d", strings.ToLower(name), time.Now().UnixNano())})
		})
	}
}

var noon = time.Date(2024, time.March, 1, 12, 0, 0, 0, time.UTC)

// Page returns the analysis of a page with a block for each text. A text that
// starts with "# " is a heading.
func Page(address, title string, texts ...string) *page.Analysis {
	analysis := &page.Analysis{Envelope: page.Envelope{
		PageID: page.IDOf(address), Title: title, Language: "en", ContentType: "text/html", Status: 200,
		Source: page.Source{URI: address, FetchedAt: noon},
	}}
	var path []string
	offset := 0
	for i, text := range texts {
		block := page.Block{ID: fmt.Sprint("b", i), Kind: page.KindParagraph, Text: text, Path: path}
		if heading, isHeading := strings.CutPrefix(text, "# "); isHeading {
			block.Kind, block.Text, block.Path, path = page.KindHeading, heading, nil, []string{heading}
		}
		block.Span = page.Span{offset, offset + utf8.RuneCountInString(block.Text)}
		offset = block.Span.End() + len("\n\n")
		analysis.Blocks = append(analysis.Blocks, block)
	}
	return analysis
}

// Changes returns what puts the pages in the four collections of one name.
func Changes(name string, analyses ...*page.Analysis) []index.Change {
	var changes []index.Change
	for _, analysis := range analyses {
		documents := index.DocumentsOf(analysis)
		for _, kind := range []index.Kind{index.Pages, index.Segments, index.Tables} {
			changes = append(changes, index.Change{
				Collection: index.Collection{Kind: kind, Name: name}, Key: index.PageIDOf(analysis), Documents: documents,
			})
		}
		for _, entity := range documents.Entities {
			changes = append(changes, entityChange(name, entity))
		}
	}
	return changes
}

func entityChange(name string, entity index.EntityDoc) index.Change {
	return index.Change{
		Collection: index.Collection{Kind: index.Entities, Name: name},
		Key:        entity.ID, Documents: index.Documents{Entities: []index.EntityDoc{entity}},
	}
}

// Batches yields each batch without an error.
func Batches(batches ...[]index.Change) iter.Seq2[[]index.Change, error] {
	return func(yield func([]index.Change, error) bool) {
		for _, batch := range batches {
			if !yield(batch, nil) {
				return
			}
		}
	}
}

// shelf is the collections of one name.
type shelf struct {
	index.Index
	name string
}

func (s *shelf) collection(kind index.Kind) index.Collection {
	return index.Collection{Kind: kind, Name: s.name}
}

func (s *shelf) put(t *testing.T, analyses ...*page.Analysis) {
	t.Helper()
	require.NoError(t, s.Apply(t.Context(), Changes(s.name, analyses...)))
}

func (s *shelf) segments(t *testing.T, query index.Query) index.Results[index.SegmentDoc] {
	t.Helper()
	query.Collection = s.name
	results, err := s.SearchSegments(t.Context(), query)
	require.NoError(t, err)
	return results
}

// texts returns the text of each segment found.
func (s *shelf) texts(t *testing.T, query index.Query) []string {
	t.Helper()
	var texts []string
	for _, segment := range s.segments(t, query).Items {
		texts = append(texts, segment.Text)
	}
	return texts
}

// titles returns the title of each page found.
func (s *shelf) titles(t *testing.T, query index.Query) []string {
	t.Helper()
	query.Collection = s.name
	results, err := s.SearchPages(t.Context(), query)
	require.NoError(t, err)
	var titles []string
	for _, found := range results.Items {
		titles = append(titles, found.Title)
	}
	return titles
}
