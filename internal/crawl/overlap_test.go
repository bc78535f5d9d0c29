package crawl_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

func (h *harness) labels(path string, in service.IndexOptions) []string {
	labels, err := h.config.Service.IndexedLabels(h.t.Context(), page.IDOf(h.URL+path), in)
	require.NoError(h.t, err)
	return labels
}

func TestACrawlReplacesOnlyItsOwnLabels(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/docs/a", "/b")
	h.Page("/b")
	h.Page("/docs/", "/docs/a")
	h.Page("/docs/a")
	site, docs := crawl.Request{Labels: []string{"site", "both"}, Prune: true}, crawl.Request{URL: "/docs/", Labels: []string{"docs", "both"}}
	labels := func() []string { return h.labels("/docs/a", service.IndexOptions{}) }

	together := []crawl.Crawl{h.start(site), h.start(docs)}
	for _, started := range together {
		h.await(started.ID)
	}
	assert.Equal(t, []string{"both", "docs", "site"}, labels())
	for _, request := range []crawl.Request{site, docs} {
		assert.Equal(t, crawl.StateUnchanged, h.crawl(request).pages["/docs/a"].State, "neither replaces the other's reading")
	}

	docs.Labels = []string{"manual"}
	h.crawl(docs)
	assert.Equal(t, []string{"both", "manual", "site"}, labels())

	h.Page("/", "/b")
	assert.Equal(t, "removed unlinked", h.crawl(site).states["/docs/a"])
	assert.Equal(t, []string{"manual"}, labels(), "the other crawl still leads to it")
}

func TestACrawlKeepsTheLabelsOfASingleRequest(t *testing.T) {
	h := newHarness(t)
	h.Page("/")
	_, err := h.config.Service.(*service.Service).Browse(t.Context(), service.BrowseRequest{
		SnapshotRequest: service.SnapshotRequest{Visit: page.Visit{URL: h.URL}, Render: page.RenderNever, Labels: []string{"picked"}},
		Index:           &service.IndexOptions{},
	})
	require.NoError(t, err)
	h.crawl(crawl.Request{Labels: []string{"site"}})
	assert.Equal(t, []string{"picked", "site"}, h.labels("/", service.IndexOptions{}))
}

func TestACrawlChoosesItsCollections(t *testing.T) {
	h := crawled(t, "/a", "/b")
	named := crawl.Request{Index: service.IndexOptions{PagesCollection: "harbour"}, Labels: []string{"named"}, Prune: true}
	none := crawl.Request{Index: service.IndexOptions{Enabled: new(false)}, Prune: true}
	h.Page("/", "/a", "/b", "/c")
	h.Page("/c")
	for _, request := range []crawl.Request{named, none} {
		assert.Equal(t, 4, h.crawl(request).Counts.Added)
	}
	assert.Equal(t, []string{"named"}, h.labels("/a", named.Index))
	assert.False(t, h.isIndexed("/c"))

	h.Handle("/a", nil)
	h.File("/b", crawltest.Article("another subject", ""))
	for _, request := range []crawl.Request{named, none} {
		assert.Equal(t, crawl.Counts{Total: 4, Unchanged: 2, Changed: 1, Removed: 1}, h.crawl(request).Counts)
	}
	assert.Empty(t, h.labels("/a", named.Index))
	assert.True(t, h.isIndexed("/a"), "the default collections are another crawl's")
}
