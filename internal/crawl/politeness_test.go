package crawl_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
)

func TestObeysRobots(t *testing.T) {
	h := newHarness(t)
	h.File("/robots.txt", "User-agent: *\nDisallow: /\n\nUser-agent: SemanticBrowser\nDisallow: /private\nAllow: /private/open")
	h.Page("/", "/private/a", "/private/open", "/detour", "/quiet", "/header", "/headers", "/end")
	h.Page("/private/open")
	h.Status("/detour", http.StatusFound, "Location", "/private/b")
	h.File("/quiet", crawltest.Article("quiet", `<meta name="ROBOTS" content="noindex">`, "/behind"))
	h.Page("/behind")
	h.Status("/header", http.StatusOK, "X-Robots-Tag", "semanticbrowser: noindex")
	h.Status("/headers", http.StatusOK, "X-Robots-Tag", "googlebot: nofollow", "X-Robots-Tag", "noindex")
	h.File("/end", crawltest.Article("end", `<meta name="robots" content="nofollow">`, "/beyond"))

	assert.Equal(t, map[string]string{
		"/": "added", "/private/a": "skipped robots", "/private/open": "added", "/detour": "skipped robots",
		"/quiet": "skipped noindex", "/behind": "added", "/header": "skipped noindex", "/headers": "skipped noindex", "/end": "added",
	}, h.crawl(crawl.Request{}).states)
	assert.Len(t, h.Requests("/private"), 1)
	require.Len(t, h.Requests("/robots.txt"), 1)
	assert.Contains(t, h.Requests("/robots.txt")[0].Header.Get("User-Agent"), "SemanticBrowser")
}

func TestACrawlThatMayIndexNothingSaysWhy(t *testing.T) {
	h := newHarness(t)
	h.Status("/", http.StatusMovedPermanently, "Location", "/home")
	h.File("/home", crawltest.Article("home", `<meta name="robots" content="noindex">`))

	result := h.crawl(crawl.Request{})

	assert.Equal(t, crawl.StatusCompleted, result.Status)
	assert.Equal(t, page.Diagnostics{
		"nothing_indexed: every URL was skipped, such as " + h.URL + "/home (noindex: the page asks not to be indexed)",
	}, result.Diagnostics)
}

func TestABrokenRobotsFileAllowsNothing(t *testing.T) {
	h := newHarness(t)
	h.Status("/robots.txt", http.StatusInternalServerError)
	h.Page("/")

	result := h.crawl(crawl.Request{})

	assert.Equal(t, crawl.StatusFailed, result.Status)
	assert.Contains(t, result.Error, "robots.txt answered 500")
	assert.Equal(t, h.Requests("/robots.txt"), h.Requests("/"))
}

func TestARobotsFileThatRedirectsWithoutEndIsMissing(t *testing.T) {
	h := newHarness(t)
	h.Status("/robots.txt", http.StatusFound, "Location", "/robots.txt")
	h.Page("/")

	assert.Equal(t, map[string]string{"/": "added"}, h.crawl(crawl.Request{}).states)
}

func TestAServerErrorIsTriedThreeTimes(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/down")
	h.Status("/down", http.StatusBadGateway)

	assert.Equal(t, map[string]string{"/": "added", "/down": "failed http_status"}, h.crawl(crawl.Request{}).states)
	assert.Len(t, h.Requests("/down"), 3)
}

func TestRetryAfterPausesTheHostForEveryCrawl(t *testing.T) {
	h := newHarness(t)
	h.Status("/busy", http.StatusTooManyRequests, "Retry-After", "3")
	h.Page("/other")
	refused := h.start(crawl.Request{URL: "/busy"})
	for event, err := range h.manager.Events(t.Context(), refused.ID, 0) {
		if require.NoError(t, err); event.Class == runevent.ClassToolFailed {
			break
		}
	}
	h.Page("/busy")

	assert.Equal(t, 1, h.crawl(crawl.Request{URL: "/other"}).Counts.Added)
	assert.Equal(t, 1, h.await(refused.ID).Counts.Added)
	busy := h.Requests("/busy")
	for _, later := range []crawltest.Request{busy[1], h.Requests("/other")[0]} {
		assert.GreaterOrEqual(t, later.At.Sub(busy[0].At), 3*time.Second)
	}
}

func TestReplicasShareACrawlAndItsPacing(t *testing.T) {
	const delay = 100 * time.Millisecond
	h := newHarness(t)
	h.startManager()
	h.File("/robots.txt", "User-agent: *\nCrawl-delay: 0.1")
	paths := crawltest.Numbered("/p", 20)
	h.Page("/", paths...)
	for _, path := range paths {
		h.Page(path, paths...)
	}

	started := time.Now()
	result := h.crawl(crawl.Request{})

	assert.Equal(t, crawl.Counts{Total: 21, Added: 21}, result.Counts)
	requests := h.Requests("/p")
	require.Len(t, requests, len(paths))
	for i, request := range requests {
		assert.GreaterOrEqual(t, request.At.Sub(started), time.Duration(i+1)*delay)
	}
}
