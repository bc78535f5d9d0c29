package indextest

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

func checkDefinitions(t *testing.T, s *shelf) {
	const limit, buffer = "Caps the berths that are let. It starts at 40.", "The usual value is two. The value stays under berth_limit."
	analysis := Page("https://example.com/", "Settings", "berth_limit (number)", limit, "berth_buffer (number)", buffer)
	for i := range analysis.Blocks {
		if block := &analysis.Blocks[i]; i%2 == 0 {
			block.Role = page.RoleTerm
		} else {
			block.Nesting = []page.Container{{Kind: page.ContainerDefinition}}
		}
	}
	s.put(t, analysis)
	hits := s.segments(t, index.Query{Text: "usual value of berth_limit"}).Items
	require.NotEmpty(t, hits)
	assert.Equal(t, limit, hits[0].Text)
	assert.Equal(t, "berth_limit (number)\n\n"+limit, hits[0].Passage.Text)
}

// tablePage has a table of two columns, with the spans of its cells.
func tablePage(address string, rows [][]string) *page.Analysis {
	table, text := &page.Table{Columns: []string{"Route", "Notes"}, Rows: rows}, "Route\tNotes"
	for _, row := range rows {
		var spans []page.Span
		for i, cell := range row {
			text += []string{"\n", "\t"}[i]
			start := utf8.RuneCountInString(text)
			text, spans = text+cell, append(spans, page.Span{start, start + utf8.RuneCountInString(cell)})
		}
		table.CellSpans = append(table.CellSpans, spans)
	}
	analysis := Page(address, "Routes", text)
	analysis.Blocks[0].Kind, analysis.Blocks[0].Table = page.KindTable, table
	return analysis
}

func checkRows(t *testing.T, s *shelf) {
	var rows [][]string
	for i := range 200 {
		rows = append(rows, []string{fmt.Sprint("Löp ", i), "Runs daily"})
	}
	rows[120], rows[180][1] = []string{"Skerry", "Sundays only"}, "Ferry fare waived"
	analysis := tablePage("https://example.com/routes", rows)
	s.put(t, analysis)
	s.embed(t, analysis)
	for text, want := range map[string]string{"skerry": "Skerry\tSundays only", "price of the boat": "Ferry fare waived"} {
		results, err := s.SearchTables(t.Context(), index.Query{Collection: s.name, Text: text, Models: toy})
		require.NoError(t, err)
		require.Len(t, results.Items, 1, text)
		for _, passage := range []*index.Passage{
			results.Items[0].Passage, s.segments(t, index.Query{Text: text, Models: toy}).Items[0].Passage,
		} {
			assert.Contains(t, passage.Text, want)
			assert.LessOrEqual(t, len(passage.Text), index.MaxPassageBytes)
			assert.Equal(t, passage.Text, passage.Span.In([]rune(analysis.Blocks[0].Text)))
		}
		if text == "skerry" {
			assert.Equal(t, want, results.Items[0].Passage.Text)
			assert.Contains(t, results.Items[0].Link, ":~:text=Skerry")
		}
	}
}

func checkURLPrefix(t *testing.T, s *shelf) {
	for _, path := range []string{"/docs/a", "/docs/ab?x=1", "/docs-old/a", "/b%C3%BCcher/1", "/x/docs/a"} {
		s.put(t, Page("https://example.com"+path, path, "Text"))
	}
	s.put(t, Page("https://example.com.test/docs/a", "elsewhere", "Text"))
	for prefix, want := range map[string][]string{
		"https://example.com/docs/":         {"/docs/a", "/docs/ab?x=1"},
		"HTTPS://Example.COM:443/docs":      {"/docs/a", "/docs/ab?x=1", "/docs-old/a"},
		"https://example.com/docs/ab?x=1":   {"/docs/ab?x=1"},
		"https://example.com/docs/ab?x=12":  nil,
		"https://example.com/bücher":        {"/b%C3%BCcher/1"},
		"https://example.com/b%c3%bc":       {"/b%C3%BCcher/1"},
		"https://example.com/Docs":          nil,
		"http://example.com/":               nil,
		"https://example.com.":              {"elsewhere"},
		"https://example.com/` || key:!=`x": nil,
	} {
		for _, text := range []string{"", "text", "where is the text?"} {
			assert.ElementsMatch(t, want, s.titles(t, index.Query{Text: text, URLPrefix: prefix}), "%s %q", prefix, text)
		}
	}
	_, err := s.SearchPages(t.Context(), index.Query{Collection: s.name, URLPrefix: "/docs"})
	assert.ErrorContains(t, err, "start it with the scheme")
}

func checkHoldings(t *testing.T, s *shelf) {
	first, second := Page("https://example.com/1", "One", "A a", "B"), tablePage("https://example.com/2", [][]string{{"a", "b"}})
	first.Envelope.SnapshotID = "snap"
	s.put(t, Page("https://example.com/1", "Old", "A a", "B", "C"), second)
	s.put(t, first)
	for _, kind := range index.Kinds {
		want := map[string]index.Holding{}
		for _, analysis := range []*page.Analysis{first, second} {
			documents := index.DocumentsOf(analysis)
			if holding := documents.Holding(kind); holding.Documents > 0 {
				want[analysis.Envelope.PageID] = holding
			}
		}
		got, err := s.Holdings(t.Context(), s.collection(kind))
		require.NoError(t, err)
		assert.Equal(t, want, got, kind)
	}
}

// checkLanes revisits pages that share repeated words, in both lanes at once.
func checkLanes(t *testing.T, s *shelf) {
	const visits = 6
	s.put(t, Page("https://example.com/kept", "Kept", "Plankton"))
	var writers sync.WaitGroup
	for lane := range index.Lane(index.Lanes) {
		writers.Go(func() {
			for visit := range visits {
				text := strings.Repeat("plankton ", 2) + fmt.Sprint("visit", visit)
				changes := Changes(s.name, Page(fmt.Sprint("https://example.com/", lane), "Lane", text))
				for i := range changes {
					changes[i].Lane = lane
				}
				assert.NoError(t, s.Apply(t.Context(), changes))
			}
		})
	}
	writers.Wait()
	assert.Equal(t, 1+index.Lanes, s.segments(t, index.Query{Text: "plankton"}).Total)
	assert.Equal(t, index.Lanes, s.segments(t, index.Query{Text: fmt.Sprint("visit", visits-1)}).Total)
}

func checkMorphology(t *testing.T, s *shelf) {
	const dutch, arabic, linked = "De parkeervergunning is verlopen.", "ذهبنا بالقطار إلى المدينة", "It runs on Node.js over Wi-Fi."
	analysis := Page("https://example.com/", "Mixed", dutch, arabic, linked)
	analysis.Envelope.Language = "nl"
	s.put(t, analysis)
	for query, want := range map[string]string{"vergunning": dutch, "قطار": arabic, "مدینه": arabic, "nodejs wifi": linked} {
		assert.Equal(t, []string{want}, s.texts(t, index.Query{Text: query}), query)
	}
}
