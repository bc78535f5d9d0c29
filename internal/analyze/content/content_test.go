package content_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// In these pages, a block is boilerplate exactly if it has the letters "qq".
const (
	menu   = `<ul><li><a href=/>Home qq</a><li><a href=/news>News qq</a><li><a href=/about>About qq</a></ul>`
	banner = `<div class="cookie-banner"><p>We use cookies to improve your visit and to show you offers. By going on you agree to this qq.</p><button>Accept all qq</button></div>`
	footer = `<footer><p>© 2026 Harbour Post. All rights reserved qq.</p><a href=/privacy>Privacy qq</a></footer>`
	share  = `<div class="share-bar"><a href=/f>Share on Facebook qq</a> <a href=/m>Email qq</a></div>`
	more   = `<aside><h2>Related stories qq</h2><ul><li><a href=/a>Ferry fares rise again this spring qq</a><li><a href=/b>The old lighthouse finds a buyer qq</a></ul></aside>`
)

func prose(paragraphs int) string {
	var out strings.Builder
	for i := range paragraphs {
		fmt.Fprintf(&out, `<p>The harbour board met for the %dth time on Tuesday, and agreed to dredge the northern channel
			before the winter storms. Pilots had warned that larger ships could no longer reach the quay at low tide.</p>`, i+4)
	}
	return out.String()
}

// styled gives a page as many classes as a generated one has.
func styled(body string) string {
	sections := strings.Repeat(`<li class="menu-item"><a class="menu-link" href=/s>Section qq</a>`, 30)
	return `<title>Channel to be dredged</title><header class=site-header><nav><ul class=menu>` + sections + `</ul></nav></header>` + body + footer + banner
}

func TestClassify(t *testing.T) {
	const (
		title   = `<h1>Channel to be dredged</h1>`
		lead    = `<p>Work on the channel starts in May, two years later than planned.</p>`
		details = `<h2>Costs</h2><table><tr><th>Year<th>Cost<tr><td>2025<td>4<tr><td>2026<td>7</table><ul><li>Sand<li>Silt</ul><blockquote>At last.</blockquote>`
		entry   = `<dl class="py function"><dt id=f><code>dredge(depth)</code></dt><dd><p>Deepen the <code>Channel</code> to the given depth in metres, and return the volume removed.</p>
			<div class=versionadded><p>New in version 3.2.</p></div><div class=highlight><pre>dredge(3)</pre></div></dd></dl>`
	)
	for name, source := range map[string]string{
		"OneSentence":       "<p>Closed today.",
		"ShortPage":         "<h1>Hours</h1><p>Mon to Fri<p>9 to 5<p><a href=/map>Map</a>",
		"OnlyLinks":         "<h1>Index</h1><ul><li><a href=a>alpha.txt</a><li><a href=b>beta.txt</a></ul>",
		"OnlyLandmarks":     "<footer>Nothing but this footer.</footer>",
		"ShortWithChrome":   banner + "<nav>" + menu + "</nav><h1>Hours</h1><p>Open daily.</p>" + footer,
		"UnmarkedChrome":    "<div>" + menu + "</div>" + title + prose(2) + "<div>© 2026 Harbour Post qq</div>",
		"UnmarkedShareBar":  title + `<div><a href=/x>Share on X qq</a> <a href=/f>Share on Facebook qq</a></div>` + prose(2),
		"SignedQuotation":   title + prose(2) + "<blockquote><p>At last.</p><footer>— Ann Lee</footer></blockquote>" + prose(1) + footer,
		"LeadInHeader":      "<header><nav>" + menu + "</nav>" + lead + "</header>" + title + prose(2) + footer,
		"HandWritten":       banner + "<header>" + menu + "</header><main><article>" + lead + title + prose(9) + details + share + "</article>" + more + "</main>" + footer,
		"HandWrittenNoMain": "<nav>" + menu + "</nav>" + lead + title + prose(9) + details + "<p>Short end." + more + footer,
		"Generated":         styled(`<main><article class=post>` + lead + title + `<div class=entry-content>` + prose(5) + details + prose(4) + "</div>" + share + "</article>" + more + "</main>"),
		"GeneratedButShort": styled("<main><h1>Hours</h1><p>Open daily.</p></main>"),
		"Reference":         styled(`<div role=main><section><h1>Dredging</h1>` + prose(1) + strings.Repeat(entry, 12) + `<aside class=footnote>[1] At low tide.</aside></section></div>`),
		"Chinese":           styled(`<div class=box><h1>航道即将疏浚</h1>` + strings.Repeat("<p>港务局周二开会，同意在冬季风暴来临之前疏浚北航道。领航员此前警告说，大型船舶在低潮时已经无法靠泊码头，货运因此受到影响。</p>", 14) + "</div>" + more),
		"AboutCookies":      styled(`<main><article class="recipe cookie-recipe"><h1>Oat cookies</h1>` + prose(9) + "</article></main>"),
		"MarkedByConverter": `<html data-sb-document="application/pdf"><p data-sb-boilerplate>Page 1 qq</p><p>© 2026 Harbour Post` + prose(2),
		"NotHTML":           `<html data-sb-document="text/markdown"><nav><a href=/>Home</a></nav>` + prose(2),
	} {
		t.Run(name, func(t *testing.T) {
			for _, block := range classify(t, source).Blocks {
				assert.Equal(t, !strings.Contains(block.Text, "qq"), block.IsMain(), block.Text)
			}
		})
	}
}

func TestHeadlineTitlesTheTextWithoutBeingPartOfIt(t *testing.T) {
	story := styled(`<article><header class=article-header><h1 class=headline>Channel to be dredged</h1><div class=byline>By Ann Lee</div>` + share +
		`</header><div class=article-body>` + prose(12) + "</div></article>")
	for name, c := range map[string]struct {
		head   string
		region page.Region
	}{
		"DeclaredArticle": {`<meta property=og:type content=article><meta property=article:published_time content=2026-01-05>`, page.RegionBoilerplate},
		"OtherPage":       {"", page.RegionMain},
	} {
		t.Run(name, func(t *testing.T) {
			blocks := classify(t, c.head+story).Blocks
			at := slices.IndexFunc(blocks, func(block page.Block) bool { return block.Role == page.RoleTitle })
			require.Equal(t, c.region, blocks[at].Region)
			require.True(t, blocks[at+5].IsMain())
			require.Equal(t, []string{"Channel to be dredged"}, blocks[at+5].Path)
		})
	}
}

func TestPathsSkipBoilerplate(t *testing.T) {
	doc := classify(t, "<h1>Title</h1><p>First.</p><nav><h2>Menu</h2>"+menu+"</nav><p>Second.")
	require.Equal(t, []string{"Title"}, doc.Blocks[len(doc.Blocks)-1].Path)
}

func TestSomethingIsAlwaysMain(t *testing.T) {
	parts := []string{menu, banner, footer, share, more, prose(3), styled(""), "<nav>", "<main>", "<h1>", "<div>", "</div>", "<br><br>", "<b>", "x", "—", "<pre>", "<table><td>"}
	rapid.Check(t, func(t *rapid.T) {
		doc, err := segment.Parse(t.Context(), strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 12).Draw(t, "parts"), "")+"<p>y", "")
		require.NoError(t, err)
		if rapid.Bool().Draw(t, "aligned") {
			doc.Align("Added first.\n\n" + doc.Text + "\n\nAdded last.")
		}
		require.NoError(t, content.Classify(t.Context(), doc))
		regions := map[page.Region]bool{}
		for _, block := range doc.Blocks {
			regions[block.Region] = true
		}
		require.True(t, regions[page.RegionMain])
		require.False(t, regions[""])
	})
}

func TestStopsWhenCancelled(t *testing.T) {
	doc, err := segment.Parse(t.Context(), prose(3), "")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, content.Classify(ctx, doc), context.Canceled)
}

func classify(t *testing.T, source string) *segment.Document {
	t.Helper()
	doc, err := segment.Parse(t.Context(), source, "https://example.com/")
	require.NoError(t, err)
	require.NoError(t, content.Classify(t.Context(), doc))
	return doc
}
