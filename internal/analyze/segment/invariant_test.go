package segment_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

var fragments = []string{
	"<input type=checkbox checked disabled>", "<span class=line-through>", "<svg aria-label=No></svg>", "<i class=fa-times></i>", "$5", "99",
	"<span class=katex><span class=katex-html>", "<span class=mfrac><span class=vlist-t><span class=vlist><span>", "<mjx-container><mjx-mfrac>",
	"<table class=code><tr><td class=ln>1<td>", "<span class=cents>", "<img src=/a.png>", "<ol type=a><li>",
	"<p>", "</p>", "<div id=a>", "</div>", "<h1>", "</h1>", "<h3 id=b>", "<ul><li>", "<ol start=3><li>", "<li>", "</ul>",
	"<blockquote>", "<dl><dt id=t>", "<dd>", "<pre>", "</pre>", "<code>", "</code>", "<b>", "</b>", "<i>", "<del>", "<br>",
	"<a href=/x>", "<a href=#n>", "</a>", "<sup>", "</sup>", "<sub>", "</sub>", "<button>", "<img alt=pic>", "<figure><figcaption>",
	"<table>", "<table><tr><th>h<th>i<tr><td>", "<caption>", "<thead>", "<tr>", "<td>", "<td colspan=2 rowspan=0>", "<th>", "</table>",
	"<div role=table><div role=row><div role=columnheader>", "<details><summary>", "</summary>", "<span hidden>", "</span>",
	"<span data-sb-pre>", "<span data-sb-collapsed>", "<span data-sb-display=block>", "<math display=block><msup><mi>x</mi><mn>2</mn>", "</math>",
	"<script type=math/tex>y</script>", "<span class=katex>", "<x-y><template shadowrootmode=open><slot>", "</template>",
	" ", "\n", "\r\n", "\t", "&nbsp;", "\u00ad", "\x00", "\xff", "word", "Two words.", "10", "[1]", "¶", "日本語", "😀", "e\u0301", "עברית",
}

func markup() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 60), func(parts []string) string { return strings.Join(parts, "") })
}

// requireExactSpans checks all that holds for every document.
func requireExactSpans(t require.TestingT, doc *segment.Document) {
	require.True(t, utf8.ValidString(doc.Text))
	require.Len(t, doc.Origins, len(doc.Blocks))
	text, end, ids := []rune(doc.Text), 0, map[string]bool{}
	requireBlank := func(span page.Span) {
		require.Empty(t, strings.TrimFunc(span.In(text), func(char rune) bool { return unicode.IsSpace(char) || char == '\ufeff' }), "text outside the blocks")
	}
	for _, block := range doc.Blocks {
		require.GreaterOrEqual(t, block.Span.Start(), end)
		requireBlank(page.Span{end, block.Span.Start()})
		require.Equal(t, block.Text, block.Span.In(text))
		require.NotEmpty(t, strings.TrimSpace(block.Text))
		require.False(t, ids[block.ID], "id %s repeats", block.ID)
		end, ids[block.ID] = block.Span.End(), true
		for _, link := range block.Links {
			require.True(t, block.Span.Contains(link.Span) && link.Span.Len() > 0)
		}
		for _, mark := range block.Marks {
			require.True(t, block.Span.Contains(mark.Span) && mark.Span.Len() > 0)
		}
		require.Equal(t, block.Kind == page.KindTable, block.Table != nil)
		if block.Table != nil {
			requireExactCells(t, block, text)
		}
	}
	requireBlank(page.Span{end, len(text)})
}

func requireExactCells(t require.TestingT, block page.Block, text []rune) {
	table := block.Table
	require.Len(t, table.CellSpans, len(table.Rows))
	require.Len(t, table.ColumnSpans, len(table.Columns))
	for _, span := range table.ColumnSpans {
		require.True(t, block.Span.Contains(span))
	}
	for y, row := range table.Rows {
		require.Len(t, row, max(len(table.Columns), len(table.Rows[0])))
		for x, cell := range row {
			require.True(t, block.Span.Contains(table.CellSpans[y][x]))
			require.Equal(t, cell, table.CellSpans[y][x].In(text))
		}
	}
}

func TestSpansAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := markup().Draw(t, "html")
		doc, err := segment.Parse(t.Context(), source, "https://example.com/")
		require.NoError(t, err)
		requireExactSpans(t, doc)

		other, err := segment.Parse(t.Context(), markup().Draw(t, "before")+source+markup().Draw(t, "after"), "")
		require.NoError(t, err)
		doc.Align(strings.ToUpper(other.Text))
		require.Equal(t, strings.ToUpper(other.Text), doc.Text)
		requireExactSpans(t, doc)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(strings.Join(fragments, ""), "word Two words.\n\n10")
	for i := 0; i+8 < len(fragments); i += 4 {
		f.Add(strings.Join(fragments[i:i+8], "a 1"), "a 1\na")
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		requireExactSpans(t, segment.ParseText(text))
		doc, err := segment.Parse(t.Context(), source, "https://example.com/")
		if err != nil {
			require.Equal(t, page.CodeTooLarge, page.CodeOf(err))
			return
		}
		requireExactSpans(t, doc)
		doc.Align(text)
		requireExactSpans(t, doc)
	})
}
