package crawl_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

func TestCrawlsShareAHostsSlotsAndLeaveRequestsTheirs(t *testing.T) {
	const slots = 4
	h := newHarness(t)
	h.Page("/single")
	var started []crawl.Crawl
	var held []string
	for _, folder := range []string{"/a/", "/b/"} {
		paths := crawltest.Numbered(folder+"held", slots+1)
		h.Page(folder, paths...)
		held = append(held, paths...)
	}
	_, release := h.Held(held...)
	for _, folder := range []string{"/a/", "/b/"} {
		started = append(started, h.start(crawl.Request{URL: folder}))
	}
	inFlight := func() int { return len(h.Requests("/a/held")) + len(h.Requests("/b/held")) }
	require.Eventually(t, func() bool { return inFlight() >= slots }, hangTimeout, 10*time.Millisecond)

	_, err := h.config.Loader.Load(t.Context(), page.Visit{URL: h.URL + "/single"}, page.RenderNever)

	require.NoError(t, err)
	assert.Equal(t, slots, inFlight())
	release()
	for _, each := range started {
		assert.Equal(t, slots+2, h.await(each.ID).Counts.Added)
	}
}

// Each page takes all the memory that crawls may have, and most wait for a probe.
func TestACrawlEndsInTheLeastMemory(t *testing.T) {
	h := newHarness(t)
	h.stop()
	h.config.Memory = limit.NewMemory(1 << 10)
	h.startManager()
	h.scripted(6)
	h.File("/app.js", fmt.Sprintf(fill, "#none", "otters"))

	assert.Equal(t, crawl.Counts{Total: 7, Added: 7}, h.crawl(auto).Counts)
}
