package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

func TestAScheduleKeepsItsNewestCrawlsAndThoseWithNotices(t *testing.T) {
	s, ctx, at := newRig(t), t.Context(), time.Now()
	require.NoError(t, s.CreateCrawl(ctx, store.Crawl{ID: "unscheduled", CreatedAt: at}, "{}", func(*store.CrawlTx) error { return nil }))

	require.NoError(t, s.CreateSchedule(ctx, "daily", at, "{}", func(schedule *store.ScheduleTx) error {
		for _, id := range []string{"first", "untold", "third", "fourth", "fifth"} {
			at = at.Add(time.Minute)
			require.NoError(t, schedule.CreateCrawl(ctx, store.Crawl{ID: id, CreatedAt: at}, "{}", func(tx *store.CrawlTx) error {
				if id != "untold" {
					return nil
				}
				return tx.AddNotices(ctx, []store.Notice{{Position: 1, Data: "{}"}})
			}))
		}
		return schedule.KeepCrawls(ctx, 2)
	}))

	crawls, _, err := s.Crawls(ctx, 10, 0)
	require.NoError(t, err)
	var ids []string
	for _, crawl := range crawls {
		ids = append(ids, crawl.ID)
	}
	assert.Equal(t, []string{"fifth", "fourth", "untold", "unscheduled"}, ids)
}
