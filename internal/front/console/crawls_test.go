package console_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/front/console/consoletest"
)

func TestCrawls(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t, withoutModels(t)), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{
		"/":          consoletest.Article("Harbour", filler+`<a href="late">Late</a> <a href="members">Members</a>`),
		"/late":      consoletest.Stalled,
		"/members":   consoletest.Walled,
		"/slow/":     consoletest.Article("Slow", filler+`<a href="late">Late</a>`),
		"/slow/late": consoletest.Stalled,
	})
	start := func(t *testing.T, path string) *consoletest.Tab {
		tab := browserTab.For(t)
		tab.Open(server)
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

const completed = "[data-testid=crawl][data-status=completed]"

// openCrawl starts a crawl that needs no browser of the server's, and shows it.
func openCrawl(t *testing.T, tab *consoletest.Tab, server, start string) string {
	id := consoletest.Post[struct{ ID string }](t, server+"/v1/crawls", map[string]string{"url": start, "render": "never", "mode": "quick"}).ID
	tab.Open(server + "/#/crawls?id=" + id)
	return id
}

func TestCrawls_Again(t *testing.T) {
	t.Parallel()
	const pages = 110 // more than the graph lists
	berth := func(i int, price string) string {
		return consoletest.Article(fmt.Sprint("Berth ", i), fmt.Sprintf("<p>Berth %d is let for %s euros a week, with water and power.</p>", i, price))
	}
	site := consoletest.NewSite(t, map[string]string{
		"/berths/": consoletest.Article("Berths", filler+numbered(`<a href="%[1]d">Berth %[1]d</a> `, pages)),
		"/other":   consoletest.Article("Other", filler),
	})
	for i := range pages {
		site.Put(fmt.Sprint("/berths/", i), berth(i, "40"))
	}
	server, tab := consoletest.Serve(t, withoutModels(t)), consoletest.NewTab(t)
	consoletest.Capture(t, server, site.URL+"/other")
	first := openCrawl(t, tab, server, site.URL+"/berths/")
	tab.Await(completed)

	site.Put("/berths/1", "")
	visit(t, server, site, "/berths/0", berth(0, "45")) // a reader meets the change before the crawl does
	tab.Click("button", "Crawl again")
	tab.Await(completed + ":not([data-id='" + first + "'])")
	assert.Equal(t, []string{"Berth 0"}, tab.Texts("[data-state=changed] a"))
	assert.Len(t, tab.Texts("[data-state=removed] li"), 1)
	assert.Contains(t, tab.Texts(hook("crawl-link"))[0], "1 changed, 1 removed")

	tab.Click("button", "109 unchanged")
	tab.Click("button", "Next")
	tab.Until(`document.querySelector("[data-state=unchanged] .pager").textContent.includes("21–40 of 109")`)
	tab.Do(chromedp.Reload())
	tab.Until(`document.querySelector("[data-state=unchanged] .pager")?.textContent.includes("21–40 of 109")`)
	tab.Click("button", "109 unchanged")

	tab.Click("link", "Berth 0")
	assert.Equal(t, []string{"45"}, tab.Texts(hook("changes")+" ins"))
	tab.Click("link", "Crawls")
	tab.Click("link", "Search this site")
	tab.Await("[data-total='111']")

	tab.Click("link", "Crawls")
	tab.Click("button", "Prune from search")
	tab.Await(hook("crawl-prune") + "[hidden]")
	tab.Click("link", "Search this site")
	tab.Await("[data-total='110']")
	tab.Click("button", "Search everything")
	tab.Await("[data-total='111']")
}

func TestCrawls_Ended(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t, withoutModels(t)), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{
		"/club/":        consoletest.Article("Club", filler+`<a href="a">A</a> <a href="b">B</a> <a href="gone">Gone</a>`),
		"/club/a":       consoletest.Walled,
		"/club/b":       consoletest.Walled,
		"/slow/":        consoletest.Article("Slow", filler+`<a href="late">Late</a> <a href="members">Members</a>`),
		"/slow/late":    consoletest.Stalled,
		"/slow/members": consoletest.Walled,
	})

	t.Run("DoubleClickAnswersOnce", func(t *testing.T) {
		tab := browserTab.For(t)
		openCrawl(t, tab, server, site.URL+"/club/")
		tab.Await(completed)
		at := consoletest.Eval[[]float64](tab, `{
			const {x, y} = document.querySelector("[data-testid=action-skip]").getBoundingClientRect();
			[x + 9, y + 9];
		}`)
		tab.Do(chromedp.MouseClickXY(at[0], at[1]))
		tab.Await("[aria-label='1 skipped']") // the next question has moved under the mouse
		tab.Do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
		assert.Zero(t, consoletest.Eval[int](tab, `document.querySelectorAll("[aria-disabled]").length`))

		tab.Do(chromedp.Reload())
		assert.Len(t, tab.Texts(hook("action")), 1)
		assert.Equal(t, []string{"1", "1", "2"}, tab.Texts(":is([data-count=added], [data-count=skipped], [data-count=failed]) dd"))
		assert.NotContains(t, tab.Texts(hook("graph-node"))[0], "3 failed", "the totals with which it ended")
		assert.Subset(t, tab.Texts(hook("graph-node")+" .badge"), []string{"added", "skipped", "failed", "blocked"})
		assert.NotRegexp(t, `[a-z]_[a-z]`, tab.Texts(hook("crawl"))[0], "a code")
	})
	t.Run("CanceledOffersNoRetry", func(t *testing.T) {
		tab := browserTab.For(t)
		openCrawl(t, tab, server, site.URL+"/slow/")
		tab.Await(hook("action-retry"))
		tab.Click("button", "Cancel crawl")
		tab.Await(hook("crawl") + "[data-status=canceled]")
		assert.Equal(t, []string{"Skip"}, tab.Texts(hook("action")+" button"))
		assert.Equal(t, []string{"canceled 3 pages", "1 failed"}, tab.Texts("[aria-current] .muted")[1:])
	})
	t.Run("RecentFollowsOtherCrawls", func(t *testing.T) {
		tab := browserTab.For(t)
		openCrawl(t, tab, server, site.URL+"/club/")
		tab.Await(completed)
		other := consoletest.Post[struct{ ID string }](t, server+"/v1/crawls", map[string]string{"url": site.URL + "/none/", "render": "never"}).ID
		tab.Await("a[href$='" + other + "'] [data-tone=bad]")
	})
	t.Run("NamesTheLimitAsTheFormDoes", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/crawls?url=" + url.QueryEscape(site.URL+"/club/"))
		tab.Type("spinbutton", "Most pages", "1")
		tab.Click("button", "Start crawl")
		assert.Equal(t, []string{"The crawl stopped at 1 page, and the site has more; raise “Most pages”, and press “Start crawl”."}, tab.Texts("[data-code=max_pages]"))
		tab.Type("spinbutton", "Most pages", "2")
		tab.Click("button", "Start crawl") // the form has kept the address
		tab.Until(`document.querySelector("[data-code=max_pages]")?.textContent.includes("at 2 pages")`)
	})
	t.Run("TriesAgainWithTheCorrectedAddress", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/crawls?url=ftp://127.0.0.1/")
		tab.Click("button", "Start crawl")
		assert.NotRegexp(t, `\burl\b`, tab.Texts(hook("error"))[0])
		tab.Type("textbox", "Start URL", site.URL+"/corrected/")
		tab.Click("button", "Try again")
		tab.Until(`document.querySelector("[data-testid=crawl] h2")?.textContent.includes("/corrected/")`)
	})
	t.Run("SearchesItsOwnCollection", func(t *testing.T) {
		tab := browserTab.For(t)
		site.Put("/own/", consoletest.Article("Own", filler))
		request := map[string]any{"url": site.URL + "/own/", "render": "never", "index": map[string]string{"pagesCollection": "own"}}
		tab.Open(server + "/#/crawls?id=" + consoletest.Post[struct{ ID string }](t, server+"/v1/crawls", request).ID)
		tab.Await(completed)
		tab.Click("link", "Search this site")
		assert.Equal(t, []string{"Own"}, tab.Texts(hook("hit-link")))
	})
	t.Run("FollowsItsWebhook", func(t *testing.T) {
		tab := browserTab.For(t)
		site.Put("/told/", consoletest.Article("Told", filler))
		request := map[string]any{"url": site.URL + "/told/", "render": "never", "webhook": map[string]string{"url": site.URL + "/hook"}}
		tab.Open(server + "/#/crawls?id=" + consoletest.Post[struct{ ID string }](t, server+"/v1/crawls", request).ID)
		assert.Regexp(t, "^The webhook failed.*404", tab.Texts(completed + " [data-code=webhook_failed]")[0])
		assert.Contains(t, tab.Texts(".facts span"), "Webhook: 0 messages delivered, 2 waiting")

		site.Put("/hook", "Thanks")
		tab.Until(`document.querySelector(".facts").textContent.endsWith("2 messages delivered") && !document.querySelector("[data-code=webhook_failed]")`)
	})
	t.Run("FindsTheFolder", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server)
		for crawl, folder := range map[string]string{
			`{url: "http://a.test:81"}`:                                                    "http://a.test:81/",
			`{url: "http://a.test/docs", root: "https://a.test/docs/"}`:                    "https://a.test/docs/",
			`{url: "http://a.test/d/x.html", include: ["*.pdf$"]}`:                         "http://a.test/d/",
			`{url: "http://a.test/d/v1/", include: ["/d/v2/*"]}`:                           "http://a.test/d/",
			`{url: "http://a.test/d/v1/", include: ["https://b.test/"]}`:                   "",
			`{url: "http://a.test/d/x", urls: ["http://a.test/d/x", "http://a.test/e/y"]}`: "http://a.test/",
		} {
			assert.Equal(t, folder, consoletest.Eval[string](tab, `import("./console/crawls/site.js").then((m) => m.folderOf(`+crawl+`))`), crawl)
		}
	})
}

func TestCrawls_ScheduleAndExport(t *testing.T) {
	t.Parallel()
	server, tab := consoletest.Serve(t, withoutModels(t)), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{"/": consoletest.Article("Harbour", filler)})
	_, err := chromedp.Call(tab.Context(), emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Kathmandu"})
	require.NoError(t, err)
	tab.Open(server + "/#/crawls")
	tab.Type("textbox", "Start URL", site.URL)
	consoletest.Eval[int](tab, `document.querySelector("select").selectedIndex = 2`)
	tab.Click("button", "Start crawl")
	tab.Await(completed)

	assert.Contains(t, tab.Texts(hook("schedule"))[0], "Every day")
	next := consoletest.Eval[time.Time](tab, `document.querySelector("[data-testid=schedule] time").dateTime`)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), next, 10*time.Minute, "this time tomorrow, in a zone of the browser's")
	tab.Click("button", "Stop repeating "+site.URL)
	tab.Await(".schedules[hidden]")

	assert.Contains(t, tab.Download("Download Markdown", "127.0.0.1.jsonl"), "The harbour opens at six")
}
