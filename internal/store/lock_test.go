package store_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLock(t *testing.T) {
	s := newRig(t)
	replicas := []rig{s, s.replica()}

	t.Run("one holds it at a time, and the many who wait leave it room to work", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var holders atomic.Int32
		race(t, 60, func(i int) error {
			unlock, err := replicas[i%2].Lock(ctx, "crowded")
			if err != nil {
				return err
			}
			defer unlock()
			defer holders.Add(-1)
			assert.EqualValues(t, 1, holders.Add(1))
			_, err = replicas[i%2].Save(ctx, visit("p", fmt.Sprint("s", i), 0))
			return err
		})
	})

	t.Run("it outlives the context that took it, and a waiter may give up", func(t *testing.T) {
		taking, cancel := context.WithCancel(t.Context())
		unlock, err := s.Lock(taking, "held")
		require.NoError(t, err)
		cancel()
		for _, waiter := range replicas {
			impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			_, err := waiter.Lock(impatient, "held")
			cancel()
			require.ErrorIs(t, err, context.DeadlineExceeded)

			unlockOther, err := waiter.Lock(t.Context(), "../another/name")
			require.NoError(t, err)
			unlockOther()
		}
		unlock()
		unlock() // does nothing
		for _, waiter := range replicas {
			unlock, err := waiter.Lock(t.Context(), "held")
			require.NoError(t, err)
			unlock()
		}
	})
}
