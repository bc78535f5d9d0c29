package crawl_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

// cramped has no room for pages until it is freed, while the catalogue still has some.
type cramped struct {
	crawl.Service
	freed atomic.Bool
}

func (c *cramped) Keep(ctx context.Context, crawled service.Crawled, in service.IndexOptions) error {
	if !c.freed.Load() {
		return page.Errorf(page.CodeInternal, "the disk is full").Because(store.ErrDiskFull)
	}
	return c.Service.Keep(ctx, crawled, in)
}

func TestAFullDiskHoldsACrawlUpAndFailsNoPage(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/a")
	h.Page("/a")
	h.stop()
	disk := &cramped{Service: h.config.Service}
	h.config.Service = disk
	h.startManager()

	id := h.start(crawl.Request{}).ID
	require.Eventually(t, func() bool {
		stalled, err := h.manager.Get(t.Context(), id)
		return err == nil && stalled.Status == crawl.StatusRunning && stalled.Error == "the disk is full"
	}, hangTimeout, 10*time.Millisecond)
	disk.freed.Store(true)

	ended := h.await(id)
	assert.Equal(t, crawl.Counts{Total: 2, Added: 2}, ended.Counts)
	assert.Empty(t, ended.Error)
}
