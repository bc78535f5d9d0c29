package markdown_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

func blocksOf(t *testing.T, html string) []page.Block {
	doc, err := segment.Parse(t.Context(), html, "https://example.com/")
	require.NoError(t, err)
	return doc.Blocks
}

// readAll follows Next to the end.
func readAll(t markdowntest.T, blocks []page.Block, options markdown.Options) (parts []string) {
	for {
		part, err := markdown.Read(t.Context(), blocks, options)
		require.NoError(t, err)
		require.Equal(t, part.Truncated, part.Next > options.Offset)
		if parts, options.Offset = append(parts, part.Markdown), part.Next; !part.Truncated {
			return parts
		}
	}
}

func TestRead_KeepsStructure(t *testing.T) {
	for name, test := range map[string]struct{ html, want string }{
		"Empty":    {"", ""},
		"Headings": {"<h1>C#</h1><h3>Ports</h3><p>Two<br>lines", "# C#\n\n### Ports\n\nTwo  \nlines\n"},
		"Inline": {
			`<b>Note:</b> <i>some</i> <s>$5</s> <code>a*b</code> snake_case, a &lt; b &amp; c`,
			"**Note:** *some* ~~$5~~ `a*b` snake_case, a < b & c\n",
		},
		"Links": {
			`<a href="/wiki/Tide_(sea)"><code>Tide</code></a> <a href="javascript:go()">go</a>`,
			"[`Tide`](https://example.com/wiki/Tide_(sea)) go\n",
		},
		"Lists": {
			"<ol start=9><li>Moor<ul><li>bow<li>stern</ul><li><p>Rest<p>Sleep</ol>",
			"9. Moor\n   - bow\n   - stern\n10. Rest\n\n    Sleep\n",
		},
		"Terms":  {"<dl><dt>ebb(<i>tide</i>)<dd>Goes out.</dl>", "**ebb(tide)**\n\nGoes out.\n"},
		"Quotes": {"<blockquote><p>One<p>Two</blockquote><blockquote>Three</blockquote>", "> One\n>\n> Two\n\n> Three\n"},
		"Code": {
			"<ul><li>Run:<pre><code class=language-go>if x {\n\t```\n}</code></pre></ul>",
			"- Run:\n\n  ````go\n  if x {\n  \t```\n  }\n  ````\n",
		},
		"Table": {
			"<table><tr><th><a href=/p>Port</a><th>Depth<tr><td rowspan=2><b>Oban</b><td>1|2<tr><td>-9</table>",
			"| [Port](https://example.com/p) | Depth |\n| --- | --- |\n| **Oban** | 1\\|2 |\n| **Oban** | -9 |\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{test.want}, readAll(t, blocksOf(t, test.html), markdown.Options{}))
		})
	}
}

func TestRead_Options(t *testing.T) {
	blocks := blocksOf(t, `<p>Menu<p>See the <a href="/map">map</a>.`)
	blocks[0].Region = page.RegionBoilerplate
	assert.Equal(t, []string{"<!-- block " + blocks[1].ID + " -->\nSee the map.\n"},
		readAll(t, blocks, markdown.Options{BlockIDs: true, DropLinks: true}))
}

func TestRead_KeepsAHeadlineThatIsNotMain(t *testing.T) {
	blocks := blocksOf(t, "<h1>Storm</h1><p>Ferries stay in port.")
	blocks[0].Region, blocks[0].Role = page.RegionBoilerplate, page.RoleTitle
	for _, query := range []string{"", "ferries"} {
		assert.Equal(t, []string{"# Storm\n\nFerries stay in port.\n"}, readAll(t, blocks, markdown.Options{Query: query}))
	}
}

func TestRender_OneLongAddressCannotFillMemory(t *testing.T) {
	text := strings.Repeat("a\n", 10_000)
	link := page.Link{URL: "https://example.com/" + strings.Repeat("a", 16_000), Span: page.Span{0, len(text)}}
	part, err := markdown.Read(t.Context(), []page.Block{{Text: text, Links: []page.Link{link}}}, markdown.Options{MaxChars: 1 << 30})
	require.NoError(t, err)
	assert.Less(t, len(part.Markdown), 9<<20)
	assert.Greater(t, strings.Count(part.Markdown, "\n"), 8000)
	assert.True(t, part.Truncated)
	assert.True(t, part.Diagnostics.Has("links_dropped"))
}

func TestRead_SaysThatAPassageWasCut(t *testing.T) {
	blocks := []page.Block{{Kind: page.KindParagraph, Text: "Ferries stay in port until the storm has passed."}}
	for maxChars, cut := range map[int]bool{20: true, 100: false} {
		part, err := markdown.Read(t.Context(), blocks, markdown.Options{Query: "ferries", MaxChars: maxChars})
		require.NoError(t, err)
		assert.Equal(t, cut, part.Diagnostics.Has("passage_cut"), maxChars)
	}
}

func TestRead_Cuts(t *testing.T) {
	for name, test := range map[string]struct {
		html string
		want []string
	}{
		"BetweenBlocks":    {"<p>The tide is high.<p>It will soon turn.", []string{"The tide is high.\n\n", "It will soon turn.\n"}},
		"NotBelowAHeading": {"<p>High tide.<h2>Ebb</h2><p>It will soon turn.", []string{"High tide.\n\n", "## Ebb\n\nIt will soon turn.\n"}},
		"AfterASentence":   {"<p>The tide is high. It will soon turn.", []string{"The tide is high. ", "It will soon turn.\n"}},
		"NotBeforeSyntax":  {"<p>The berths are numbered from # 1 up", []string{"The berths are numbered ", "from # 1 up\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, readAll(t, blocksOf(t, test.html), markdown.Options{MaxChars: 30}))
		})
	}
}

func TestRead_PartsFitAndAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.SliceOfN(rapid.Custom(hostileBlock), 0, 5).Draw(t, "blocks")
		options := markdown.Options{MaxChars: rapid.IntRange(1, 200).Draw(t, "max"), Query: rapid.SampledFrom([]string{"", "word 潮"}).Draw(t, "query")}
		parts := readAll(t, blocks, options)
		for _, part := range parts {
			require.LessOrEqual(t, utf8.RuneCountInString(part), options.MaxChars)
		}
		if options.Query == "" {
			require.Equal(t, markdowntest.Render(t, blocks, options).String(), strings.Join(parts, ""))
		}
	})
}

func TestRead_Query(t *testing.T) {
	blocks := blocksOf(t, `<h1>Harbour</h1><p>Welcome to our pages.
		<h2>Ferries</h2><p>Tickets are sold on board. Dogs travel free on deck. Bicycles cost extra.
		<h2>Berths</h2><table><tr><th>Quay<th>Depth<tr><td>North<td>12 m<tr><td>South<td>9 m</table>
		<h2>Beach</h2><p>No dogs in summer.<dl><dt>Red flag<dd>Never swim.<dt>Green flag<dd>All clear.</dl>`)
	for name, test := range map[string]struct {
		options markdown.Options
		want    []string
	}{
		"InPageOrderUnderHeadings": {
			markdown.Options{Query: "dogs"},
			[]string{"# Harbour\n\n## Ferries\n\nTickets are sold on board. Dogs travel free on deck. Bicycles cost extra.\n\n## Beach\n\nNo dogs in summer.\n"},
		},
		"RowUnderItsHeader": {
			markdown.Options{Query: "the south quay's depth", MaxChars: 80},
			[]string{
				"# Harbour\n\n## Berths\n\n| Quay | Depth |\n| --- | --- |\n| South | 9 m |\n",
				"# Harbour\n\n## Berths\n\n| Quay | Depth |\n| --- | --- |\n| North | 12 m |\n",
			},
		},
		"BestSentenceFirst": {
			markdown.Options{Query: "is travelling free?", MaxChars: 55},
			[]string{
				"# Harbour\n\n## Ferries\n\n… Dogs travel free on deck. …\n",
				"# Harbour\n\n## Ferries\n\nTickets are sold on board. …\n",
				"# Harbour\n\n## Ferries\n\n… Bicycles cost extra.\n",
			},
		},
		"DefinitionUnderItsTerm": {markdown.Options{Query: "swimming"}, []string{"# Harbour\n\n## Beach\n\n**Red flag**\n\nNever swim.\n"}},
		"NoRoomForHeadings":      {markdown.Options{Query: "summer", MaxChars: 20}, []string{"No dogs in summer.\n"}},
		"NoAnswer":               {markdown.Options{Query: "what is a volcano"}, []string{""}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, readAll(t, blocks, test.options)) })
	}
}

func TestRead_RefusesBadOptions(t *testing.T) {
	for _, options := range []markdown.Options{
		{MaxChars: -1}, {Offset: -1}, {Offset: 99}, {Offset: 1, Query: "tide"}, {Query: strings.Repeat("a", 2001)},
	} {
		_, err := markdown.Read(t.Context(), blocksOf(t, "High tide."), options)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err), "%+v", options)
	}
}
