package crawl_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

// rarely does not come round by itself during a test.
const rarely = "@every 24h"

func (h *harness) schedule() crawl.Schedule {
	list, err := h.manager.Schedules(h.t.Context(), 0, 0)
	require.NoError(h.t, err)
	require.Len(h.t, list.Schedules, 1)
	return list.Schedules[0]
}

// turn has the one schedule come round, and returns it as it then stands.
func (h *harness) turn() (after crawl.Schedule) {
	before := h.schedule()
	crawltest.Hasten(h.t, h.store, "schedule")
	require.Eventually(h.t, func() bool {
		after = h.schedule()
		return after.NextRunAt.After(before.NextRunAt)
	}, hangTimeout, poll)
	return after
}

func TestAScheduleFiresOnceAndNeverOverlaps(t *testing.T) {
	h := newHarness(t)
	h.startManager() // a second replica
	asked, release := h.Held("/")
	first := h.start(crawl.Request{Schedule: rarely})
	<-asked

	skipped := h.turn()
	assert.Equal(t, []any{first.ScheduleID, first.ID, 1, 1}, []any{skipped.ID, skipped.LastCrawlID, skipped.Runs, skipped.SkippedRuns})
	release()
	h.await(first.ID)

	second := h.turn()
	assert.Equal(t, map[string]string{"/": "unchanged same_source"}, h.await(second.LastCrawlID).states)

	require.NoError(t, h.manager.DeleteSchedule(t.Context(), second.ID))
	assert.Equal(t, page.CodeNotFound, page.CodeOf(h.manager.DeleteSchedule(t.Context(), second.ID)))
	crawltest.Hasten(t, h.store, "schedule")
	require.Eventually(t, func() bool {
		next, err := h.manager.NextJob(t.Context())
		return err == nil && next.IsZero()
	}, hangTimeout, poll)
	crawls, err := h.manager.List(t.Context(), 0, 0)
	require.NoError(t, err)
	assert.Equal(t, 2, crawls.Total)
}

func TestASchedulesWebhookHearsOfEachChangeOnce(t *testing.T) {
	h := crawled(t, "/a", "/b")
	receiver, webhook := newWebhook(t)
	next := func() []string { return h.told(receiver.Await(h.turn().LastCrawlID)) }
	assert.Equal(t, []string{"crawl.completed"}, h.told(receiver.Await(h.start(crawl.Request{Schedule: rarely, Webhook: webhook}).ID)))

	h.File("/a", crawltest.Article("/a", "<p>The ferry now leaves at nine, and no longer calls at the island.</p>"))
	h.Handle("/b", nil)
	h.crawl(crawl.Request{}) // Another crawl meets the change first.
	assert.Equal(t, []string{"page.changed /a", "page.removed /b", "crawl.completed"}, next())
	assert.Equal(t, []string{"crawl.completed"}, next())

	h.Page("/b")
	assert.Equal(t, []string{"page.added /b", "crawl.completed"}, next())
}
