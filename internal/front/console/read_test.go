package console_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/front/console/consoletest"
)

const filler = "<p>The harbour opens at six each morning, and the first ferry leaves for the islands soon after.</p>"

func highlighted(tab *consoletest.Tab) string { return strings.Join(tab.Texts(hook("highlight")), "") }

func awaitHighlightInSight(tab *consoletest.Tab) { tab.AwaitInSight("mark[data-target]") }

func TestRead_Sample(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t), consoletest.NewTab(t)
	browserTab.Open(server)
	browserTab.Click("button", "Read the sample")

	t.Run("ShowsOutlineTableAndBoilerplate", func(t *testing.T) {
		tab := browserTab.For(t)
		assert.Contains(t, tab.Texts(hook("outline-entry")), "The grand tour")
		assert.Contains(t, tab.Texts("td"), "20 August 1977")
		assert.Contains(t, strings.Join(tab.Texts(".boilerplate"), ""), "Field Notes is the sample site")
		assert.Contains(t, tab.Texts(hook("left-out"))[0], fmt.Sprintf("In grey: %d of", len(tab.Texts(".block.boilerplate"))))
		tab.Click("checkbox", "Boilerplate")
		tab.Until(`!document.querySelector(".boilerplate").checkVisibility()`)
		tab.Click("button", "Running out of power")
		tab.Until(`document.activeElement.matches(".block") && document.activeElement.textContent === "Running out of power"`)
	})
	t.Run("HighlightsKeyPoint", func(t *testing.T) {
		tab := browserTab.For(t)
		point := tab.Texts(hook("key-point"))[0]
		tab.Click("button", point)
		assert.Equal(t, point, highlighted(tab))
	})
	t.Run("StepsThroughMentions", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Click("button", "NASA, 2 mentions")
		assert.Equal(t, []string{"NASA", "NASA"}, tab.Texts(hook("highlight")))
		tab.Press(kb.Enter)
		tab.Until(`document.querySelectorAll("mark")[1].hasAttribute("data-target")`)
	})
	t.Run("FindsClaimsOnlyWhenAsked", func(t *testing.T) {
		tab := browserTab.For(t)
		const kept = `fetch("v1/export?format=analysis.json&pageId=" + document.querySelector("article").dataset.snapshotId).then((r) => r.text())`
		assert.NotContains(t, consoletest.Eval[string](tab, kept), `"claims":`, "a long page would wait for them")
		tab.Click("tab", "Export")
		assert.Contains(t, tab.Download("Download analysis.json", "analysis.json"), `"claims":`)
	})
	t.Run("HighlightsClaim", func(t *testing.T) {
		tab := browserTab.For(t)
		const claim = "Voyager 1 passed Jupiter in March 1979 and Saturn in November 1980."
		tab.Click("tab", "Overview")
		tab.Press(kb.ArrowRight)
		tab.Click("button", claim)
		assert.Equal(t, claim, highlighted(tab))
		assert.Contains(t, tab.Texts(".claims .context"), "The Voyager probes › The grand tour")
		tab.Do(chromedp.Reload())
		assert.Equal(t, claim, highlighted(tab), "the address keeps the highlight")
	})
	t.Run("ChecksQuote", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Click("tab", "Quote")
		tab.Paste("textbox", "Quote to check", "each probe loses about 9 watts of power a year")
		tab.Click("button", "Check quote")
		assert.Equal(t, []string{"9", "4"}, tab.Texts("[data-verified=false] :is(del, ins)"))
		tab.Paste("textbox", "Quote to check", "Pale Blue Dot")
		tab.Click("button", "Check quote")
		tab.Await("[data-verified=true]")
		assert.Equal(t, "Pale Blue Dot", highlighted(tab))
	})
	t.Run("Exports", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Click("tab", "Export")
		saved := tab.Download("Download tables.csv", "tables.csv")
		assert.Contains(t, saved, "Voyager 2,20 August 1977")
		assert.True(t, strings.HasPrefix(saved, "\uFEFF"), "Excel needs a byte order mark")
	})
	t.Run("EveryTabFitsBesideTheText", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Do(chromedp.EmulateViewport(900, 700))
		tab.Until(`((list) => list.scrollWidth === list.clientWidth)(document.querySelector("[role=tablist]"))`)
	})

	t.Run("HighlightClearsTheDrawerOfANarrowScreen", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Do(chromedp.EmulateViewport(375, 700))
		tab.Click("tab", "Overview")
		points := tab.Texts(hook("key-point"))
		for _, point := range []string{points[0], points[len(points)-1]} {
			tab.Click("button", point)
			assert.Equal(t, point, highlighted(tab))
			awaitHighlightInSight(tab)
		}
	})
}

func TestRead_Pages(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{})
	read := func(t *testing.T, path, page string) *consoletest.Tab {
		tab := browserTab.For(t)
		site.Put(path, page)
		tab.Open(server)
		tab.Type("textbox", "Page URL", strings.TrimPrefix(site.URL, "http://")+path+kb.Enter)
		return tab
	}

	t.Run("MarkupStaysText", func(t *testing.T) {
		const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>`
		text := html.EscapeString(markup)
		tab := read(t, "/markup", consoletest.Article(text, filler+"<p>A ferry named "+text+" sailed in 1990.</p><h2>"+text+"</h2>"+
			`<p>Read the <a href="javascript:window.ran=1">rules</a>, <a href="mailto:desk@example.com">write</a>, or see the <a href="/fares">fares</a> first.</p>`+
			"<table><tr><th>"+text+"<th>Seats<tr><td>"+text+"<td>40<tr><td>Skiff<td>4</table>"))
		const inert = `!window.ran && !document.querySelector("main :is(img, script, b)")`

		assert.Equal(t, []string{markup}, tab.Texts(hook("page-title")))
		assert.Contains(t, tab.Texts(".block"), "A ferry named "+markup+" sailed in 1990.")
		assert.Contains(t, tab.Texts(hook("outline-entry")), markup)
		assert.Contains(t, tab.Texts("td"), markup)
		assert.Equal(t, []string{"fares"}, tab.Texts(".text a"))
		assert.True(t, consoletest.Eval[bool](tab, inert))

		tab.Open(server + "/#/search?q=ferry+named")
		assert.Contains(t, tab.Texts(hook("hit-link")), markup)
		assert.True(t, consoletest.Eval[bool](tab, inert))
	})
	t.Run("SpansCountCodePoints", func(t *testing.T) {
		tab := read(t, "/astral", consoletest.Article("Tides 🌊", filler+`<p>Signs such as 𝒳 and 🚢🚢 stand before the <a href="/tides">tide 🌊 table</a> on the pier.</p>`))
		assert.Equal(t, []string{"tide 🌊 table"}, tab.Texts(".text a"))
		tab.Click("tab", "Quote")
		tab.Paste("textbox", "Quote to check", "table on the pier")
		tab.Click("button", "Check quote")
		assert.Equal(t, "table on the pier", highlighted(tab))
		tab.Open(server + "/#/search?q=pier")
		assert.Equal(t, []string{"pier"}, tab.Texts(hook("hit")+" mark"))
	})
	t.Run("ShowsChanges", func(t *testing.T) {
		tab := read(t, "/fares", consoletest.Article("Fares", filler+"<p>A ticket costs 12 euros for a whole day of travel.</p>"))
		tab.Click("tab", "Changes")
		assert.Contains(t, tab.Texts(hook("changes"))[0], "first visit")
		site.Put("/fares", consoletest.Article("Fares", filler+"<p>A ticket costs 14 euros for a whole day of travel.</p>"))
		tab.Click("button", "Read page")
		tab.Await(hook("gist"))
		tab.Click("tab", "Changes")
		assert.Equal(t, []string{"12", "14"}, tab.Texts(hook("change")+" :is(del, ins)"))
	})
	t.Run("ShowsLoadingAndSiteStatus", func(t *testing.T) {
		tab := read(t, "/late", consoletest.Stalled)
		tab.Await(hook("loading"))
		site.Put("/late", consoletest.Walled)
		assert.Contains(t, tab.Texts(hook("page") + " header")[0], "HTTP 401")
	})
	t.Run("ShowsRefusal", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/read?url=http://127.0.0.2/")
		tab.Await(hook("read") + "[data-state=empty]") // a link alone loads nothing
		tab.Click("button", "Read page")
		tab.Await(hook("error") + "[data-code=destination_refused]")
	})
	t.Run("TriesTheCorrectedAddress", func(t *testing.T) {
		tab := browserTab.For(t)
		site.Put("/piers", consoletest.Article("Piers", filler))
		tab.Open(server)
		tab.Type("textbox", "Page URL", "ftp://127.0.0.1/"+kb.Enter)
		assert.Equal(t, []string{"The address must start with http:// or https://"}, tab.Texts(hook("error")+" p"))
		tab.Paste("textbox", "Page URL", site.URL+"/piers")
		tab.Click("button", "Try again")
		assert.Equal(t, []string{"Piers"}, tab.Texts(hook("page-title")))

		tab.Drop("empty.pdf", "")
		assert.Equal(t, []string{"There is nothing in it."}, tab.Texts(hook("error")+" p"))
		tab.Paste("textbox", "Page URL", site.URL+"/piers")
		tab.Click("button", "Try again")
		tab.Await(hook("page"))
	})
	t.Run("ReadsADroppedFile", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server)
		tab.Await(hook("empty"))
		tab.Drop("marées & quais+1.csv", "Quay,Depth\nÉtier,4\nJetty,7\n")
		assert.Equal(t, []string{"Étier", "4", "Jetty", "7"}, tab.Texts("td"))
		tab.Do(chromedp.Reload())
		assert.Contains(t, tab.Texts(".facts > *"), "marées & quais+1.csv")
		tab.Open(server + "/#/search?q=jetty")
		tab.Await(hook("hit"))
	})
	t.Run("AddToSearchStaysUnticked", func(t *testing.T) {
		tab := browserTab.For(t)
		site.Put("/private", consoletest.Article("Moorings", filler))
		tab.Open(server)
		tab.Click("checkbox", "Add to search")
		tab.Click("link", "Surface")
		tab.Click("link", "Read")
		tab.Type("textbox", "Page URL", site.URL+"/private"+kb.Enter)
		tab.Await(hook("page"))
		tab.Do(chromedp.Reload())
		tab.Await(hook("read-index") + ":not(:checked)")
		tab.Click("checkbox", "Add to search")
		tab.Open(server + "/#/search?q=moorings")
		tab.Await(hook("empty"))
	})
	t.Run("ReachesTheEndOfALongPage", func(t *testing.T) {
		var body strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&body, "<p>Entry %d of the log says that the ferry left on time.</p>", i)
		}
		body.WriteString("<table><tr><th>Berth<th>Boat")
		for i := range 500 {
			fmt.Fprintf(&body, "<tr><td>%d<td>Skiff number %d", i, i)
		}
		tab := read(t, "/log", consoletest.Article("Log", body.String()+"</table>"))
		tab.Until(`document.querySelectorAll(".block").length > 3000`)
		assert.Less(t, consoletest.Eval[int](tab, `[...document.querySelectorAll(".block")].filter((e) => e.checkVisibility({contentVisibilityAuto: true})).length`), 300,
			"only what is near the screen is laid out")
		tab.Click("tab", "Quote")
		tab.Paste("textbox", "Quote to check", "Skiff number 499")
		tab.Click("button", "Check quote")
		assert.Equal(t, "Skiff number 499", highlighted(tab))
		awaitHighlightInSight(tab)
	})
}

func TestRead_ALongMenuLeavesTheTextInSight(t *testing.T) {
	t.Parallel()
	server, tab := consoletest.Serve(t), consoletest.NewTab(t)
	menu := "<nav><ul>" + strings.Repeat(`<li><a href="/berths">Berths</a>`, 100) + `<li><a href="/slips">Slipways</a></ul></nav>`
	site := consoletest.NewSite(t, map[string]string{
		"/": strings.Replace(consoletest.Article("Harbour", filler+filler), "<main>", menu+"<main>", 1),
	})
	address := server + "/#/read?snapshot=" + consoletest.Capture(t, server, site.URL)

	tab.Open(address)
	tab.Until(`document.querySelector(".block:not(.boilerplate)")?.getBoundingClientRect().bottom < innerHeight`)

	tab.Click("tab", "Quote")
	tab.Paste("textbox", "Quote to check", "Slipways")
	tab.Click("button", "Check quote")
	assert.Equal(t, "Slipways", highlighted(tab))
	awaitHighlightInSight(tab)
}
