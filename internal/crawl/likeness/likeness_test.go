package likeness_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl/likeness"
	"semantic-browser/internal/page"
)

var (
	address = &url.URL{Scheme: "http", Host: "a.test", Path: "/docs/a"}
	article = []page.Block{{Span: page.Span{0, 1000}}}
)

// traitsOf returns the traits of a page whose /app.js is empty, and may load others.
func traitsOf(body string) []string { return traitsWith("", false, address, body) }

func traitsWith(script string, complete bool, at *url.URL, body string) []string {
	markup := likeness.Scan(`<script src="/app.js"></script><h1>Title</h1>`+body, at, article)
	return markup.Traits([]*likeness.Script{likeness.ReadScript("http://a.test/app.js", []byte(script))}, complete)
}

// trusting returns a model that has seen enough pages like the body agree.
func trusting(body string) *likeness.Model {
	var model likeness.Model
	for range 3 {
		model.Agree(traitsOf(body))
	}
	return &model
}

func TestAPageDiffersInKind(t *testing.T) {
	const usual = `<script>track("a", 1)</script><div class="clear"></div><p><span id="intro"></span>Words.</p>`
	model := trusting(usual)
	for body, trusted := range map[string]bool{
		`<script>track("b", 22)</script><script src="../app.js"></script>`: true,
		`<script type="application/ld+json">{}</script>`:                   true,
		`<section><span id="other"></span><h2>Other</h2></section>`:        true,
		`<div class="note" id="why"><p>Other words.</p></div>`:             true,
		`<script>fill()</script>`:                                          false,
		`<script type=module src="/chart.js"></script>`:                    false,
		`<script type="application/json">{}</script>`:                      false,
		`<DIV class="app"> <noscript>Turn on scripts</noscript> </DIV>`:    false,
		`<div id="app"><p>A summary, until the script has run</p></div>`:   false,
		`<div class="clear" data-src="/a.json"></div>`:                     false,
		`<p class=x>Chargement en cours…</p>`:                              false,
		`<p>Price: <span id="price"></span></p>`:                           false,
		`<table><tr><th>Name</th></tr><tbody></tbody></table>`:             false,
		`<price-list>a</price-list>`:                                       false,
		`<iframe src="/inner"></iframe>`:                                   false,
		`<template shadowrootmode="open">a</template>`:                     false,
		`<body onload="fill()">`:                                           false,
	} {
		assert.Equal(t, trusted, model.Trusts(traitsOf(body)), body)
	}
}

func TestALoadHandlerVouchesOnlyForItsLike(t *testing.T) {
	model := trusting(`<body onload="track('a')">`)
	assert.True(t, model.Trusts(traitsOf(`<body onload="track('b')">`)))
	assert.False(t, model.Trusts(traitsOf(`<body onload="location = '/new'">`)))
}

func TestAShellIsNeverTrusted(t *testing.T) {
	shell := likeness.Scan(`<script src="/app.js"></script>`, address, nil).Traits(nil, true)
	var model likeness.Model
	for range 10 {
		model.Agree(shell)
	}
	assert.False(t, model.Trusts(shell))
	assert.True(t, likeness.IsInert(likeness.Scan(`<div id="app"></div>`, address, nil).Traits(nil, true)), "nothing could fill it")
}

func TestModel(t *testing.T) {
	static, dynamic := traitsOf(""), traitsOf(`<div id="app"></div>`)

	t.Run("ADynamicFirstPageDoesNotCondemnTheRest", func(t *testing.T) {
		var model likeness.Model
		assert.False(t, model.Differ(dynamic))
		for range 3 {
			assert.False(t, model.Trusts(static))
			model.Agree(static)
			model.Agree(dynamic)
		}
		assert.True(t, model.Trusts(static))
		assert.False(t, model.Trusts(dynamic), "a kind that differed once stays in the browser")
	})
	t.Run("AFailedSpotCheckWithdrawsTrust", func(t *testing.T) {
		model := trusting(`<div id="app"></div>`)
		assert.True(t, model.Differ(dynamic))
		assert.False(t, model.Trusts(static))
		assert.False(t, model.Differ(dynamic))
	})
	t.Run("TheNextCrawlProvesEachTraitAgainIfScriptsChanged", func(t *testing.T) {
		for _, sameSources := range []bool{true, false} {
			next := trusting(`<div id="app"></div>`).Next(sameSources)
			assert.False(t, next.Trusts(static))
			next.Agree(static)
			assert.True(t, next.Trusts(static))
			assert.Equal(t, sameSources, next.Trusts(dynamic))
			assert.Equal(t, sameSources, next.TrustsUnchanged(static), "a new script may look for more in it")
		}
	})
}

func TestOnlyWhatAScriptLooksForNeedsProof(t *testing.T) {
	const script = `find("main .chart"); byID("tab-" + name); find("#row" + 2); byClass("notes"); find('meta[name=sku]')
		const pages = {pricing() {}}; if (location.pathname.startsWith("/shop/") || file === "faq.html") item.wide = "A wide one"
		accept("application/json, text/xml"); open("/text/rules"); parts.join("_")
		// It's a ".spacer"`
	const usual = `<script>fill("#own", "")</script><p data-page="home">Words</p>`
	var model likeness.Model
	for range 3 {
		model.Agree(traitsWith(script, true, address, usual))
	}
	for body, trusted := range map[string]bool{
		`<div class="spacer"></div>`:                      true,
		`<div class="charter"></div>`:                     true,
		`<div class="wide"><p>Words</p></div>`:            true,
		`<p data-page="about">Words</p>`:                  true,
		`<h2 id="_notes">Notes</h2>`:                      true,
		`<body class="about">`:                            true,
		`<div class="wide chart"></div>`:                  false,
		`<section class="notes"><h2>Notes</h2></section>`: false,
		`<table id="tab-prices"><tr><th>Name</table>`:     false,
		`<p id="row2">None yet</p>`:                       false,
		`<div id="own"></div>`:                            false,
		`<p data-page="pricing">Words</p>`:                false,
		`<body class="page pricing">`:                     false,
		`<meta name="sku" content="7">`:                   false,
		`<table data-src="a"><tr><th>Name</table>`:        false,
		`<ul></ul>`: false,
		`<script>fill("#own", "Closed on Monday")</script>`: false,
	} {
		assert.Equal(t, trusted, model.Trusts(traitsWith(script, true, address, usual+body)), body)
	}
	for path, trusted := range map[string]bool{
		"/docs/b": true, "/docs/json.html": true, "/docs/xml": true,
		"/shop/b": false, "/docs/faq.html": false, "/shop/": false, "/docs/b?tab=2": false, "/docs/rules": false,
	} {
		at, err := address.Parse(path)
		require.NoError(t, err)
		assert.Equal(t, trusted, model.Trusts(traitsWith(script, true, at, usual)), path)
	}
}

func TestPagesWithValuesOfTheirOwnAreOfOneKind(t *testing.T) {
	// A search index holds every page's name, and singles none out.
	const script = `show(window.title, window.post); index = ["Tides1", "Tides2", "Tides3", "Tides4", "Tides5", "Tides6", "Tides7", "Tides8", "Tides9"]`
	traitsOfPage := func(n int) []string {
		return traitsWith(script, true, address, fmt.Sprintf(`<body class="entry-%d"><script>title = "Tides%[1]d"; post = "entry-%[1]d"</script>`, n))
	}
	var model likeness.Model
	for n := 1; n <= 8; n++ {
		assert.False(t, model.Trusts(traitsOfPage(n)))
		model.Agree(traitsOfPage(n))
	}
	assert.True(t, model.Trusts(traitsOfPage(9)))
}

func TestAGapThatAScriptLooksForIsNeverProven(t *testing.T) {
	for body, provable := range map[string]bool{
		`<div id="notice"></div>`:                           false,
		`<main><p>Words</p><div id="notice"></div></main>`:  false,
		`<p>Price: <span id="notice"></span></p>`:           false,
		`<div id="other"></div>`:                            true,
		`<main><p>Words</p></main><div id="notice"></div>`:  true,
		`<nav><nav>Menu</nav><div id="notice"></div></nav>`: true,
		`<div id="other"></div><script src="unread.js">`:    false,
	} {
		var model likeness.Model
		traits := traitsWith(`byID("notice")`, true, address, body)
		for range 10 {
			model.Agree(traits)
		}
		assert.Equal(t, provable, model.Trusts(traits), body)
	}
}

func TestSame(t *testing.T) {
	long := strings.Repeat("word ", 40)
	main := func(text string) []page.Block { return []page.Block{{Text: text}} }
	banner := page.Block{Text: "Accept cookies", Region: page.RegionBoilerplate}

	assert.True(t, likeness.Same(main(long), append(main(">>> "+long), banner)))
	assert.True(t, likeness.Same(main(long+"label"), main(long)))
	assert.False(t, likeness.Same(main(long), main(long+"42")), "one word is lost")
	assert.False(t, likeness.Same(main(long+long), main(long)), "styles hide a copy")
}

func FuzzTraits(f *testing.F) {
	f.Add(`<script>a("b")</script><div id=a data-b><span></span>Loading…</div><a-b>`)
	f.Fuzz(func(t *testing.T, markup string) {
		traits := likeness.Scan(markup, address, article).Traits([]*likeness.Script{likeness.ReadScript("", []byte(markup))}, true)
		assert.True(t, slices.IsSorted(traits))
		assert.NotEmpty(t, traits)
		assert.LessOrEqual(t, len(traits), 128)
	})
}
