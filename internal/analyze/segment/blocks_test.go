package segment_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

func TestKindsAndRoles(t *testing.T) {
	doc := parse(t, `<h2>h</h2><div role=heading aria-level=3>h</div><ul><li>i</ul><blockquote><p>q</blockquote>
		<dl><dt>t<dd>d</dl><figure><img><figcaption>c</figcaption></figure><math display=block><mi>x</mi></math>
		<ol class=footnotes><li>n <a href="#r">↩</a></ol>`)
	require.Equal(t, []string{
		"heading 2 ", "heading 3 ", "paragraph 0 listItem", "paragraph 0 quote", "paragraph 0 term",
		"paragraph 0 definition", "caption 0 figure", "paragraph 0 formula", "paragraph 0 footnote",
	}, each(doc, func(b page.Block) string { return fmt.Sprintf("%s %d %s", b.Kind, b.Level, b.Role) }))
}

func TestCodeLanguage(t *testing.T) {
	doc := parse(t, `<pre><code class="hljs language-Go">a</code></pre>
		<div class="highlight-python3 notranslate"><div class=highlight><pre>a</pre></div></div>
		<pre class="brush: js;">a</pre><pre data-lang="c++">a</pre><pre class="language-x&#96;y">a</pre>`)
	require.Equal(t, []string{"go", "python3", "js", "c++", ""}, each(doc, func(b page.Block) string { return b.Language }))
}

func TestNesting(t *testing.T) {
	doc := parse(t, `<ol start=4><li><p>a<ul><li>b</ul><p>c<li value=9><blockquote>d</blockquote></ol><ol reversed><li>e<li>f</ol>`)
	number := func(n int, continued bool) page.Container {
		return page.Container{Kind: page.ContainerNumber, Number: n, Continued: continued}
	}
	require.Equal(t, [][]page.Container{
		{number(4, false)},
		{number(4, true), {Kind: page.ContainerBullet}},
		{number(4, true)},
		{number(9, false), {Kind: page.ContainerQuote}},
		{number(2, false)},
		{number(1, false)},
	}, each(doc, func(b page.Block) []page.Container { return b.Nesting }))
}

func TestMarks(t *testing.T) {
	doc := parse(t, `<p>😀 <b> bold <i>both</i></b> 10<sup>3</sup> x<sup><a href="#n">1</a></sup>`)
	var marks []string
	for _, mark := range doc.Blocks[0].Marks {
		marks = append(marks, string(mark.Kind)+" "+mark.Span.In([]rune(doc.Text)))
	}
	require.Equal(t, []string{"strong bold both", "emphasis both", "superscript ^3", "inserted ^", "footnote [1]", "inserted [", "inserted ]"}, marks)
}

func TestSections(t *testing.T) {
	doc := parse(t, `<p>lead<h1 id=a>A</h1><section id=b><h3>B</h3><p id=p>x<p>y</section><h2>C<a href="#c">¶</a></h2>
		<dl><dt id=f>f()<dd><p>z</dl><div data-sb-page=7>w</div>`)
	require.Equal(t, []string{" #", " #a", "A #b", "A>B #p", "A>B #b", "A #c", "A>C #f", "A>C #f", "A>C #c"},
		each(doc, func(b page.Block) string { return strings.Join(b.Path, ">") + " #" + b.Anchor }))
	require.Equal(t, 7, doc.Blocks[8].Page)

	doc.Blocks[2].Region = page.RegionBoilerplate
	doc.TraceSections()
	require.Equal(t, []string{"A"}, doc.Blocks[4].Path)
}

func TestIDsSurviveEdits(t *testing.T) {
	ids := func(source string) []string { return each(parse(t, source), func(b page.Block) string { return b.ID }) }
	before, after := ids("<h1>T</h1><p>same<p>old<p>same"), ids("<p>new<h1>U</h1><div><p>same<p>edited<p>same")
	require.Equal(t, []string{before[1], before[3]}, []string{after[2], after[4]})
	require.NotContains(t, after, before[2])
}

func TestLinks(t *testing.T) {
	doc := parse(t, `<a href="../a b?x=1"><h2>one</h2>two</a><p><a href="/r">r</a> <a href="#f">f</a> <a href="javascript:x()">j</a>
		<a href="mailto:a@example.com">m</a> <a href="//u:p@other.example/100%">o</a>
		<a href="FTP://mirror.example/a.gz">p</a> <a href="ftp:///a">h</a> <a href="file:///etc/hosts">l</a></p><ul hidden><a href=/menu>x</a></ul>
		<div data-sb-frame="https://frame.example/d/"><a href=e>e</a></div>`)
	var links []string
	for _, block := range doc.Blocks {
		for _, link := range block.Links {
			links = append(links, link.Span.In([]rune(doc.Text))+" "+link.URL)
		}
	}
	require.Equal(t, []string{
		"one https://example.com/a%20b?x=1", "two https://example.com/a%20b?x=1", "r https://example.com/r", "f " + baseURL + "#f",
		"m mailto:a@example.com", "o https://other.example/100%25", "p ftp://mirror.example/a.gz", "e https://frame.example/d/e",
	}, links)
	require.Equal(t, []string{
		"https://example.com/a%20b?x=1", "https://example.com/r", baseURL + "#f", "https://other.example/100%25",
		"https://example.com/menu", "https://frame.example/d/e",
	}, doc.Links)
}

func TestHead(t *testing.T) {
	doc := parse(t, `<html lang=fr><title> A  title </title><base href="/v2/"><link rel=canonical href=c><meta NAME=Description content=d>
		<meta property=og:type content=article><meta name=csrf-token content=s3><script type="application/ld+json">{}</script>
		<svg><title>icon</title></svg><iframe src=/x></iframe>`)
	require.Equal(t, map[string]string{
		"lang": "fr", "title": "A title", "canonical": "https://example.com/v2/c", "description": "d", "og:type": "article",
	}, doc.Meta)
	require.Equal(t, []string{"{}"}, doc.JSONLD)
	require.True(t, doc.Diagnostics.Has("frames_skipped"))
}

func TestEmbeddedContentIsReportedAsSkipped(t *testing.T) {
	for markup, want := range map[string]bool{
		`<iframe srcdoc="<p>Fares"></iframe>`:                      true,
		`<object data=fares.html></object>`:                        true,
		`<object><p>Fares</p></object>`:                            true,
		`<embed src=fares.svg type="image/svg+xml">`:               true,
		`<iframe></iframe><object> </object><embed>`:               false,
		`<object hidden data=fares.html></object>`:                 false,
		`<embed src=a type=audio/ogg><embed src=b type=IMAGE/png>`: false,
	} {
		doc := parse(t, "<p>Times</p>"+markup)
		require.Equal(t, "Times", doc.Text, markup)
		require.Equal(t, want, doc.Diagnostics.Has("frames_skipped"), markup)
	}
}

func TestLimits(t *testing.T) {
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	for name, c := range map[string][2]string{
		"ErrTooDeep":            {strings.Repeat("<div>", 100_000), "512 deep"},
		"ErrTooLong":            {strings.Repeat("a", page.MaxBytes+1), "bytes"},
		"ErrReopenedFormatting": {"<p>" + unclosed.String() + strings.Repeat("<p>a", 20_000), "elements"},
		"ErrTooManyBlocks":      {strings.Repeat("a<hr>", segment.MaxBlocks+1), "blocks"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := segment.Parse(t.Context(), c[0], baseURL)
			require.Equal(t, page.CodeTooLarge, page.CodeOf(err))
			require.ErrorContains(t, err, c[1])
		})
	}
	t.Run("DeepestAllowed", func(t *testing.T) {
		require.Equal(t, "a", parse(t, strings.Repeat("<div>", segment.MaxDepth-2)+"a").Text)
	})
}

func TestResultStaysInProportion(t *testing.T) {
	long, many := strings.Repeat("x", 10_000), strings.Repeat("<p>a", 2000)
	for name, source := range map[string]string{
		"Heading":    "<h1 id=" + long + ">" + long[:400] + "</h1>" + many,
		"Link":       "<a href=" + long + ">" + many,
		"Base":       "<base href=/" + long + "/>" + strings.Repeat("<a href=a>a</a>", 2000),
		"Nesting":    strings.Repeat("<blockquote>", 500) + many,
		"Spans":      "<table><tr><th>h<tr><td>a<td colspan=1000 rowspan=0>" + long[:3000] + strings.Repeat("<tr><td>a", 2000),
		"RaggedRows": "<table><tr>" + strings.Repeat("<th>a", 2000) + strings.Repeat("<tr><td>a", 2000),
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := segment.Parse(t.Context(), source, baseURL)
			require.NoError(t, err)
			encoded, err := json.Marshal(doc.Blocks)
			require.NoError(t, err)
			require.Less(t, len(encoded), 6<<20)
		})
	}
}
