package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

func TestRead_Pictures(t *testing.T) {
	blocks := blocksOf(t, `<p>Before<img src="data:image/png;base64,AA" alt=Inlined><img src="javascript:a()" alt=Code>
		<img src=/t.gif width=1 height=1><img src=/logo.svg alt=Acme></p>
		<figure><img src="data:," data-src="/a (1).png" alt="Up [5%]"><figcaption>Fig. 1</figcaption></figure>
		<ul><li>In <img srcset="/s.png 1x, /l.png 2x"> a sentence</ul>`)
	for want, options := range map[string]markdown.Options{
		"Before\n\n![Up \\[5%\\]](https://example.com/a%20(1).png)\n\nFig. 1\n\n- In a sentence\n\n  ![](https://example.com/l.png)\n": {},

		"Before\n\n![Up \\[5%\\]]\n\nFig. 1\n\n- In a sentence\n": {DropLinks: true},
		"Before\n\nFig. 1\n\n- In a sentence\n":                   {DropImages: true},
	} {
		assert.Equal(t, []string{want}, readAll(t, blocks, options))
	}
}

func TestRead_ListsThePartsLinks(t *testing.T) {
	blocks := blocksOf(t, `<p><a href=/menu>Menu</a><p><a href=/a>The <b>first</b><br>one</a>, <a href=/a>again</a>
		<table><tr><th>Port<th>Map<tr><td><a href=/oban>Oban</a><td><a href="javascript:b()">show</a></table>`)
	blocks[0].Region = page.RegionBoilerplate
	options := markdown.Options{ListLinks: true, DropLinks: true, MaxChars: 50}
	for _, want := range []markdown.ListedLink{
		{URL: "https://example.com/a", Text: "The first one"},
		{URL: "https://example.com/oban", Text: "Oban"},
	} {
		part, err := markdown.Read(t.Context(), blocks, options)
		require.NoError(t, err)
		assert.Equal(t, []markdown.ListedLink{want}, part.Links)
		assert.Equal(t, markdown.LeftOut{Blocks: 1, Chars: 4}, part.LeftOut)
		options.Offset = part.Next
	}
}

func TestRead_PartsOfRealBlocksAddUp(t *testing.T) {
	fragments := []string{
		"<p>Some <b>words</b>.", "<h2>Title</h2>", "<ul><li>", "<ol type=a><li>", "<li>item", "</ul>", "</ol>", "<blockquote>",
		"<img src=/a.png alt=A>", "<img src=/b.png>", "<pre>x\n y</pre>", "<table><tr><th>a<th>b<tr><td>1<td>2<tr><td>3<td>4</table>",
	}
	rapid.Check(t, func(rt *rapid.T) {
		blocks := blocksOf(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 12).Draw(rt, "html"), ""))
		for i := range blocks {
			if rapid.IntRange(0, 4).Draw(rt, "region") == 0 {
				blocks[i].Region = page.RegionBoilerplate
			}
		}
		options := markdown.Options{MaxChars: rapid.IntRange(1, 60).Draw(rt, "max"), DropLinks: rapid.Bool().Draw(rt, "drop")}
		require.Equal(rt, markdowntest.Render(t, blocks, options).String(), strings.Join(readAll(rt, blocks, options), ""))
	})
}

func TestRead_LongBlocksLoseNothing(t *testing.T) {
	for name, c := range map[string]struct{ open, unit string }{
		"Prose":    {"<p>", "é tide "},
		"Lines":    {"<ul><li>", "a line<br>"},
		"Unspaced": {"<p>", "潮汐表"},
		"Code":     {"<pre>", "\tif 潮 {\n"},
	} {
		t.Run(name, func(t *testing.T) {
			blocks := blocksOf(t, c.open+strings.Repeat(c.unit, 6000))
			whole := strings.Join(readAll(t, blocks, markdown.Options{MaxChars: 7000}), "")
			require.Equal(t, markdowntest.Render(t, blocks, markdown.Options{}).String(), whole)
			require.Equal(t, expected(blocks), shown(t, whole))
		})
	}
}

// BenchmarkReadAllParts sets paging through 2 MB beside segmenting it, which is part of any first reading.
func BenchmarkReadAllParts(b *testing.B) {
	for _, shape := range []struct{ name, open, unit string }{
		{"Paragraphs", "", `<p>The <b>ferry</b> sails at 9:30, and returns by <a href="/%d">noon</a>, if the weather allows it.`},
		{"OneTable", "<table><tr><th>Port<th>Depth", "<tr><td>Oban<td>%d"},
		{"OneParagraph", "<p>", "The ferry sails %d times a year. "},
	} {
		source := []byte(shape.open)
		for i := 0; len(source) < 2<<20; i++ {
			source = fmt.Appendf(source, shape.unit, i)
		}
		doc, err := segment.Parse(b.Context(), string(source), "https://example.com/")
		require.NoError(b, err)
		b.Run(shape.name+"/Segment", func(b *testing.B) {
			for b.Loop() {
				_, _ = segment.Parse(b.Context(), string(source), "https://example.com/")
			}
		})
		b.Run(shape.name+"/Parts", func(b *testing.B) {
			for b.Loop() {
				readAll(b, doc.Blocks, markdown.Options{})
			}
		})
	}
}
