package likeness_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl/likeness"
	"semantic-browser/internal/page"
)

var (
	address = &url.URL{Scheme: "http", Host: "a.test", Path: "/docs/a"}
	article = []page.Block{{Span: page.Span{0, 1000}}}
)

func traitsOf(body string) []string {
	return likeness.Traits(`<script src="/app.js"></script><h1>Title</h1>`+body, address, article)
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

func TestAShellIsNeverTrusted(t *testing.T) {
	shell := likeness.Traits(`<script src="/app.js"></script>`, address, nil)
	var model likeness.Model
	for range 10 {
		model.Agree(shell)
	}
	assert.False(t, model.Trusts(shell))
	assert.True(t, likeness.IsInert(likeness.Traits(`<div id="app"></div>`, address, nil)), "nothing could fill it")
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
		}
	})
}

func TestAMountThatNoScriptMentionsIsDismissed(t *testing.T) {
	var names likeness.Names
	names.Add([]byte(`find("main .chart"); byID("tab-" + name); find("#row" + 2)` + "\n// It's wide\nspacer()"))
	const inline = `<script>fill("#own")</script>`
	for body, trusted := range map[string]bool{
		`<div class="spacer wide"></div>`:         true,
		`<div class="charter"></div>`:             true,
		`<div class="wide chart"></div>`:          false,
		`<div id="tab-prices"></div>`:             false,
		`<div id="row2"></div>`:                   false,
		`<div id="own"></div>`:                    false,
		`<div class="spacer" data-src="a"></div>`: false,
		`<ul></ul>`: false,
		`<div class="spacer"></div><script>b()</script>`: false,
	} {
		model, traits := trusting(inline), traitsOf(inline+body)
		model.Dismiss(traits, &names)
		assert.Equal(t, trusted, model.Trusts(traits), body)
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
		traits := likeness.Traits(markup, address, article)
		assert.True(t, slices.IsSorted(traits))
		assert.NotEmpty(t, traits)
		assert.LessOrEqual(t, len(traits), 64)
	})
}
