package crawl_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

const (
	sharedScript = `<script src="/app.js"></script>`
	// fill is a script that puts a sentence into an element, if the page has it.
	fill = `document.querySelector(%q)?.insertAdjacentHTML("beforeend", "<p>The keeper has logged %s on the quay this morning, as he does on every day of the year.</p>");`
)

var auto = crawl.Request{Render: page.RenderAuto}

// scripted serves a home page and articles that all load /app.js, and returns the articles' paths.
func (h *harness) scripted(articles int, others ...string) []string {
	paths := crawltest.Numbered("/p", articles)
	h.File("/", crawltest.Article("home", sharedScript, append(paths, others...)...))
	for _, path := range paths {
		h.File(path, crawltest.Article(path, sharedScript))
	}
	return paths
}

func TestAutoLosesNothingOnAMixedSite(t *testing.T) {
	h := newHarness(t)
	static := h.scripted(20, "/shell", "/partial", "/inline", "/fed", "/menu", "/jump")
	h.File("/app.js", fmt.Sprintf(fill, "#root", "herons")+fmt.Sprintf(fill, ".extra", "otters"))
	h.File("/shell", `<!DOCTYPE html><title>App</title><div id="root"></div>`+sharedScript)
	h.File("/partial", crawltest.Article("partial", `<div class="extra"></div>`+sharedScript))
	h.File("/inline", crawltest.Article("inline", "<script>"+fmt.Sprintf(fill, "main", "seals")+"</script>"))
	h.File("/fed", crawltest.Article("fed", "<script>fetch('/tide.txt').then(r => r.text()).then(text => {"+
		fmt.Sprintf(fill, "main", `" + text + "`)+"})</script>"))
	h.File("/tide.txt", "crabs")
	h.File("/menu", crawltest.Article("menu", `<script>document.querySelector("nav").innerHTML += '<a href="/by-script">More</a>'</script>`))
	h.File("/jump", `<!DOCTYPE html><script>location.replace("/landing")</script>`)
	h.Page("/by-script")
	h.Page("/landing")

	first := h.crawl(auto)

	assert.Equal(t, crawl.Counts{Total: 29, Added: 28, Skipped: 1}, first.Counts)
	for path, word := range map[string]string{"/shell": "herons", "/partial": "otters", "/inline": "seals", "/fed": "crabs"} {
		assert.Contains(t, h.snapshot(path).Rendered.Text, word)
		assert.Equal(t, page.FetchedByBrowser, first.pages[path].FetchedBy)
	}
	for _, path := range static {
		assert.Equal(t, page.FetchedByHTTP, first.pages[path].FetchedBy)
	}
	assert.Less(t, len(h.Requests("/p")), len(static)+10, "most articles are requested once, so were not rendered")

	t.Run("AndSeesChangesThatOnlyScriptsShow", func(t *testing.T) {
		h.File("/tide.txt", "eels")
		before := len(h.Requests("/p"))
		second := h.crawl(auto)
		assert.Equal(t, crawl.Counts{Total: 29, Changed: 1, Unchanged: 27, Skipped: 1}, second.Counts)
		assert.Contains(t, h.snapshot("/fed").Rendered.Text, "eels")
		assert.Len(t, h.Requests("/p"), before+len(static)+2, "only /partial is rendered")
	})
}

// Every page has the same bundle, which adds to one of them. That
// one comes after the trust is earned, and is due for no spot check.
func TestAutoFindsTheOnePageThatASharedBundleFills(t *testing.T) {
	for name, site := range map[string]struct{ path, markup, bundle string }{
		"ByItsFolder":        {path: "/log/tides", bundle: `if (/log/.test(location.pathname)) ` + fmt.Sprintf(fill, "main", "otters")},
		"ByItsPlaceholder":   {path: "/tides", markup: `<div id="log">Loading…</div>`, bundle: fmt.Sprintf(fill, "#log", "otters")},
		"ByItsCustomElement": {path: "/tides", markup: `<tide-log></tide-log>`, bundle: fmt.Sprintf(fill, "tide-log", "otters")},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			paths := append(append([]string{"/"}, crawltest.Numbered("/p", 4)...), site.path)
			for i, path := range paths[:len(paths)-1] {
				h.File(path, crawltest.Article(path, sharedScript, paths[i+1]))
			}
			h.File(site.path, crawltest.Article(site.path, site.markup+sharedScript))
			h.File("/app.js", site.bundle)

			result := h.crawl(auto)

			assert.Contains(t, h.snapshot(site.path).Rendered.Text, "otters")
			assert.Equal(t, page.FetchedByHTTP, result.pages["/p4"].FetchedBy)
		})
	}
}

func TestAutoRendersAShellWhateverItsSiblingsShow(t *testing.T) {
	h := newHarness(t)
	paths := append(append([]string{"/"}, crawltest.Numbered("/p", 4)...), "/shell")
	for i, path := range paths[:len(paths)-1] {
		h.File(path, crawltest.Article(path, sharedScript, paths[i+1]))
	}
	h.File("/shell", `<!DOCTYPE html><title>App</title><body>`+sharedScript)
	h.File("/app.js", `if (document.title === "App") `+fmt.Sprintf(fill, "body", "otters"))

	result := h.crawl(auto)

	assert.Contains(t, h.snapshot("/shell").Rendered.Text, "otters")
	assert.Empty(t, result.Diagnostics, "the others stay trusted")
}

func TestAutoNoticesAScriptThatBeginsToAddContent(t *testing.T) {
	h := newHarness(t)
	notices := crawltest.Numbered("/notice", 4)
	h.scripted(2, notices...)
	for _, path := range notices {
		h.File(path, crawltest.Article(path, `<div class="extra"></div>`+sharedScript))
	}
	h.File("/app.js", "")
	require.Equal(t, 7, h.crawl(auto).Counts.Added)

	h.File("/app.js", fmt.Sprintf(fill, ".extra", "otters"))

	assert.Equal(t, crawl.Counts{Total: 7, Changed: 4, Unchanged: 3}, h.crawl(auto).Counts)
}

func TestAFailedSpotCheckHasTrustedPagesReadAgain(t *testing.T) {
	h := newHarness(t)
	// A chain, so that the first pages earn the trust. Nothing in the markup gives
	// the last ones away, but the spot check meets /p7, the eighth page.
	paths := append([]string{"/"}, crawltest.Numbered("/p", 8)...)
	for i, path := range paths {
		h.File(path, crawltest.Article(path, sharedScript, paths[(i+1)%len(paths)]))
	}
	h.File("/app.js", `if (/p[678]/.test(location.pathname)) `+fmt.Sprintf(fill, "main", "otters"))

	result := h.crawl(auto)

	assert.True(t, result.Diagnostics.Has("spot_check_failed"))
	assert.Equal(t, crawl.Counts{Total: 9, Added: 9}, result.Counts)
	for _, path := range []string{"/p6", "/p7", "/p8"} {
		assert.Contains(t, h.snapshot(path).Rendered.Text, "otters", path)
	}
}

func TestAlwaysRendersEveryPage(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/a")
	h.Page("/a")
	always := crawl.Request{Render: page.RenderAlways}

	assert.Equal(t, page.FetchedByBrowser, h.crawl(always).pages["/a"].FetchedBy)
	assert.Equal(t, crawl.Counts{Total: 2, Unchanged: 2}, h.crawl(always).Counts)
	for _, request := range h.Requests("/a") {
		assert.Contains(t, request.Header.Get("User-Agent"), "SemanticBrowser")
	}
}

func TestAutoObeysANoindexThatAScriptSets(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/draft")
	h.File("/draft", crawltest.Article("draft",
		`<script>document.head.append(Object.assign(document.createElement("meta"), {name: "robots", content: "noindex"}))</script>`))

	assert.Equal(t, map[string]string{"/": "added", "/draft": "skipped noindex"}, h.crawl(crawl.Request{Render: page.RenderAuto}).states)
}
