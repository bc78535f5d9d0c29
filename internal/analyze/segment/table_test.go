package segment_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func TestTables(t *testing.T) {
	type grid = [][]string
	for name, c := range map[string]struct {
		source string
		want   page.Table
	}{
		"MergedCellsRepeat": {
			"<table><caption>C</caption><tr><th>a<th>b<th>c<tr><td rowspan=2>1<td colspan=2>2<tr><td>3</table>",
			page.Table{Caption: "C", Columns: []string{"a", "b", "c"}, Rows: grid{{"1", "2", "2"}, {"1", "3", ""}}},
		},
		"HeaderRowsJoin": {
			"<table><thead><tr><th rowspan=9>City<th colspan=2>People<tr><th>2010<th>2020<tbody><tr><th>東京<td>1<td>2</table>",
			page.Table{
				Columns:    []string{"City", "People / 2010", "People / 2020"},
				HeaderRows: grid{{"City", "People", "People"}, {"City", "2010", "2020"}},
				Rows:       grid{{"東京", "1", "2"}},
			},
		},
		"RowHeadersAreBody": {
			"<table><tr><th>k<td>v<tr><th>l<td><p>w<p>x<br>y</table>",
			page.Table{Rows: grid{{"k", "v"}, {"l", "w x y"}}},
		},
		"BoldFirstRow": {
			"<table><tr><td><td><b>b</b><tr><td>1<td><img alt=yes></table>",
			page.Table{Columns: []string{"", "b"}, Rows: grid{{"1", "yes"}}},
		},
		"SpanAcrossAll": {
			"<table><tr><th>a<th>b<tr><td colspan=99>note<tr hidden><td>x<td>x</table>",
			page.Table{Columns: []string{"a", "b"}, Rows: grid{{"note", "note"}}},
		},
		"ByRole": {
			"<div role=table><div role=row><i role=columnheader>a</i><i role=columnheader>b</i></div><div role=row><i role=cell>1</i><i role=cell>2</i></div></div>",
			page.Table{Columns: []string{"a", "b"}, Rows: grid{{"1", "2"}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			doc := parse(t, c.source)
			table := doc.Blocks[len(doc.Blocks)-1].Table
			require.NotNil(t, table)
			table.CellSpans, table.ColumnSpans = nil, nil
			require.Equal(t, c.want, *table)
		})
	}
}

func TestLayoutTablesAreNotTables(t *testing.T) {
	requireOutlines(t, map[string][2]string{
		"OneRow":       {"<table><tr><td>a<td>b</table>", "a | b"},
		"Presentation": {"<table role=presentation><tr><th>a<th>b<tr><td>c<td>d</table>", "a | b | c | d"},
		"PageParts":    {"<table><tr><td>a<td><h1>b</h1><tr><td>c<td>d</table>", "a | b | c | d"},
		"AroundData":   {"<table><tr><td>a<td><table><tr><td>1<td>2<tr><td>3<td>4</table><tr><td>b<td>c</table>", "a | 1\t2\n3\t4 | b | c"},
	})
}
