package limit_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

func newSemaphore(capacity, reserved int64, queue int) *limit.Semaphore {
	return &limit.Semaphore{Capacity: capacity, Reserved: reserved, Queue: queue, Patience: time.Minute, Busy: limit.Busy(time.Second, "full")}
}

// attempt is an Acquire that runs beside the test.
type attempt struct {
	release func()
	err     error
}

func try(ctx context.Context, s *limit.Semaphore, priority limit.Priority, weight int64) *attempt {
	var a attempt
	go func() { a.release, a.err = s.Acquire(limit.WithPriority(ctx, priority), weight) }()
	synctest.Wait()
	return &a
}

func (a *attempt) holds() bool {
	synctest.Wait()
	return a.release != nil
}

func TestRequestsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(1, 0, 5)
		first := try(t.Context(), s, limit.Foreground, 1)
		idle, crawl, request := try(t.Context(), s, limit.Idle, 1), try(t.Context(), s, limit.Background, 1), try(t.Context(), s, limit.Foreground, 1)
		first.release()
		require.Equal(t, []bool{true, false, false}, []bool{request.holds(), crawl.holds(), idle.holds()})
		request.release()
		require.Equal(t, []bool{true, false}, []bool{crawl.holds(), idle.holds()})
		crawl.release()
		assert.True(t, idle.holds())
	})
}

func TestCrawlsLeaveTheReserveFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(2, 1, 0)
		assert.True(t, try(t.Context(), s, limit.Background, 1).holds())
		assert.False(t, try(t.Context(), s, limit.Background, 1).holds())
		assert.True(t, try(t.Context(), s, limit.Foreground, 1).holds())
	})
}

func TestACrawlNeverMakesARequestBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(1, 0, 0)
		crawl := try(t.Context(), s, limit.Background, 1)
		request := try(t.Context(), s, limit.Foreground, 1)
		assert.Equal(t, page.CodeBusy, page.CodeOf(try(t.Context(), s, limit.Foreground, 1).err), "another request may")
		time.Sleep(time.Hour)
		crawl.release()
		assert.True(t, request.holds())
	})
}

func TestAWaitEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(1, 0, 2)
		try(t.Context(), s, limit.Foreground, 1)
		ctx, hangUp := context.WithCancel(t.Context())
		gone, patient := try(ctx, s, limit.Foreground, 1), try(t.Context(), s, limit.Foreground, 1)
		assert.Equal(t, page.CodeBusy, page.CodeOf(try(t.Context(), s, limit.Foreground, 1).err), "the queue is full")
		hangUp()
		time.Sleep(2 * time.Minute)
		require.False(t, gone.holds() || patient.holds())
		assert.ErrorIs(t, gone.err, context.Canceled)
		assert.Equal(t, page.CodeBusy, page.CodeOf(patient.err))
		held, waiting := s.Load()
		assert.Equal(t, []any{int64(1), 0}, []any{held, waiting})
	})
}

func TestLightWorkPassesHeavyWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSemaphore(100, 25, 5)
		oversize, next := try(t.Context(), s, limit.Foreground, 1000), try(t.Context(), s, limit.Foreground, 1000)
		assert.True(t, try(t.Context(), s, limit.Foreground, 10).holds())
		require.Equal(t, []bool{true, false}, []bool{oversize.holds(), next.holds()})
		oversize.release()
		assert.True(t, next.holds())
	})
}

func TestMemoryIsHeldUntilTheRequestIsDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory, large := limit.NewMemory(64<<20), strings.Repeat("x", 4<<20)
		read := func(size int64) (done func(), err error) {
			ctx, done := memory.Track(t.Context())
			data, err := limit.ReadAll(ctx, strings.NewReader(large), size, 32<<20)
			if err == nil {
				require.Len(t, data, len(large))
				err = limit.ReservePage(ctx, large)
			}
			return done, err
		}
		first, err := read(int64(len(large)))
		require.NoError(t, err)
		second, err := read(-1)
		require.Equal(t, page.CodeBusy, page.CodeOf(err))
		assert.Positive(t, page.Public(err).RetryAfter)
		first()
		second()
		third, err := read(-1)
		require.NoError(t, err)
		third()
	})
}

func TestReadAllStopsAtItsLimit(t *testing.T) {
	text := strings.Repeat("x", 5<<20)
	for _, size := range []int64{-1, 0, 10, 5 << 20, 1 << 40} {
		for _, most := range []int{0, 7, 1 << 20, 1<<20 + 1, 6 << 20} {
			data, err := limit.ReadAll(t.Context(), strings.NewReader(text), size, most)
			require.NoError(t, err)
			assert.Len(t, data, min(most, len(text)))
		}
	}
}
