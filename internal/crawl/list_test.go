package crawl_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

func (h *harness) crawlList(request crawl.Request, urls ...string) result {
	request.URLs, request.Render = urls, page.RenderNever
	started, err := h.manager.Start(h.t.Context(), request)
	require.NoError(h.t, err)
	return h.await(started.ID)
}

func TestAListReadsJustItsPages(t *testing.T) {
	h, other := newHarness(t), crawltest.NewSite(t)
	h.Page("/docs/a", "/docs/linked")
	h.File("/copy", crawltest.Article("copy", `<link rel="canonical" href="/docs/a">`))
	h.Status("/old", http.StatusMovedPermanently, "Location", "/new")
	h.Page("/new")
	h.File("/sitemap.xml", h.Sitemap("/docs/listed"))
	other.Page("/b")

	first := h.crawlList(withLogin(crawl.Request{}), " "+h.URL+"/docs/a", h.URL+"/docs/a#top", h.URL+"/copy", h.URL+"/old", other.URL+"/b", h.URL+"/none")

	assert.Equal(t, map[string]string{
		"/docs/a": "added", "/copy": "added", "/old": "skipped redirect", "/new": "added", other.URL + "/b": "added", "/none": "failed http_status",
	}, first.states)
	assert.Equal(t, []any{h.URL + "/docs/a", 6}, []any{first.URL, first.URLCount})
	assert.True(t, first.Diagnostics.Has("credentials_withheld"), first.Diagnostics)

	h.Handle("/copy", nil)
	second := h.crawlList(withLogin(crawl.Request{Prune: true}), h.URL+"/docs/a", h.URL+"/copy", h.URL+"/none")
	assert.Equal(t, map[string]string{"/docs/a": "unchanged same_source", "/copy": "removed http_status", "/none": "failed http_status"}, second.states)
	assert.False(t, h.isIndexed("/copy"))
	assert.True(t, h.isIndexed("/new"), "a page that the list no longer names stays")
}

func TestAListMayBeTheLinesOfAFile(t *testing.T) {
	h := newHarness(t)
	h.Page("/a")
	h.Page("/b")
	lines := []string{"\uFEFF" + h.URL + "/a\r", "\r", h.URL + "/b\r", ""}

	started, err := h.manager.Start(t.Context(), crawl.Request{URLs: lines, Render: page.RenderNever, IgnoreQuery: true})
	require.NoError(t, err)

	assert.Equal(t, []any{h.URL + "/a", 2}, []any{started.URL, started.URLCount})
	assert.Equal(t, page.Diagnostics{"field_ignored: ignoreQuery is for finding pages, and a crawl of urls reads just those"}, started.Diagnostics)
	assert.Equal(t, map[string]string{"/a": "added", "/b": "added"}, h.await(started.ID).states)
	_, err = h.manager.Start(t.Context(), crawl.Request{URLs: append(lines, "harbour")})
	assert.ErrorContains(t, err, `urls[4] is "harbour"`)
}
