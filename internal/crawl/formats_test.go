package crawl_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

func TestDocumentsAreTakenAndPicturesAndFeedsOnlyByName(t *testing.T) {
	const feed = `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>
		<item><title>Dredging</title><description>The channel is dredged in May.</description></item></channel></rss>`
	h := newHarness(t)
	serve := func(path, contentType, body string) {
		h.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		})
	}
	h.Page("/", "/berths.csv", "/news.rss", "/feed", "/feed.xml", "/photo", "/logo.png")
	serve("/berths.csv", "text/csv", "Berth,Depth\nNorth,4\nSouth,6\n")
	serve("/news.rss", "application/rss+xml", feed)
	serve("/feed", "application/rss+xml", feed)
	serve("/feed.xml", "text/xml", feed)
	serve("/photo", "image/png", "It would fail if it were read.")
	const skipped = "skipped unsupported_content"

	assert.Equal(t, map[string]string{
		"/": "added", "/berths.csv": "added",
		"/news.rss": skipped, "/feed": skipped, "/feed.xml": skipped, "/photo": skipped, "/logo.png": skipped,
	}, h.crawl(crawl.Request{Include: []string{"/"}}).states)
	assert.Empty(t, h.Requests("/news.rss"))

	named := h.crawl(crawl.Request{Include: []string{"/", "*.rss", "/feed"}})
	assert.Subset(t, named.states, map[string]string{"/news.rss": "added", "/feed": "added", "/feed.xml": "added", "/photo": skipped})
	assert.Contains(t, named.pages["/photo"].Reason, "include")

	assert.Equal(t, skipped, h.crawl(crawl.Request{Render: page.RenderAlways}).states["/feed"])
	assert.Equal(t, "added", h.crawl(crawl.Request{URL: "/news.rss"}).states["/news.rss"], "the start is named")
}
