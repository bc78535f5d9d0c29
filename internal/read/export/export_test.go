package export_test

import (
	"bytes"
	"encoding/csv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/export"
)

func TestTablesCSV(t *testing.T) {
	analysis := &page.Analysis{Blocks: []page.Block{
		{Table: &page.Table{Columns: []string{"Port", "=Depth"}, Rows: [][]string{{`Oban, "north"`, "-3"}}}},
		{Text: "Between the tables."},
		{Table: &page.Table{Rows: [][]string{{"Menu"}}}, Region: page.RegionBoilerplate},
		{Table: &page.Table{Rows: [][]string{{"a", "b", "c"}}}},
	}}
	assert.Equal(t, "Port,'=Depth\n\"Oban, \"\"north\"\"\",-3\n\na,b,c\n", string(export.TablesCSV(analysis)))
	assert.Empty(t, export.TablesCSV(&page.Analysis{}))
}

func TestTablesCSV_FormulasStayText(t *testing.T) {
	exported := func(cell string) string {
		data := export.TablesCSV(&page.Analysis{Blocks: []page.Block{{Table: &page.Table{Rows: [][]string{{cell}}}}}})
		record, err := csv.NewReader(bytes.NewReader(data)).Read()
		require.NoError(t, err)
		return record[0]
	}
	for _, cell := range []string{"=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1", " =1", "\u200b=1", "＝1", "-1\n=2", "-A1", "-1e1+1"} {
		assert.Equal(t, "'"+cell, exported(cell))
	}
	for _, cell := range []string{"-5", "-1,234.50", "-.5", "+3", "-5%", "-$4", "-4,5 €", "-1e-3", "-", "a=b", "5-3"} {
		assert.Equal(t, cell, exported(cell))
	}
}

func TestSummaryMarkdown(t *testing.T) {
	analysis := &page.Analysis{
		Envelope: page.Envelope{
			Title:  "Tides <b>\n# now",
			Source: page.Source{URI: "https://example.com/tides", FetchedAt: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)},
		},
		Summaries: page.Summaries{TLDR: "1. The tide turns.", KeyPoints: []string{"[Run](javascript:x)"}},
		Blocks: []page.Block{
			{Kind: page.KindHeading, Level: 2, Text: "Ports"},
			{Kind: page.KindHeading, Level: 4, Text: "Oban"},
			{Kind: page.KindHeading, Level: 2, Text: "Menu", Region: page.RegionBoilerplate},
		},
		Semantics: page.Semantics{Entities: []page.Entity{
			{Name: "Mull", Type: page.EntityLocation},
			{Name: "Oban", Type: page.EntityLocation, Mentions: make([]page.Mention, 2)},
		}},
	}
	assert.Equal(t, `# Tides \<b> # now

- Source: [https://example.com/tides](https://example.com/tides)
- Captured: 2026-03-01T09:00:00Z

## TL;DR

1\. The tide turns.

## Key points

- \[Run\](javascript:x)

## Outline

- Ports
  - Oban

## Entities

- Oban (LOC)
- Mull (LOC)
`, string(export.SummaryMarkdown(analysis)))
	assert.Equal(t, "# Untitled page\n", string(export.SummaryMarkdown(&page.Analysis{})))
}
