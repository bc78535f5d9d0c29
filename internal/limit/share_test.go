package limit_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

// flood makes so many attempts as a tenant.
func flood(t *testing.T, s *limit.Semaphore, name string, priority limit.Priority, count int) (attempts []*attempt) {
	for range count {
		attempts = append(attempts, try(tenant.With(t.Context(), name), s, priority, 1))
	}
	return attempts
}

func holders(attempts []*attempt) (count int) {
	for _, a := range attempts {
		if a.holds() {
			count++
		}
	}
	return count
}

func TestATenantLeavesRoomForAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(4, 1, 5)
		greedy := flood(t, s, "greedy", limit.Foreground, 9)
		require.Equal(t, 3, holders(greedy), "all but the reserve")
		assert.Equal(t, page.CodeBusy, page.CodeOf(greedy[8].err))

		modest := flood(t, s, "modest", limit.Foreground, 1)[0]
		require.True(t, modest.holds())
		modest.release()
		greedy[0].release()
		assert.Equal(t, 2, holders(greedy[1:]), "half, as the other may be back")

		time.Sleep(30 * time.Second)
		greedy[1].release()
		assert.Equal(t, 3, holders(greedy[2:]))
	})
}

func TestTenantsTakeTurnsAndQueueApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(1, 0, 2)
		first, second := flood(t, s, "first", limit.Foreground, 3), flood(t, s, "second", limit.Foreground, 2)
		for _, next := range []*attempt{first[0], second[0], first[1], second[1], first[2]} {
			require.True(t, next.holds())
			next.release()
		}
	})
}

func TestAFloodDoesNotStarveAnothersCrawl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(4, 1, 20)
		greedy, crawl := flood(t, s, "greedy", limit.Foreground, 10), flood(t, s, "crawler", limit.Background, 5)
		greedy[0].release()
		assert.Equal(t, []int{2, 2}, []int{holders(greedy[1:]), holders(crawl)})
	})
}

func TestAFloodOfPagesLeavesTheCoresToAModestTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(4, 1, 20)
		s.Beside = limit.NewCPU(nil)
		greedy := flood(t, s, "greedy", limit.Foreground, 10)
		release, err := s.Beside.Acquire(tenant.With(t.Context(), "modest"), "read")
		require.NoError(t, err)
		release()
		for _, a := range greedy[:3] {
			a.release()
		}
		assert.Equal(t, 1, holders(greedy[3:]))

		time.Sleep(3 * time.Second)
		greedy[3].release()
		assert.Equal(t, 3, holders(greedy[4:]))
	})
}
