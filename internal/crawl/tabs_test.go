package crawl_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

func TestPagesShareScriptsAndNoStorage(t *testing.T) {
	h := newHarness(t)
	h.Handle("/count.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = io.WriteString(w, `document.write('Found: ' + [document.cookie, localStorage.length, sessionStorage.length]);
			document.cookie = 'seen=1'; localStorage.seen = sessionStorage.seen = 1`)
	})
	paths := crawltest.Numbered("/page", 8)
	for _, path := range paths {
		h.File(path, crawltest.Article(path, "<p><script src=/count.js></script></p>"))
	}
	h.Page("/", paths...)

	h.crawl(crawl.Request{URL: "/", Render: page.RenderAlways})
	for _, path := range paths {
		assert.Contains(t, h.snapshot(path).Rendered.Text, "Found: ,0,0", path)
	}
	fetched := len(h.Requests("/count.js"))
	assert.Less(t, fetched, len(paths))

	h.crawl(crawl.Request{URL: paths[0], Render: page.RenderAlways})
	assert.Greater(t, len(h.Requests("/count.js")), fetched, "another crawl has other tabs")
}
