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

func TestAReadMayReuseACrawledPage(t *testing.T) {
	h := crawled(t, "/changed")
	h.Page("/", "/changed", "/shell")
	h.File("/changed", crawltest.Article("another subject", ""))
	h.File("/shell", `<title>Shell</title><p>Loading</p><script></script>`)
	h.Page("/private")
	result := h.crawl(crawl.Request{})
	h.crawl(withLogin(crawl.Request{URL: "/private"}))
	assert.False(t, *h.snapshot("/changed").Page.Credentials, "an ETag is no credential")

	for _, test := range []struct {
		path   string
		render page.Render
		reused bool
	}{
		{"/changed", "", true},
		{"/changed", page.RenderAuto, true},
		{"/changed", page.RenderNever, true},
		{"/changed", page.RenderAlways, false},
		{"/shell", page.RenderNever, true},
		{"/shell", "", false},
		{"/private", page.RenderNever, false},
	} {
		reply, err := h.config.Service.(*service.Service).Read(t.Context(), service.ReadRequest{
			Visit: page.Visit{URL: h.URL + test.path}, Render: test.render, MaxAgeMs: hangTimeout.Milliseconds(),
		})
		require.NoError(t, err)
		assert.Equal(t, test.reused, reply.Reused, test)
		assert.Equal(t, test.reused, reply.SnapshotID == result.pages[test.path].SnapshotID, test)
	}
}
