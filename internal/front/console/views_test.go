package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/front/console/consoletest"
)

func TestSearch(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{"/": consoletest.Article("Ferries", filler+"<p>The ferry Neptune sails to the outer islands twice a day.</p>")})
	consoletest.Capture(t, server.URL, sample.URL)
	consoletest.Post[struct{}](t, server.URL+"/v1/browse", map[string]any{"url": site.URL, "index": struct{}{}, "labels": []string{""}})
	tab.Open(server.URL)
	tab.Click("link", "Search")

	tab.Await(hook("hit"))
	tab.Press("/")
	tab.Until(`document.activeElement.type === "search"`)
	tab.Type("searchbox", "Search the index", "neptu")
	tab.Await("[data-total='2']")
	assert.Equal(t, []string{"Neptune", "Neptune"}, tab.Texts(hook("hit")+" mark"))
	assert.Zero(t, consoletest.Eval[int](tab, `document.querySelectorAll("[data-field=label]").length`), "an empty label is no facet")

	tab.Click("button", sample.Host+", 1 result")
	tab.Await("[data-total='1']")
	tab.Click("link", tab.Texts(hook("hit-link"))[0])
	assert.Contains(t, highlighted(tab), "Uranus and Neptune")

	tab.Click("link", "Search")
	tab.Await("[data-total='1']") // as it was left
	tab.Click("radio", "Tables")
	tab.Await(hook("empty"))
	tab.Type("searchbox", "Search the index", "november")
	assert.Equal(t, []string{"November"}, tab.Texts("td mark"))

	tab.Open(server.URL + "/#/search?q=neptune&offset=40")
	tab.Await("[data-total='2']")
	assert.Len(t, tab.Texts(hook("hit")), 2, "an offset past the last hit gives the first ones")
}

func TestCrawls(t *testing.T) {
	t.Parallel()
	server, browserTab := apptest.Start(t), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{
		"/":          consoletest.Article("Harbour", filler+`<a href="late">Late</a> <a href="members">Members</a>`),
		"/late":      consoletest.Stalled,
		"/members":   consoletest.Walled,
		"/slow/":     consoletest.Article("Slow", filler+`<a href="late">Late</a>`),
		"/slow/late": consoletest.Stalled,
	})
	start := func(t *testing.T, path string) *consoletest.Tab {
		tab := browserTab.For(t)
		tab.Open(server.URL)
		tab.Click("link", "Crawls")
		tab.Type("textbox", "Start URL", site.URL+path)
		tab.Click("button", "Start crawl")
		tab.Await(hook("graph-node") + ".child[data-status=running]")
		return tab
	}

	t.Run("FollowsAndRetries", func(t *testing.T) {
		tab := start(t, "/")
		site.Put("/late", consoletest.Article("Late boats", "<p>The last boat comes back at midnight, whatever the weather may be.</p>"))
		tab.Await(hook("crawl") + "[data-status=completed]")
		assert.Equal(t, []string{"2", "1"}, tab.Texts(":is([data-count=added], [data-count=failed]) dd"))

		site.Put("/members", consoletest.Article("Members", "<p>Members of the club may moor at the inner quay for three nights.</p>"))
		tab.Click("button", "Retry "+site.URL+"/members")
		tab.Click("tab", "Evidence")
		tab.Click("link", "Members")
		assert.Equal(t, []string{"Members"}, tab.Texts(hook("page-title")))
	})
	t.Run("Cancels", func(t *testing.T) {
		tab := start(t, "/slow/")
		tab.Click("button", "Cancel crawl")
		tab.Await(hook("crawl") + "[data-status=canceled]")
	})
}

func TestSurface(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	tab.Open(server.URL)
	tab.Click("link", "Surface")

	tab.Type("textbox", "Snapshot JSON", "{")
	tab.Click("button", "Check snapshot")
	tab.Await(hook("error") + "[data-code=invalid_request]")

	tab.Type("textbox", "Snapshot JSON", "{}")
	tab.Click("button", "Check snapshot")
	tab.Await("[data-accepted=false] [data-code=missing-field]")

	tab.Type("textbox", "Page to derive from", sample.URL)
	tab.Click("button", "Derive")
	assert.Contains(t, tab.Texts(hook("digest"))[0], "The Voyager probes")

	tab.Type("spinbutton", "Digest bytes", "300"+kb.Enter)
	tab.Until(`document.querySelector("[data-testid=digest]")?.textContent.length <= 300`)
}

func TestKeyPrompt(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(s *app.Settings) { s.APIKeys = []string{"open-sesame"} })
	tab := consoletest.NewTab(t)
	tab.Open(server.URL + "/#/crawls")
	tab.Click("button", "Cancel")
	tab.Await(hook("error") + "[data-code=unauthorized]")

	tab.Click("button", "Try again")
	tab.Type("textbox", "Key", "open-barley"+kb.Enter)
	assert.Equal(t, []string{"The server refused this key."}, tab.Texts("dialog [role=alert]"))
	tab.Type("textbox", "Key", " open-sesame "+kb.Enter)
	tab.Await(hook("empty"))

	tab.Do(chromedp.Reload())
	tab.Click("button", "Crawl the sample")
	tab.Await(hook("crawl") + "[data-status=completed]") // so the event stream had the key too
	assert.Equal(t, []string{"3"}, tab.Texts("[data-count=added] dd"))
}

func TestTheme_OutlastsAReload(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	const scheme = "getComputedStyle(document.body).colorScheme"
	tab.Open(server.URL)
	tab.Click("button", "Theme: auto")
	tab.Click("button", "Theme: light")
	tab.Do(chromedp.Reload())
	assert.Equal(t, "dark", consoletest.Eval[string](tab, scheme))
}
