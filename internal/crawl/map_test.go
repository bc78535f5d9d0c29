package crawl_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

func TestMap(t *testing.T) {
	h := newHarness(t)
	h.File("/robots.txt", "User-agent: *\nDisallow: /docs/private")
	h.File("/sitemap.xml", h.Sitemap("/docs/listed", "/blog"))
	h.Page("/docs/", "a", "a?sort=up", "old", "none", "private", "logo.gif", "manual.pdf", "https://elsewhere.test/")
	h.File("/docs/a", crawltest.Article("Tide Tables", "", "deep"))
	h.Status("/docs/old", http.StatusMovedPermanently, "Location", "/docs/new")
	for _, path := range []string{"/docs/listed", "/docs/deep", "/docs/new", "/blog"} {
		h.Page(path)
	}
	for name, test := range map[string]struct {
		request    crawl.MapRequest
		want, code string
	}{
		"All":         {crawl.MapRequest{}, "/ /listed /a /a?sort=up /manual.pdf /deep /new", ""},
		"Limit":       {crawl.MapRequest{Limit: 2}, "/ /listed", "map_truncated"},
		"OneHop":      {crawl.MapRequest{MaxDepth: new(1), IgnoreQuery: true}, "/ /listed /a /old /none /manual.pdf", ""},
		"NoSitemap":   {crawl.MapRequest{Sitemap: crawl.SitemapSkip, Exclude: []string{"/docs/a"}}, "/ /manual.pdf /new", ""},
		"SitemapOnly": {crawl.MapRequest{Sitemap: crawl.SitemapOnly, EntireSite: true}, "/ /listed /blog", ""},
		"Search":      {crawl.MapRequest{Search: "tables SORT"}, "/a?sort=up", ""},
	} {
		test.request.URL = h.URL + "/docs/"
		found, err := h.manager.Map(t.Context(), test.request)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, strings.NewReplacer(h.URL+"/docs", "", h.URL, "").Replace(strings.Join(found.URLs, " ")), name)
		code, _, _ := strings.Cut(strings.Join(found.Diagnostics, ""), ":")
		assert.Equal(t, test.code, code, name)
	}
	assert.Empty(t, h.Requests("/docs/private"))
	_, err := h.store.Find(t.Context(), page.IDOf(h.URL+"/docs/"))
	assert.Equal(t, page.CodeNotFound, page.CodeOf(err), "nothing is stored")
}

func TestAMapThatRunsOutOfTimeSaysSo(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/slow")
	h.Held("/slow")

	found, err := h.manager.Map(t.Context(), crawl.MapRequest{URL: h.URL, TimeoutMs: 3000})

	require.NoError(t, err)
	assert.Equal(t, []string{h.URL + "/", h.URL + "/slow"}, found.URLs)
	assert.Equal(t, map[string]string{h.URL + "/": "/"}, found.Titles)
	assert.True(t, found.Diagnostics.Has("map_incomplete"), found.Diagnostics)
}
