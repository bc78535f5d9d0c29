package indextest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

func checkDocuments(t *testing.T, s *shelf) {
	analysis := Page("https://example.com/metals", "Metals <b>", "# Densities", "Metal\tDensity\nOsmium\t22.59", "")
	analysis.Envelope.Labels, analysis.Envelope.SnapshotID = []string{"science"}, "snap"
	analysis.Summaries.Abstract = "Osmium is dense."
	analysis.Blocks[1].Kind = page.KindTable
	analysis.Blocks[1].Table = &page.Table{Caption: "Heavy", Columns: []string{"Metal", "Density"}, Rows: [][]string{{"Osmium", "22.59"}}}
	s.put(t, analysis)
	want := index.DocumentsOf(analysis)

	t.Run("PageComesBackWithoutItsBody", func(t *testing.T) {
		got, err := s.Page(t.Context(), s.name, analysis.Envelope.PageID)
		require.NoError(t, err)
		want.Pages[0].Body, want.Pages[0].Headings = "", ""
		assert.Equal(t, want.Pages[0], got)
	})
	t.Run("PageIsFoundByItsBody", func(t *testing.T) {
		assert.Equal(t, []string{"Metals <b>"}, s.titles(t, index.Query{Text: "22.59"}))
	})
	t.Run("ErrNoSuchPage", func(t *testing.T) {
		for _, id := range []string{"", "unknown", "../x"} {
			_, err := s.Page(t.Context(), s.name, id)
			assert.Equal(t, page.CodeNotFound, page.CodeOf(err))
		}
	})
	t.Run("SegmentsComeBackWhole", func(t *testing.T) {
		got := s.segments(t, index.Query{}).Items
		require.Len(t, got, len(want.Segments))
		assert.Equal(t, &want.Passages[0].Passage, got[1].Passage)
		got[0].Passage, got[1].Passage = nil, nil
		assert.Equal(t, want.Segments, got)
	})
	t.Run("TableIsFoundByCaptionColumnAndCell", func(t *testing.T) {
		for text, field := range map[string]string{"heavy": "caption", "density": "columns.1", "osmium": "rows.0.0"} {
			results, err := s.SearchTables(t.Context(), index.Query{Collection: s.name, Text: text})
			require.NoError(t, err)
			require.Len(t, results.Items, 1)
			got := results.Items[0]
			assert.Equal(t, []index.Highlight{{Field: field, Span: page.Span{0, len(text)}}}, got.Highlights)
			got.Match, got.Link, got.Layout = index.Match{}, want.Tables[0].Link, want.Tables[0].Layout
			assert.Equal(t, want.Tables[0], got)
		}
	})
	t.Run("EndOfALongPageIsFound", func(t *testing.T) {
		s.put(t, Page("https://example.com/long", "Long", strings.Repeat("filler words ", 40_000)+"needle"))
		assert.Equal(t, []string{"Long"}, s.titles(t, index.Query{Text: "needle"}))
	})
}

func checkEntities(t *testing.T, s *shelf) {
	who := index.EntityDoc{ID: "who", Name: "World Health Organization", Type: page.EntityOrganization, Aliases: []string{"WHO"}, PageCount: 2, Mentions: 9}
	bank := index.EntityDoc{ID: "bank", Name: "World Bank", Type: page.EntityOrganization, PageCount: 3, Mentions: 3}
	cup := index.EntityDoc{ID: "cup", Name: "World Cup", Type: page.EntityEvent, PageCount: 2, Mentions: 2}
	require.NoError(t, s.Apply(t.Context(), []index.Change{entityChange(s.name, who), entityChange(s.name, bank), entityChange(s.name, cup)}))
	for name, test := range map[string]struct {
		query index.Query
		want  []index.EntityDoc
	}{
		"MostPagesThenMostMentions": {index.Query{}, []index.EntityDoc{bank, who, cup}},
		"ByName":                    {index.Query{Text: "world hea"}, []index.EntityDoc{who}},
		"ByAlias":                   {index.Query{Text: "WHO"}, []index.EntityDoc{who}},
		"ByType":                    {index.Query{Text: "world", EntityType: page.EntityEvent}, []index.EntityDoc{cup}},
		"ByID":                      {index.Query{Entity: "bank", Host: "ignored.example"}, []index.EntityDoc{bank}},
	} {
		t.Run(name, func(t *testing.T) {
			test.query.Collection = s.name
			results, err := s.SearchEntities(t.Context(), test.query)
			require.NoError(t, err)
			for i := range results.Items {
				results.Items[i].Match = index.Match{}
			}
			assert.Equal(t, test.want, results.Items)
		})
	}
}

func checkRevisits(t *testing.T, s *shelf) {
	const address = "https://example.com/changing"
	old := Page(address, "Old", slices.Repeat([]string{"Walruses bask."}, 300)...)
	old.Envelope.Labels = []string{"draft"}
	s.put(t, old, Page("https://example.com/other", "Other", "Penguins dive."))

	revised := Page(address, "New", "Otters play.")
	revised.Envelope.Source.FetchedAt = noon.AddDate(0, 0, 1)
	for range 2 { // Repeating a change is harmless.
		s.put(t, revised)
		assert.Equal(t, []string{"Otters play.", "Penguins dive."}, s.texts(t, index.Query{}))
		assert.Equal(t, []string{"New", "Other"}, s.titles(t, index.Query{}))
		assert.Empty(t, s.texts(t, index.Query{Text: "walruses"}))
		assert.Empty(t, s.texts(t, index.Query{Labels: []string{"draft"}}))
		assert.Empty(t, s.segments(t, index.Query{Facets: []string{"label"}}).Facets["label"])
	}

	s.put(t, old, Page(address, "Last", "Seals bark."))
	assert.ElementsMatch(t, []string{"Seals bark.", "Penguins dive."}, s.texts(t, index.Query{}), "the later of two changes counts")

	require.NoError(t, s.Apply(t.Context(), []index.Change{
		{Collection: s.collection(index.Pages), Key: page.IDOf(address)},
		{Collection: s.collection(index.Segments), Key: page.IDOf(address)},
		{Collection: s.collection(index.Entities), Key: "never written"},
	}))
	assert.Equal(t, []string{"Penguins dive."}, s.texts(t, index.Query{}))
	assert.Equal(t, []string{"Other"}, s.titles(t, index.Query{}))
}

func checkRemovals(t *testing.T, s *shelf) {
	for i, revised := range [][]string{nil, {"Nothing"}} {
		rare := fmt.Sprint("narwhal", i)
		kept, changing := "https://example.com/kept/"+rare, "https://example.com/changing/"+rare
		s.put(t, Page(kept, "Kept", rare))
		s.put(t, Page(changing, "Changing", rare+" "+rare))
		s.put(t, Page(changing, "Changing", revised...))
		assert.Equal(t, []string{rare}, s.texts(t, index.Query{Text: rare}), "a word stays with its other holders")
		assert.Equal(t, []string{"Kept"}, s.titles(t, index.Query{Text: rare}))
	}
}

func checkCollections(t *testing.T, s *shelf) {
	wanted := []index.Collection{s.collection(index.Pages), s.collection(index.Tables), s.collection(index.Entities)}
	for _, text := range []string{"", "words", "what is in here?"} {
		assert.Empty(t, s.texts(t, index.Query{Text: text, Facets: []string{"host"}}))
	}
	missing, err := s.Missing(t.Context(), wanted)
	require.NoError(t, err)
	assert.Equal(t, wanted, missing)

	s.put(t, Page("https://example.com/", "Here"))
	missing, err = s.Missing(t.Context(), wanted)
	require.NoError(t, err)
	assert.Equal(t, wanted[2:], missing, "a collection that was written to exists even if it is empty")

	var shelves []*shelf
	for _, suffix := range []string{"a", "A", "/../..", " ?#%`\x00日本", strings.Repeat("x", 1000)} {
		shelves = append(shelves, &shelf{s.Index, s.name + suffix})
		shelves[len(shelves)-1].put(t, Page("https://example.com/", s.name+suffix))
	}
	for _, other := range shelves {
		assert.Equal(t, []string{other.name}, other.titles(t, index.Query{}))
	}
	require.NoError(t, s.Ping(t.Context()))
}

func checkRebuild(t *testing.T, s *shelf) {
	s.put(t, Page("https://example.com/old", "Old", "Old text"))
	rebuilt := []index.Collection{s.collection(index.Segments), s.collection(index.Tables)}
	first := Changes(s.name, Page("https://example.com/new", "New", "Draft text", "More"))
	second := Changes(s.name, Page("https://example.com/new", "New", "New text"))

	broken := errors.New("the store is unreadable")
	require.ErrorIs(t, s.Rebuild(t.Context(), rebuilt, func(yield func([]index.Change, error) bool) {
		_ = yield(first, nil) && yield(nil, broken)
	}), broken)
	assert.Equal(t, []string{"Old text"}, s.texts(t, index.Query{}), "a failed rebuild changes nothing")

	require.NoError(t, s.Rebuild(t.Context(), rebuilt, func(yield func([]index.Change, error) bool) {
		if yield(first, nil) && yield(second, nil) {
			assert.Equal(t, []string{"Old text"}, s.texts(t, index.Query{}), "searches see the old copy meanwhile")
		}
	}))
	assert.Equal(t, []string{"New text"}, s.texts(t, index.Query{}))
	assert.Equal(t, []string{"Old"}, s.titles(t, index.Query{}), "other collections stay as they were")
	missing, err := s.Missing(t.Context(), rebuilt)
	require.NoError(t, err)
	assert.Empty(t, missing, "a rebuilt collection exists even if it is empty")

	s.put(t, Page("https://example.com/later", "Later", "Later text"))
	assert.ElementsMatch(t, []string{"New text", "Later text"}, s.texts(t, index.Query{Text: "text"}))
}

// checkConcurrency searches for a page while it is revisited and rebuilt. It is never absent.
func checkConcurrency(t *testing.T, s *shelf) {
	version := func(number int) *page.Analysis {
		return Page("https://example.com/", "Busy", slices.Repeat([]string{fmt.Sprint("Steady ", number)}, 1+number%3)...)
	}
	s.put(t, version(0))
	done := make(chan struct{})
	var readers sync.WaitGroup
	defer readers.Wait()
	defer close(done)
	for range 2 {
		readers.Go(func() {
			for {
				results, err := s.SearchSegments(t.Context(), index.Query{Collection: s.name, Text: "steady"})
				if !assert.NoError(t, err) || !assert.NotEmpty(t, results.Items) {
					return
				}
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
				}
			}
		})
	}
	for number := range 12 {
		s.put(t, version(number))
		if number%5 == 0 {
			require.NoError(t, s.Rebuild(t.Context(), []index.Collection{s.collection(index.Segments)}, Batches(Changes(s.name, version(number)))))
		}
	}
}
