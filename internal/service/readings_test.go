package service

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/page"
)

func TestReadingCache(t *testing.T) {
	cache := &readingCache{newReadings(1000)}
	var built atomic.Int32
	builds := func(id string, chars int) bool {
		before := built.Load()
		_, err := cache.get(t.Context(), readingKey{snapshotID: id}, func() (*reading, error) {
			built.Add(1)
			return readingOf(analyze.Structure{
				Snapshot: &page.Snapshot{Rendered: page.Rendered{Text: strings.Repeat("a", chars)}},
				Analysis: &page.Analysis{Envelope: page.Envelope{PageID: "page of " + id}},
			}), nil
		})
		assert.NoError(t, err)
		return built.Load() > before
	}

	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() { builds("a", 200) })
	}
	callers.Wait()
	assert.EqualValues(t, 1, built.Load(), "callers share one analysis")

	builds("b", 200)
	builds("a", 200)
	builds("c", 200)
	assert.False(t, builds("a", 200))
	assert.True(t, builds("b", 200), "the one that was used longest ago made room")

	builds("huge", 600)
	assert.False(t, builds("b", 200), "one that cannot fit pushes nothing out")

	cache.forget("page of b")
	assert.True(t, builds("b", 200))
}
