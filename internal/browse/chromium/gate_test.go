package chromium

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

// arrive joins the gate, and returns once the caller is in or waiting.
func arrive(ctx context.Context, g *gate, rank priority) <-chan error {
	result := make(chan error, 1)
	go func() { result <- g.enter(ctx, rank) }()
	synctest.Wait()
	return result
}

func TestGate_BackgroundYields(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate(2, 1)
		require.NoError(t, g.enter(t.Context(), background))
		crawl := arrive(t.Context(), g, background)
		require.Empty(t, crawl, "the last place is kept for the foreground")
		require.NoError(t, g.enter(t.Context(), foreground))

		caller := arrive(t.Context(), g, foreground)
		g.leave(background)
		require.NoError(t, <-caller)

		time.Sleep(10 * maxQueueWait)
		require.Empty(t, crawl)
		g.leave(foreground)
		assert.NoError(t, <-crawl)
	})
}

func TestGate_GivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate(1, 2)
		require.NoError(t, g.enter(t.Context(), foreground))
		ctx, hangUp := context.WithCancel(t.Context())
		impatient, patient := arrive(ctx, g, foreground), arrive(t.Context(), g, foreground)

		hangUp()
		assert.ErrorIs(t, <-impatient, context.Canceled)
		assert.Equal(t, page.CodeBusy, page.CodeOf(<-patient))
		assert.Equal(t, Stats{Capacity: 1, InUse: 1}, g.stats())
	})
}

func TestGate_WithoutAQueue(t *testing.T) {
	g := newGate(1, 0)
	require.NoError(t, g.enter(t.Context(), foreground))
	assert.Equal(t, page.CodeBusy, page.CodeOf(g.enter(t.Context(), foreground)))
}
