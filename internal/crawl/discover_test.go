package crawl_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
)

func TestFindsPagesByLinksAndSitemaps(t *testing.T) {
	h := newHarness(t)
	elsewhere := crawltest.NewSite(t)
	h.File("/robots.txt", "Sitemap: /maps.xml")
	h.File("/maps.xml", "<sitemapindex><sitemap><loc>"+h.URL+"/map.xml.gz</loc></sitemap><sitemap><loc>/maps.xml</loc></sitemap></sitemapindex>")
	h.Handle("/map.xml.gz", func(w http.ResponseWriter, _ *http.Request) {
		packed := gzip.NewWriter(w)
		_, _ = io.WriteString(packed, h.Sitemap("/docs/orphan", "/docs/a", "/blog/post"))
		packed.Close()
	})
	h.Status("/docs", http.StatusMovedPermanently, "Location", "/docs/")
	h.Page("/docs/", "a", "./a#part", "a?utm_source=x", "old", "away", "broken", "logo.png", "data", "notes.md", "/blog/", elsewhere.URL, "mailto:a@a.test")
	h.Page("/docs/a", "b")
	h.Page("/docs/b", "../docs/a")
	h.Page("/docs/orphan")
	h.File("/docs/notes.md", "# Notes\n\nSome words.")
	h.File("/docs/data", "\x00\x01")
	h.Status("/docs/old", http.StatusMovedPermanently, "Location", "b")
	h.Status("/docs/away", http.StatusMovedPermanently, "Location", "/about")
	h.Page("/about")

	result := h.crawl(crawl.Request{URL: "/docs", Labels: []string{"guide"}})

	assert.Equal(t, crawl.StatusCompleted, result.Status)
	assert.Equal(t, map[string]string{
		"/docs": "skipped redirect", "/docs/": "added", "/docs/a": "added", "/docs/b": "added", "/docs/orphan": "added",
		"/docs/notes.md": "added", "/docs/old": "skipped redirect", "/docs/away": "skipped redirect", "/docs/broken": "failed http_status",
		"/docs/logo.png": "skipped unsupported_content", "/docs/data": "skipped unsupported_content",
	}, result.states)
	assert.Empty(t, elsewhere.Requests("/"))
	assert.Empty(t, h.Requests("/docs/logo.png"))
	assert.Len(t, h.Requests("/docs/a"), 2, "once for /docs/a, and once for /docs/away")
	assert.Equal(t, []string{"guide"}, h.snapshot("/docs/a").Labels)
}

func TestLimits(t *testing.T) {
	for _, test := range []struct {
		name       string
		request    crawl.Request
		want       map[string]string
		diagnostic string
	}{
		{"Pages", crawl.Request{MaxPages: 2}, map[string]string{"/": "added", "/a": "added"}, "max_pages"},
		{"DepthZero", crawl.Request{MaxDepth: new(0)}, map[string]string{"/": "added"}, "max_depth"},
		{"Depth", crawl.Request{MaxDepth: new(1)}, map[string]string{"/": "added", "/a": "added", "/b": "added"}, "max_depth"},
		{"Exclude", crawl.Request{Exclude: []string{"/a"}}, map[string]string{"/": "added", "/a": "skipped excluded", "/b": "added"}, ""},
		{"Include", crawl.Request{Include: []string{"/a*"}}, map[string]string{
			"/": "skipped excluded", "/a": "added", "/a/deep": "added", "/b": "skipped excluded",
		}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHarness(t)
			h.Page("/", "/a", "/b")
			h.Page("/a", "/a/deep")
			h.Page("/a/deep")
			h.Page("/b", "/a")
			result := h.crawl(test.request)
			assert.Equal(t, test.want, result.states)
			assert.Equal(t, test.diagnostic != "", result.Diagnostics.Has(test.diagnostic), result.Diagnostics)
		})
	}
}

func TestDoublesAreIndexedOnceAndNothingIsLost(t *testing.T) {
	h := newHarness(t)
	naming := func(path, canonical string) {
		h.File(path, crawltest.Article(path, `<link rel="canonical" href="`+canonical+`">`))
	}
	home := crawltest.Article("home", "", "/index.html", "/print", "/ping", "/stray", "/misled", "/self")
	h.File("/", home)
	h.File("/index.html", home)
	h.Page("/article")
	naming("/print", "/article")
	naming("/ping", "/pong")
	naming("/pong", "/ping")
	naming("/stray", "/missing")
	naming("/misled", "/")
	naming("/self", "/self")

	states := h.crawl(crawl.Request{}).states

	assert.ElementsMatch(t, []string{"added", "added"}, []string{states["/ping"], states["/pong"]})
	assert.Subset(t, states, map[string]string{
		"/": "added", "/index.html": "skipped duplicate", "/print": "skipped canonical", "/article": "added",
		"/stray": "added", "/misled": "added", "/self": "added",
	})
}

func TestACrawlMayStartAtASitemapOfAnyName(t *testing.T) {
	h := newHarness(t)
	h.Page("/a")
	h.File("/Pages.XML", h.Sitemap("/a"))
	h.File("/sitemap.txt", "\uFEFF"+h.URL+"/a\r\n")
	h.File("/index.php", h.Sitemap("/a"))
	h.Page("/sitemap.html", "/a")

	for _, start := range []string{"/Pages.XML", "/sitemap.txt", "/index.php?feed=sitemap", "/sitemap.html"} {
		result := h.crawl(crawl.Request{URL: start})
		assert.Equal(t, "added", result.states["/a"], start)
		assert.Empty(t, result.Diagnostics, start)
	}
}

func TestAStartSitemapSaysWhatTheScopeLeavesOut(t *testing.T) {
	h := newHarness(t)
	h.Page("/docs/a")
	h.File("/maps/all.xml", "<sitemapindex><sitemap><loc>docs.xml</loc></sitemap></sitemapindex>")
	h.File("/maps/docs.xml", h.Sitemap("/docs/a"))

	assert.Contains(t, h.crawl(crawl.Request{URL: "/maps/all.xml"}).Diagnostics,
		"out_of_scope: the sitemap lists pages outside "+h.URL+"/maps/, such as "+h.URL+"/docs/a; give an include pattern to crawl them")
	assert.Equal(t, "added", h.crawl(crawl.Request{URL: "/maps/all.xml", Include: []string{"/"}}).states["/docs/a"])
}

func TestLinkTrapsEnd(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/calendar?month=1", "/shop?session=1")
	counting := func(path, name string, reply func(w http.ResponseWriter, n int, next string)) {
		h.Handle(path, func(w http.ResponseWriter, r *http.Request) {
			n, _ := strconv.Atoi(r.URL.Query().Get(name))
			reply(w, n, fmt.Sprintf("%s?%s=%d", path, name, n+1))
		})
	}
	counting("/calendar", "month", func(w http.ResponseWriter, n int, next string) {
		_, _ = io.WriteString(w, crawltest.Article(fmt.Sprint("month ", n), "", next))
	})
	counting("/shop", "session", func(w http.ResponseWriter, _ int, next string) {
		_, _ = io.WriteString(w, crawltest.Article("shop", "", next))
	})

	result := h.crawl(crawl.Request{})

	assert.Equal(t, "skipped link_trap", result.states["/calendar?month=52"])
	assert.Equal(t, "skipped duplicate", result.states["/shop?session=2"])
	assert.Empty(t, result.Diagnostics)
}

func TestWaysToFindPages(t *testing.T) {
	h := newHarness(t)
	h.File("/sitemap.xml", h.Sitemap("/docs/listed"))
	h.Page("/docs/", "/docs/a?sort=up", "/blog")
	for _, path := range []string{"/docs/a", "/docs/listed", "/blog"} {
		h.Page(path)
	}
	found := func(request crawl.Request) []string {
		request.URL = "/docs/"
		return slices.Sorted(maps.Keys(h.crawl(request).pages))
	}
	assert.Equal(t, []string{"/docs/", "/docs/a?sort=up", "/docs/listed"}, found(crawl.Request{}))
	assert.Equal(t, []string{"/docs/", "/docs/listed"}, found(crawl.Request{Sitemap: crawl.SitemapOnly}))
	assert.Equal(t, []string{"/blog", "/docs/", "/docs/a"}, found(crawl.Request{Sitemap: crawl.SitemapSkip, EntireSite: true, IgnoreQuery: true}))
}
