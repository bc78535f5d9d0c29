package segment_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func TestAlign(t *testing.T) {
	for name, c := range map[string]struct{ source, text, want string }{
		"OtherSpaceAndCase":  {"<h1>Straße</h1><p>One  two</p>", "\n STRAßE\r\nOne\u00a0two ", "STRAßE | One\u00a0two"},
		"OneLine":            {"<h1>見出し</h1><p>本文です。</p>", "見出し本文です。", "見出し | 本文です。"},
		"InsertedCharacters": {`<p>10<sup>3</sup> m<sup><a href="#n">1</a></sup><p>next`, "103 m1\n\nnext", "103 m1 | next"},
		"Bullets":            {"<ol><li>First step<li>Second step</ol>", "1. First step\n2. Second step", "1. First step | 2. Second step"},
		"BlockMissing":       {"<p>Intro<details>The answer is not shown here.</details><p>The next part.", "Intro\nThe next part.", "Intro | The next part."},
		"TextExtra":          {"<h1>Title</h1><p>The body text.", "Title\nThe line that a script added later.\nThe body text.\n\nEnd", "Title | The line that a script added later. | The body text. | End"},
		"Repeats":            {"<p>Yes<p>No<p>Yes", "Yes\nNo\nYes", "Yes | No | Yes"},
		"Unrelated":          {"<p>Quite another page.", "One.\n\nTwo.", "One. | Two."},
		"EmptyHTML":          {"<div></div>", "Only text.", "Only text."},
	} {
		t.Run(name, func(t *testing.T) {
			doc := parse(t, c.source)
			doc.Align(c.text)
			requireExactSpans(t, doc)
			require.Equal(t, c.text, doc.Text)
			require.Equal(t, c.want, outline(doc))
		})
	}
}

func TestAlignKeepsStructure(t *testing.T) {
	doc := parse(t, `<p>Left out<h2>Sizes</h2><p>See <a href=/x>this list</a>.<table><tr><th>Name<th>Size<tr><td>Moon<td>3,474 km</table>`)
	doc.Align("😀😀😀😀\n\nSIZES\nSee this list.\nName Size\nMoon 3,474\u00a0km")
	requireExactSpans(t, doc)
	require.Equal(t, []page.Kind{page.KindParagraph, page.KindHeading, page.KindParagraph, page.KindTable}, each(doc, func(b page.Block) page.Kind { return b.Kind }))
	require.Equal(t, "this list", doc.Blocks[2].Links[0].Span.In([]rune(doc.Text)))
	require.Equal(t, [][]string{{"Moon", "3,474\u00a0km"}}, doc.Blocks[3].Table.Rows)
	require.Equal(t, []string{"SIZES"}, doc.Blocks[3].Path)
	require.True(t, doc.Diagnostics.Has("blocks_not_in_text"))
}

func TestAlignRepetitiveText(t *testing.T) {
	doc := parse(t, strings.Repeat("<h2>Area</h2><p>It covers 10<sup>3</sup> square metres.", 200))
	doc.Align(strings.Repeat("Area\nIt covers 103 square metres.\n", 200))
	require.Equal(t, strings.Repeat("Area | It covers 103 square metres. | ", 200), outline(doc)+" | ")
}
