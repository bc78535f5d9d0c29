package crawl_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
)

// crawled returns a harness whose site has been crawled once: a home page and the paths that it links to.
func crawled(t *testing.T, paths ...string) *harness {
	h := newHarness(t)
	h.Page("/", paths...)
	for _, path := range paths {
		h.Page(path)
	}
	require.Equal(t, len(paths)+1, h.crawl(crawl.Request{}).Counts.Added)
	return h
}

func TestASecondCrawlReportsWhatChanged(t *testing.T) {
	h := crawled(t, "/same", "/edited", "/menu", "/gone", "/unlinked", "/hidden", "/moved")
	same, menu, edited := h.snapshot("/same").ID, h.snapshot("/menu").ID, h.snapshot("/edited").ID
	h.Page("/", "/same", "/edited", "/menu", "/gone", "/hidden", "/moved")
	h.File("/edited", crawltest.Article("/edited", "<p>The lock is closed for repairs until the end of the season.</p>"))
	h.Page("/menu", "/same")
	h.Handle("/gone", nil)
	h.File("/hidden", crawltest.Article("/hidden", `<meta name="robots" content="noindex">`))
	h.Status("/moved", http.StatusMovedPermanently, "Location", "/new")
	h.Page("/new")

	second := h.crawl(crawl.Request{})

	assert.Equal(t, map[string]string{
		"/": "unchanged same_content", "/same": "unchanged same_source", "/menu": "unchanged same_content",
		"/edited": "changed content", "/new": "added",
		"/gone": "removed http_status", "/unlinked": "removed unlinked", "/hidden": "removed noindex", "/moved": "removed redirect",
	}, second.states)
	assert.Equal(t, edited, second.pages["/edited"].PreviousSnapshotID)
	assert.Empty(t, second.pages["/same"].PreviousSnapshotID)
	assert.NotEmpty(t, h.Requests("/same")[1].Header.Get("If-None-Match"))
	assert.Equal(t, []string{same, menu}, []string{h.snapshot("/same").ID, h.snapshot("/menu").ID}, "nothing is stored for the unchanged")
	assert.Contains(t, h.snapshot("/edited").Rendered.Text, "repairs")
	assert.True(t, h.isIndexed("/gone"), "only prune takes a page out")

	assert.Equal(t, 4, h.crawl(crawl.Request{Prune: true}).Pruned)
	for path, want := range map[string]bool{"/same": true, "/new": true, "/gone": false, "/unlinked": false, "/hidden": false, "/moved": false} {
		assert.Equal(t, want, h.isIndexed(path), path)
	}
	assert.Zero(t, h.crawl(crawl.Request{}).Counts.Removed)
}

func TestAChangeIsWhatAPagesChangesReport(t *testing.T) {
	plans := `<h2>Deck hand</h2><p>$%d a month</p><h2>Skipper</h2><p>$%d a month</p>`
	footer := `</main><footer><p>Updated on %d May 2026</p></footer><main>`
	link := `<p>The pilots publish their <a href="https://pilots.test/%s">tables for the coming season</a> every spring.</p>`
	edits := map[string][2]string{
		"/prices":   {fmt.Sprintf(plans, 10, 20), fmt.Sprintf(plans, 20, 10)},
		"/link":     {fmt.Sprintf(link, "2025"), fmt.Sprintf(link, "2026")},
		"/strike":   {`<p>The lantern costs <s>$59</s> $44 in the shop.</p>`, `<p>The lantern costs $59 <s>$44</s> in the shop.</p>`},
		"/tracking": {fmt.Sprintf(link, "?utm_source=a"), fmt.Sprintf(link, "?utm_source=b")},
		"/footer":   {fmt.Sprintf(footer, 2), fmt.Sprintf(footer, 3)},
	}
	h := newHarness(t)
	h.Page("/", slices.Collect(maps.Keys(edits))...)
	var last result
	for version := range 2 {
		for path, markup := range edits {
			h.File(path, crawltest.Article(path, markup[version]))
		}
		last = h.crawl(crawl.Request{})
	}

	assert.Equal(t, map[string]string{
		"/prices": "changed content", "/link": "changed content", "/strike": "changed content",
		"/": "unchanged same_source", "/tracking": "unchanged same_content", "/footer": "unchanged same_content",
	}, last.states)
}

func TestANewRobotsHeaderCountsAlthoughTheETagStays(t *testing.T) {
	h := newHarness(t)
	serve := func(path, directive string, links ...string) {
		h.Handle(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", `"same"`)
			w.Header().Set("X-Robots-Tag", directive)
			http.ServeContent(w, r, path, time.Time{}, strings.NewReader(crawltest.Article(path, "", links...)))
		})
	}
	h.Page("/", "/hidden", "/opened")
	h.Page("/behind")
	serve("/hidden", "all")
	serve("/opened", "nofollow", "/behind")
	require.Equal(t, 3, h.crawl(crawl.Request{}).Counts.Added)
	serve("/hidden", "noindex")
	serve("/opened", "all", "/behind")

	assert.Equal(t, map[string]string{
		"/": "unchanged same_source", "/hidden": "removed noindex", "/opened": "unchanged same_content", "/behind": "added",
	}, h.crawl(crawl.Request{}).states)
}

func TestAnUnchangedPageIsIndexedAgainIfTheIndexLacksIt(t *testing.T) {
	h := crawled(t, "/a")
	require.NoError(t, h.store.Unindex(t.Context(), page.IDOf(h.URL+"/a")))
	assert.Equal(t, map[string]string{"/": "unchanged same_source", "/a": "added"}, h.crawl(crawl.Request{}).states)
	assert.Equal(t, map[string]string{"/": "changed settings", "/a": "changed settings"}, h.crawl(crawl.Request{Labels: []string{"new"}}).states)
}

func TestNothingIsPrunedInDoubt(t *testing.T) {
	for name, test := range map[string]struct {
		request crawl.Request
		damage  func(*harness)
	}{
		"PageLimit":     {crawl.Request{MaxPages: 3}, func(*harness) {}},
		"ServerError":   {crawl.Request{}, func(h *harness) { h.Status("/b", http.StatusInternalServerError) }},
		"Forbidden":     {crawl.Request{}, func(h *harness) { h.Status("/b", http.StatusForbidden) }},
		"BrokenSitemap": {crawl.Request{}, func(h *harness) { h.File("/sitemap.xml", "<urlset><url>") }},
		"WholeSiteGone": {crawl.Request{}, func(h *harness) { h.Handle("/", nil) }},
	} {
		t.Run(name, func(t *testing.T) {
			h := crawled(t, "/a", "/b", "/c")
			h.Handle("/a", nil)
			test.damage(h)
			test.request.Prune = true

			result := h.crawl(test.request)

			assert.True(t, result.Diagnostics.Has("prune_skipped"), result.Diagnostics)
			for _, path := range []string{"/", "/a", "/b", "/c"} {
				assert.True(t, h.isIndexed(path), path)
			}
		})
	}
}

func TestAMaintenancePageDoesNotEmptyTheIndex(t *testing.T) {
	h := crawled(t, "/a", "/b", "/gone")
	for _, path := range []string{"/", "/a", "/b"} {
		h.File(path, "<p>Back soon.")
	}
	h.Handle("/gone", nil)

	result := h.crawl(crawl.Request{Prune: true})

	assert.Equal(t, map[string]string{
		"/": "changed content", "/a": "skipped unlinked", "/b": "skipped unlinked", "/gone": "removed http_status",
	}, result.states)
	assert.Contains(t, h.snapshot("/a").Rendered.Text, "harbour")
	assert.False(t, h.isIndexed("/gone"))
}

func TestPagesLeftBehindByAMovedStartAreAskedFor(t *testing.T) {
	h := newHarness(t)
	h.Status("/latest/", http.StatusFound, "Location", "/v1/")
	h.Page("/v1/", "moved", "gone", "archived", "locked", "excluded", "/blog/post")
	for _, path := range []string{"/v1/moved", "/v1/gone", "/v1/archived", "/v1/locked", "/v1/excluded", "/blog/post", "/v2/moved"} {
		h.Page(path)
	}
	require.Equal(t, 7, h.crawl(crawl.Request{URL: "/latest/", Include: []string{"/"}}).Counts.Added)
	h.Status("/latest/", http.StatusFound, "Location", "/v2/")
	h.Page("/v2/", "moved")
	h.Status("/v1/", http.StatusFound, "Location", "/v2/")
	h.Status("/v1/moved", http.StatusMovedPermanently, "Location", "/v2/moved")
	h.Handle("/v1/gone", nil)
	h.Status("/v1/locked", http.StatusForbidden)

	result := h.crawl(crawl.Request{URL: "/latest/", Exclude: []string{"excluded"}, Prune: true})

	assert.Equal(t, map[string]string{
		"/latest/": "skipped redirect", "/v2/": "added", "/v2/moved": "added",
		"/v1/moved": "removed redirect", "/v1/gone": "removed http_status",
		"/v1/": "skipped unlinked", "/v1/archived": "skipped unlinked", "/v1/locked": "failed http_status",
	}, result.states)
	assert.Equal(t, 2, result.Pruned)
}

func TestANarrowerCrawlLeavesTheRestAlone(t *testing.T) {
	h := crawled(t, "/a", "/b")
	h.Page("/", "/a")
	assert.Zero(t, h.crawl(crawl.Request{Exclude: []string{"/b"}, Prune: true}).Counts.Removed)
	assert.True(t, h.isIndexed("/b"))
}

func TestPagesBehindOneThatIsAwayAreNotPruned(t *testing.T) {
	for name, test := range map[string]struct {
		render page.Render
		damage func(*harness)
	}{
		"TemporaryRedirect": {page.RenderNever, func(h *harness) { h.Status("/hub", http.StatusFound, "Location", "/a") }},
		"RedirectThatRobotsForbid": {page.RenderNever, func(h *harness) {
			h.File("/robots.txt", "User-agent: *\nDisallow: /login")
			h.Status("/hub", http.StatusFound, "Location", "/login")
		}},
		"ErrorThatSendsOn": {page.RenderNever, func(h *harness) { h.Status("/hub", http.StatusServiceUnavailable, "Refresh", "0; url=/a") }},
		"CutShort": {page.RenderAlways, func(h *harness) {
			h.Handle("/hub", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Length", "100000")
				_, _ = io.WriteString(w, crawltest.Article("/hub", ""))
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			h.Page("/", "/a", "/hub")
			h.Page("/a")
			h.Page("/hub", "/leaf", "/gone")
			h.Page("/leaf")
			h.Page("/gone")
			require.Equal(t, 5, h.crawl(crawl.Request{}).Counts.Added)
			h.Handle("/gone", nil)
			test.damage(h)

			h.crawl(crawl.Request{Render: test.render, Prune: true})

			for path, want := range map[string]bool{"/hub": true, "/leaf": true, "/gone": false} {
				assert.Equal(t, want, h.isIndexed(path), path)
			}
		})
	}
}

func TestAScriptThatFailsForNowCostsNoContent(t *testing.T) {
	for _, render := range []page.Render{page.RenderAuto, page.RenderAlways} {
		t.Run(string(render), func(t *testing.T) {
			h := newHarness(t)
			h.File("/", crawltest.Article("home", `<script src="/menu.js"></script>`, "/app"))
			h.File("/menu.js", `document.querySelector("nav").insertAdjacentHTML("beforeend", '<a href="/leaf">More</a>')`)
			h.File("/app", `<!DOCTYPE html><title>App</title><div id="root">Loading</div><script src="/app.js"></script>`)
			h.File("/app.js", `root.innerHTML = "<p>Otters hold hands while they sleep in the kelp.</p>"`)
			h.Page("/leaf")
			require.Equal(t, 3, h.crawl(crawl.Request{Render: render}).Counts.Added)
			h.Status("/menu.js", http.StatusServiceUnavailable)
			h.Status("/app.js", http.StatusServiceUnavailable)

			result := h.crawl(crawl.Request{Render: render, Prune: true})

			assert.Subset(t, result.states, map[string]string{"/": "unchanged same_content", "/app": "failed target_unreachable"})
			assert.Equal(t, crawl.StateUnchanged, result.pages["/leaf"].State)
			assert.Contains(t, h.snapshot("/app").Rendered.Text, "Otters")
		})
	}
}

func TestAPageThatMovedBehindRobotsIsRemoved(t *testing.T) {
	h := crawled(t, "/a")
	h.File("/robots.txt", "User-agent: *\nDisallow: /archive")
	h.Status("/a", http.StatusMovedPermanently, "Location", "/archive/a")

	result := h.crawl(crawl.Request{Prune: true})

	assert.Equal(t, "robots: it leads to "+h.URL+"/archive/a, which robots.txt disallows", result.pages["/a"].Reason)
	assert.False(t, h.isIndexed("/a"))
}

func TestAReopenedCrawlLeavesWhatALaterOneAdded(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/members")
	h.Status("/members", http.StatusUnauthorized)
	old := h.crawl(crawl.Request{Prune: true})
	h.Page("/", "/members", "/new")
	h.Page("/new")
	require.Equal(t, "added", h.crawl(crawl.Request{}).states["/new"])

	h.Page("/members")
	_, err := h.manager.Resolve(t.Context(), old.ID, old.pages["/members"].ActionID, runevent.DecisionRetry)
	require.NoError(t, err)

	reopened := h.await(old.ID)
	assert.Equal(t, map[string]string{"/": "added", "/members": "added"}, reopened.states)
	assert.True(t, reopened.Diagnostics.Has("prune_skipped"))
	assert.True(t, h.isIndexed("/new"))
}

func TestAStaleSitemapLineDoesNotStopPruning(t *testing.T) {
	for name, line := range map[string]string{"Missing": "/old.xml", "APage": "/b", "Refused": "http://127.0.0.2:9/sitemap.xml"} {
		t.Run(name, func(t *testing.T) {
			h := crawled(t, "/a", "/b")
			h.File("/robots.txt", "Sitemap: /feed.rss\nSitemap: "+line)
			h.File("/feed.rss", "<rss><channel><item><link>"+h.URL+"/fed</link></item></channel></rss>")
			h.File("/sitemap.xml", h.Sitemap("/listed"))
			h.Page("/fed")
			h.Page("/listed")
			h.Page("/", "/b")

			result := h.crawl(crawl.Request{Prune: true})

			assert.Equal(t, crawl.Counts{Total: 5, Added: 2, Unchanged: 2, Removed: 1}, result.Counts)
			assert.True(t, result.Diagnostics.Has("sitemap_missing"), result.Diagnostics)
			assert.False(t, h.isIndexed("/a"))
		})
	}
}

func TestASitemapThatHasJustGoneGetsOneCrawlsGrace(t *testing.T) {
	h := crawled(t, "/a")
	h.File("/robots.txt", "Sitemap: /pages.xml")
	h.File("/pages.xml", h.Sitemap("/listed"))
	h.Page("/listed")
	h.crawl(crawl.Request{})
	h.Handle("/pages.xml", nil)

	assert.Equal(t, "skipped unlinked", h.crawl(crawl.Request{Prune: true}).states["/listed"])
	assert.Equal(t, "removed unlinked", h.crawl(crawl.Request{Prune: true}).states["/listed"])
}

func TestOnlyTheLastCrawlCanBePrunedAfterwards(t *testing.T) {
	h := crawled(t, "/a", "/b")
	h.Handle("/a", nil)
	earlier, last := h.crawl(crawl.Request{}), h.crawl(crawl.Request{})

	_, err := h.manager.Prune(t.Context(), earlier.ID)
	require.ErrorContains(t, err, "a later crawl")
	pruned, err := h.manager.Prune(t.Context(), last.ID)

	require.NoError(t, err)
	assert.Equal(t, 1, pruned.Pruned)
	assert.False(t, h.isIndexed("/a"))
}
