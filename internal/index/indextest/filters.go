package indextest

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// putGazette indexes three pages, each a day newer than the last, that differ in every field.
func putGazette(t *testing.T, s *shelf) {
	t.Helper()
	first := Page("https://a-b.example/1", "First", "# Harbour news", "Ada Lovelace visits the harbour.")
	first.Envelope.Labels, first.Envelope.Language = []string{"news", "C++"}, "en-US"
	first.Semantics.Entities = []page.Entity{
		{ID: "ada", Name: "Ada Lovelace", Type: page.EntityPerson, Mentions: []page.Mention{{Block: "b1"}, {Block: "b1"}}},
	}
	second := Page("https://ab.example:8443/2", "Second", "The harbour is closed.")
	second.Envelope.Labels, second.Envelope.Source.FetchedAt = []string{"news", "c", "news"}, noon.AddDate(0, 0, 1)
	third := Page("https://bücher.example/3", "Third", "Der Hafen ist offen.")
	third.Envelope.Language, third.Envelope.Source.FetchedAt = "de", noon.AddDate(0, 0, 2)
	s.put(t, first, second, third)
}

func checkFilters(t *testing.T, s *shelf) {
	putGazette(t, s)
	for name, test := range map[string]struct {
		query index.Query
		want  []string
	}{
		"NewestFirst":              {index.Query{}, []string{"Third", "Second", "First"}},
		"Host":                     {index.Query{Host: "AB.example"}, []string{"Second"}},
		"HostAndPort":              {index.Query{Host: "ab.example:8443"}, []string{"Second"}},
		"HostAndAnotherPort":       {index.Query{Host: "ab.example:8444"}, nil},
		"HostInUnicode":            {index.Query{Host: "bücher.example"}, []string{"Third"}},
		"PartOfAHost":              {index.Query{Host: "example"}, nil},
		"Label":                    {index.Query{Labels: []string{"C++"}}, []string{"First"}},
		"AllLabels":                {index.Query{Labels: []string{"news", "c"}}, []string{"Second"}},
		"LangWithAnyRegion":        {index.Query{Lang: "en"}, []string{"Second", "First"}},
		"LangWithItsRegion":        {index.Query{Lang: "en-US"}, []string{"First"}},
		"AfterIsExclusive":         {index.Query{After: noon}, []string{"Third", "Second"}},
		"BeforeIsExclusive":        {index.Query{Before: noon.AddDate(0, 0, 1)}, []string{"First"}},
		"BeforeANanosecondOn":      {index.Query{Before: noon.Add(time.Nanosecond)}, []string{"First"}},
		"AfterLongAgo":             {index.Query{After: noon.AddDate(-500, 0, 0), Lang: "de"}, []string{"Third"}},
		"EmptyPeriod":              {index.Query{After: noon.AddDate(1, 0, 0), Before: noon}, nil},
		"PeriodAndWords":           {index.Query{Text: "harbour", After: noon}, []string{"Second"}},
		"PageID":                   {index.Query{PageID: page.IDOf("https://a-b.example/1")}, []string{"First"}},
		"FilterAndQuestion":        {index.Query{Text: "why is the harbour empty?", Host: "a-b.example"}, []string{"First"}},
		"PhraseOutsideTheFilter":   {index.Query{Text: `"harbour is closed"`, Host: "a-b.example"}, nil},
		"PhraseAndAnEmptyFilter":   {index.Query{Text: `"harbour is closed"`, Host: "nowhere.example"}, nil},
		"QuestionAndAnEmptyFilter": {index.Query{Text: "why is the harbour empty?", Host: "nowhere.example"}, nil},
		"FiltersThatPagesLack":     {index.Query{Kind: page.KindCode, EntityType: page.EntityEvent, Lang: "de"}, []string{"Third"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, s.titles(t, test.query)) })
	}
	t.Run("Kind", func(t *testing.T) {
		assert.Equal(t, []string{"Harbour news"}, s.texts(t, index.Query{Text: "harbour", Kind: page.KindHeading}))
	})
	t.Run("EntityByIDOrName", func(t *testing.T) {
		for _, entity := range []string{"ada", "Ada Lovelace", "ada  lovelace"} {
			assert.Equal(t, []string{"Ada Lovelace visits the harbour."}, s.texts(t, index.Query{Entity: entity}))
		}
		assert.Empty(t, s.texts(t, index.Query{Entity: "Lovelace"}))
	})
}

var oddValues = []string{
	"a", "a b", "a-b", "ab", "a*", "*", "`", "a` || key:!=`x", `a\`, `"a"`, "[a,b]", "a && b", "(", "!=a", "a=b", "a\x00b",
	"…", "😀", "a\nb/", strings.Repeat("long ", 40) + "1", strings.Repeat("long ", 40) + "2",
}

func checkOddFilters(t *testing.T, s *shelf) {
	var analyses []*page.Analysis
	var counts []index.FacetCount
	for i, value := range oddValues {
		analysis := Page(fmt.Sprint("https://example.com/", i), "Odd", fmt.Sprint("Text ", i))
		analysis.Envelope.PageID, analysis.Envelope.Labels = value, []string{value}
		analysis.Semantics.Entities = []page.Entity{{ID: fmt.Sprint("id", i), Name: value, Mentions: []page.Mention{{Block: "b0"}}}}
		analyses, counts = append(analyses, analysis), append(counts, index.FacetCount{Value: value, Count: 1})
	}
	s.put(t, analyses...)
	for i, value := range oddValues {
		for _, query := range []index.Query{{Labels: []string{value}}, {Entity: value}, {PageID: value}} {
			assert.Equal(t, []string{fmt.Sprint("Text ", i)}, s.texts(t, query), "%+v", query)
		}
		for _, query := range []index.Query{{Host: value}, {Lang: value}, {Kind: page.Kind(value)}, {Labels: []string{value + "x"}}} {
			assert.Empty(t, s.texts(t, query), "%+v", query)
		}
	}
	assert.ElementsMatch(t, counts, s.segments(t, index.Query{Facets: []string{"label"}}).Facets["label"])

	require.NoError(t, s.Apply(t.Context(), []index.Change{{Collection: s.collection(index.Segments), Key: "a` || key:!=`x"}}))
	assert.Equal(t, len(oddValues)-1, s.segments(t, index.Query{}).Total, "a removal takes one page")
}

func checkFacets(t *testing.T, s *shelf) {
	putGazette(t, s)
	all := []string{"host", "label", "lang", "kind", "entity", "type"}
	want := map[string][]index.FacetCount{
		"host":   {{Value: "a-b.example", Count: 2}, {Value: "ab.example", Count: 1}},
		"label":  {{Value: "news", Count: 3}, {Value: "C++", Count: 2}, {Value: "c", Count: 1}},
		"lang":   {{Value: "en-US", Count: 2}, {Value: "en", Count: 1}},
		"kind":   {{Value: "paragraph", Count: 2}, {Value: "heading", Count: 1}},
		"entity": {{Value: "Ada Lovelace", Count: 1}},
		"type":   {},
	}
	t.Run("CountAllHitsNotTheWindow", func(t *testing.T) {
		assert.Equal(t, want, s.segments(t, index.Query{Text: "harbour", Facets: all, Limit: 1}).Facets)
	})
	t.Run("CountTheHitsOfAQuestion", func(t *testing.T) {
		assert.Equal(t, want, s.segments(t, index.Query{Text: "where is the harbour?", Facets: all}).Facets)
	})
	t.Run("EmptyWithoutHits", func(t *testing.T) {
		assert.Equal(t, map[string][]index.FacetCount{"host": {}}, s.segments(t, index.Query{Text: "xylophone", Facets: all[:1]}).Facets)
	})
	t.Run("ErrUnknownField", func(t *testing.T) {
		_, err := s.SearchSegments(t.Context(), index.Query{Collection: s.name, Facets: []string{"text"}})
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
	})
}

func checkPaging(t *testing.T, s *shelf) {
	const pages, perPage = 3, 110
	var inOrder []string
	for number := range pages {
		var texts []string
		for i := range perPage {
			texts = append(texts, fmt.Sprintf("Item %d%03d of the list%s", number, i, strings.Repeat(" again", i%3)))
		}
		s.put(t, Page(fmt.Sprint("https://example.com/", number), "List", texts...))
		inOrder = texts
	}
	for _, text := range []string{"", "item", "item list", "which item is on the list?"} {
		t.Run("WindowsTile/"+text, func(t *testing.T) {
			total := s.segments(t, index.Query{Text: text}).Total
			whole := append(s.texts(t, index.Query{Text: text, Limit: 200}), s.texts(t, index.Query{Text: text, Limit: 200, Offset: 200})...)
			require.Len(t, whole, total)
			require.GreaterOrEqual(t, total, index.DefaultLimit)
			tiled, distinct := s.texts(t, index.Query{Text: text, Limit: 5}), map[string]bool{}
			for offset := len(tiled); offset < total; offset += 37 {
				tiled = append(tiled, s.texts(t, index.Query{Text: text, Limit: 37, Offset: offset})...)
			}
			for _, hit := range tiled {
				distinct[hit] = true
			}
			assert.Equal(t, whole, tiled)
			assert.Len(t, distinct, total)
		})
	}
	t.Run("OnePageInReadingOrder", func(t *testing.T) {
		assert.Equal(t, inOrder, s.texts(t, index.Query{PageID: page.IDOf(fmt.Sprint("https://example.com/", pages-1)), Limit: 200}))
	})
	t.Run("LimitsHaveADefaultAndACap", func(t *testing.T) {
		assert.Len(t, s.texts(t, index.Query{}), index.DefaultLimit)
		assert.Len(t, s.texts(t, index.Query{Limit: math.MaxInt}), index.MaxLimit)
	})
	t.Run("PastTheEndKeepsTheTotal", func(t *testing.T) {
		for _, offset := range []int{pages * perPage, index.MaxHits - 1, index.MaxHits, math.MaxInt} {
			want := index.Results[index.SegmentDoc]{Total: pages * perPage, Items: []index.SegmentDoc{}}
			assert.Equal(t, want, s.segments(t, index.Query{Text: "item", Offset: offset}))
		}
	})
}
