package console_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/front/console/consoletest"
)

// visit stores a page without the browser, and returns its address in the Read view.
func visit(t *testing.T, server string, site *consoletest.Site, path, page string) string {
	t.Helper()
	site.Put(path, page)
	request := map[string]string{"url": site.URL + path, "render": "never"}
	return server + "/#/read?snapshot=" + consoletest.Post[struct{ SnapshotID string }](t, server+"/v1/read", request).SnapshotID
}

func product(price string) string {
	return `<meta property="article:published_time" content="2026-03-04"><script type="application/ld+json">
		{"@context": "https://schema.org", "@type": "Product", "name": "Day pass",
		"offers": {"@type": "Offer", "price": "` + price + `", "availability": "https://schema.org/InStock"}}</script>` +
		"<p>A ticket costs <del>€14.00</del> €" + price + " for a whole day of travel.</p>"
}

func TestFindings(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{})
	address := visit(t, server, site, "/", consoletest.Article("Day pass", product("9.00")+filler+
		"<h2>Fares</h2><table><thead><tr><th rowspan=2>🚢 Route<th colspan=2>Fare<tr><th>Adult<th>Child</thead>"+
		"<tr><td>Skerry<td>6<td>3<tr><td>Long Bay<td>7<td>4</table>"+
		strings.Repeat(filler, 30)+"<h2>Winter</h2><p>No boats run in January, when the sound freezes over.</p>"+strings.Repeat(filler, 10)))
	open := func(t *testing.T, query string) *consoletest.Tab {
		tab := browserTab.For(t)
		tab.Open(address + query)
		return tab
	}
	check := func(tab *consoletest.Tab, quote string) string {
		tab.Paste("textbox", "Quote to check", quote)
		tab.Click("button", "Check quote")
		return tab.Texts(hook("quote-result") + " .notice")[0]
	}

	t.Run("FieldsLightTheirSpans", func(t *testing.T) {
		tab := open(t, "")
		assert.Contains(t, tab.Texts(hook("item")+" dd"), "In stock declared, not shown")
		tab.Click("button", "9.00")
		assert.Equal(t, "9.00", highlighted(tab))
	})
	t.Run("AnOldPriceStaysStruckOut", func(t *testing.T) {
		assert.Equal(t, []string{"€14.00"}, open(t, "&panel=claims").Texts(hook("claim")+" s"))
	})
	t.Run("QuoteGetsItsRealReason", func(t *testing.T) {
		tab := open(t, "&panel=quote")
		for quote, reason := range map[string]string{
			"A ticket costs €14.00":                 "Verified, but struck out",
			"A ticket costs €14.00 for a whole day": "strikes out some of the quoted words",
			"A ticket costs €9.00 for a whole day":  "leaves out words that the page shows struck out",
			"No boats run in January.":              "but not the full stop",
			"the first ferry leaves.":               "but not the full stop",
			"No boats run in January when":          "with other punctuation",
			"No boats run in February.":             "with other words",
			"Zebras graze here.":                    "does not have these words",
		} {
			assert.Contains(t, check(tab, quote), reason, quote)
		}
	})
	t.Run("EditingClearsTheVerdict", func(t *testing.T) {
		tab := open(t, "&panel=quote&quote=No+boats+run")
		tab.Await(hook("highlight"))
		tab.Paste("textbox", "Quote to check", "Boats run")
		tab.Until(`!document.querySelector("[data-testid=quote-result], mark") && !location.hash.includes("quote=")`)
	})
	t.Run("HighlightsAHeaderOfTwoRows", func(t *testing.T) {
		tab := open(t, "&panel=quote&quote="+url.QueryEscape("🚢 Route Fare Adult Child Skerry"))
		assert.Equal(t, []string{"🚢 Route", "Fare", "Adult", "Child"}, tab.Texts("th mark"))
		assert.Equal(t, []string{"🚢 Route", "Fare"}, tab.Texts("th[rowspan='2'], th[colspan='2']"))
	})
	t.Run("JudgesAnAnswer", func(t *testing.T) {
		tab := open(t, "&panel=answer")
		tab.Paste("textbox", "Answer to check", "The harbour opens at six each morning. Boats run all through January.")
		tab.Click("button", "Check answer")
		assert.Equal(t, []string{"Supported", "Contradicted"}, tab.Texts(hook("answer-result")+" .badge"))
		tab.Click("button", "Boats run all through January.")
		assert.Equal(t, "No boats run in January, when the sound freezes over.", highlighted(tab))
		awaitHighlightInSight(tab)
	})
	t.Run("ReceiptIsSavedAndChecked", func(t *testing.T) {
		tab := open(t, "&panel=quote&quote=the+sound+freezes")
		receipt := tab.Download("Download receipt", "receipt.jws")
		tab.Drop("receipt.jws", "\uFEFF"+receipt)
		assert.Equal(t, []string{"the sound freezes"}, tab.Texts("[data-genuine=true] blockquote"))

		parts := strings.Split(receipt, ".")
		for forged, fault := range map[string]string{parts[0] + ".e30." + parts[2]: "signature is wrong", "hello": "no receipt"} {
			tab.Drop("other.jws", forged)
			tab.Until(`document.querySelector("[data-genuine=false]")?.textContent.includes("` + fault + `")`)
		}
		tab.Paste("textbox", "Receipt", "x")
		tab.Await(hook("receipt") + "[data-state=empty]")

		tab.Drop("receipt.jws", receipt)
		tab.Click("link", "Show it in the snapshot")
		assert.Equal(t, "the sound freezes", highlighted(tab))
	})
	t.Run("SaysThatThereAreNoTables", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(visit(t, server, site, "/plain", consoletest.Article("Plain", filler)) + "&panel=export")
		tab.Click("button", "Download tables.csv")
		assert.Contains(t, tab.Texts(hook("export-empty"))[0], "no tables")
	})
	t.Run("DatesFollowTheLocale", func(t *testing.T) {
		tab := browserTab.For(t)
		_, err := chromedp.Call(tab.Context(), emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: "de-DE"})
		require.NoError(t, err)
		_, err = chromedp.Call(tab.Context(), emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/Denver"})
		require.NoError(t, err)
		tab.Open(address)
		assert.Regexp(t, `Published 04\.03\.2026.*Read \d\d\.\d\d\.\d{4}, \d\d:\d\d:\d\d`, tab.Texts(".facts")[0])
	})
	t.Run("AllIsInSightOnAPhone", func(t *testing.T) {
		browserTab.For(t).Do(chromedp.EmulateViewport(360, 640))
		tab := open(t, "&panel=quote")
		check(tab, "when the sound freezes")
		tab.AwaitInSight(hook("quote-result") + " .notice")
		awaitHighlightInSight(tab)
		tab.AwaitInSight(hook("tab-export"))

		tab.AwaitInSight(hook("outline-entry"))
		tab.Click("button", "Fares")
		tab.AwaitInSight(".block:focus")

		tab.Click("button", "Findings")
		tab.Until(`!document.querySelector("[role=tabpanel]").checkVisibility()`)
		tab.Click("tab", "Overview")
		tab.AwaitInSight("[role=tabpanel] h2")
	})
}

func TestChanges(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{})
	compare := func(t *testing.T, before, after string) *consoletest.Tab {
		tab, path := browserTab.For(t), "/"+t.Name()
		visit(t, server, site, path, consoletest.Article("Day pass", filler+before))
		tab.Open(visit(t, server, site, path, consoletest.Article("Day pass", filler+after)) + "&panel=changes")
		return tab
	}
	const marked = "[data-testid=changes] :is(del, ins)"

	t.Run("SwappedPrices", func(t *testing.T) {
		tab := compare(t, "<h2>Basic</h2><p>€12 a month<h2>Plus</h2><p>€30 a month", "<h2>Basic</h2><p>€30 a month<h2>Plus</h2><p>€12 a month")
		assert.Equal(t, []string{"12", "30", "30", "12"}, tab.Texts(marked))
		assert.Equal(t, []string{"Basic", "Plus"}, tab.Texts(".caption [dir]"))
		assert.Regexp(t, `^Visit 2, .*:\d\d:\d\d.*Shown\|Visit 1, .*Compared$`, strings.Join(tab.Texts(".visits li"), "|"))
	})
	t.Run("WithAnyEarlierVisit", func(t *testing.T) {
		fare := func(price string) string { return "<p>A ticket costs " + price + " euros for a whole day of travel." }
		visit(t, server, site, "/"+t.Name(), consoletest.Article("Day pass", filler+fare("10")))
		tab := compare(t, fare("12"), fare("14"))
		tab.Click("link", "Compare with visit 1")
		tab.Until(`document.querySelector("[data-testid=changes] h2")?.textContent === "Since visit 1"`)
		assert.Equal(t, []string{"10", "14"}, tab.Texts(marked))
	})
	t.Run("WordsFarApart", func(t *testing.T) {
		between := strings.Repeat(" calls at every pier on the way and", 12)
		tab := compare(t, "<p>The 🚢 red boat"+between+" is back at noon.", "<p>The 🚢 blue boat"+between+" is back at dusk.")
		assert.Equal(t, []string{"red", "blue", "noon", "dusk"}, tab.Texts(marked))
		assert.Regexp(t, "^The 🚢 redblue boat calls .{20,50} … .{20,50} back at noondusk.$", tab.Texts(hook("change"))[0])
		consoletest.Eval[bool](tab, `!document.querySelector("[data-testid=change]").click()`)
		assert.Equal(t, []string{"blue", "dusk"}, tab.Texts(hook("highlight")))
	})
	t.Run("LinkAndStrikeOut", func(t *testing.T) {
		tab := compare(t, `<p>Read the <a href="/old">rules</a> before you pay 12 euros on board.`, `<p>Read the <a href="/new">rules</a> before you pay <s>12 euros</s> on board.`)
		assert.Regexp(t, `Now struck out: “12 euros”.*Link: .*/old.*/new`, tab.Texts(hook("changes"))[0])
	})
	t.Run("Cells", func(t *testing.T) {
		const head = "<table><tr><th>Route<th>Adult<th>Child<th>Dog"
		tab := compare(t, head+"<tr><td>Skerry<td>6<td>3<td><tr><td>Quay<td>1<td>1<td>1<tr><td>Gull<td>8<td>4<td>2</table>",
			head+"<tr><td>Skerry<td>7<td><td><tr><td>Quay<td>1<td>1<td>1</table>")
		assert.Equal(t, []string{"Skerry", "67", "3", "", "Quay", "1", "1", "1", "Gull", "8", "4", "2"}, tab.Texts(hook("changes")+" td"))
		assert.Equal(t, []string{"6", "7", "3", "Gull", "8", "4", "2"}, tab.Texts(marked))
	})
	t.Run("Fields", func(t *testing.T) {
		tab := compare(t, product("9.00"), product("11.00"))
		assert.Equal(t, []string{"9.00", "11.00"}, tab.Texts(hook("field-change")+"[data-field=price] :is(del, ins)"))
		consoletest.Eval[bool](tab, `!document.querySelector("[data-testid=field-change]").click()`)
		assert.Equal(t, "11.00", highlighted(tab))
	})
}
