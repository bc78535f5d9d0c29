package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

func TestResults(t *testing.T) {
	s, ctx := newRig(t), t.Context()
	s.save(visit("a", "a1", time.Hour), visit("a", "a2", 0), visit("b", "b1", 0), visit("c", "c1", 0))
	require.NoError(t, s.CreateCrawl(ctx, store.Crawl{ID: "job"}, "{}", func(tx *store.CrawlTx) error {
		for i, snapshotID := range []string{"a1", "b1", "c1", "a2"} {
			if err := tx.SaveResult(ctx, snapshotID[:1], int64(i+1), store.NewResult(snapshotID, []byte(snapshotID))); err != nil {
				return err
			}
		}
		return nil
	}))
	a, b, c := []byte("a2"), []byte("b1"), []byte("c1")
	results := func(after int64, count, maxBytes int) store.Results {
		found, err := s.Results(ctx, "job", after, count, maxBytes)
		require.NoError(t, err)
		return found
	}
	assert.Equal(t, store.Results{Documents: [][]byte{a, b, c}, Stored: 3}, results(0, 3, 6), "a page that is read again keeps its place")
	assert.Equal(t, store.Results{Documents: [][]byte{a, b}, Next: 2, Stored: 3}, results(0, 3, 5))
	assert.Equal(t, store.Results{Documents: [][]byte{a, b}, Next: 2, Stored: 3}, results(0, 2, 6))
	assert.Equal(t, store.Results{Documents: [][]byte{b}, Next: 2, Stored: 3}, results(1, 3, 1), "one that is too large still comes")
	assert.Empty(t, results(3, 3, 6).Documents)

	require.NoError(t, s.DeletePage(ctx, "b"))
	assert.Equal(t, store.Results{Documents: [][]byte{a, c}, Stored: 2}, results(0, 3, 6))
}
