package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

func (r rig) surface(session string) []byte {
	r.t.Helper()
	held, err := r.Surface(r.t.Context(), session)
	require.NoError(r.t, err)
	return held
}

// swap offers a snapshot for an hour, and returns the one before it.
func (r rig) swap(session, snapshot string, admit bool) (previous []byte) {
	r.t.Helper()
	require.NoError(r.t, r.SwapSurface(r.t.Context(), session, []byte(snapshot), time.Hour, func(held []byte) bool {
		previous = held
		return admit
	}))
	return previous
}

func TestSurface(t *testing.T) {
	t.Run("only what is admitted is kept, byte for byte", func(t *testing.T) {
		s := newRig(t)
		assert.Nil(t, s.swap("a", "1.50\x00\xff", true))
		assert.Equal(t, "1.50\x00\xff", string(s.swap("a", "refused", false)))
		assert.Equal(t, "1.50\x00\xff", string(s.replica().surface("a")))
		assert.Nil(t, s.surface("b"))
	})

	t.Run("a session expires unless a snapshot renews it", func(t *testing.T) {
		s := newRig(t)
		s.swap("idle", "1", true)
		s.swap("busy", "1", true)
		s.wait(time.Hour - time.Second)
		s.swap("busy", "2", true)
		s.swap("idle", "2", false)
		s.wait(2 * time.Second)

		assert.Nil(t, s.surface("idle"))
		assert.Nil(t, s.swap("idle", "3", false))
		s.sweep(store.Retention{})
		assert.EqualValues(t, 1, s.number(`SELECT count(*) FROM surface_sessions`))
		assert.Equal(t, "2", string(s.surface("busy")))
	})

	t.Run("racing swaps each see the one before", func(t *testing.T) {
		const swaps = 30
		s := newRig(t)
		replicas := []rig{s, s.replica()}
		seen := make([]string, swaps)
		race(t, swaps, func(i int) error {
			return replicas[i%2].SwapSurface(t.Context(), "a", []byte{byte(i)}, time.Hour, func(previous []byte) bool {
				seen[i] = string(previous)
				return true
			})
		})
		want := []string{""}
		for i := range swaps {
			want = append(want, string([]byte{byte(i)}))
		}
		assert.ElementsMatch(t, want, append(seen, string(s.surface("a"))))
	})
}
