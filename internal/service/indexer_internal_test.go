package service

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"semantic-browser/internal/store"
)

func TestRoundGathersOnlyACrawlsPages(t *testing.T) {
	kept, err := store.Open(t.Context(), store.Config{Dir: t.TempDir()})
	require.NoError(t, err)
	defer kept.Close()
	waiting := make(chan struct{}, 1)
	x := newIndexer(kept, zap.NewNop(), func() bool {
		select {
		case waiting <- struct{}{}:
		default:
		}
		return true
	})
	defer x.close()

	<-x.join(backend{}, &x.small, true).done
	assert.Empty(t, waiting, "a request waits for no other page")

	first := x.join(backend{}, &x.small, false)
	<-waiting
	assert.Same(t, first, x.join(backend{}, &x.small, false))
	<-first.done // It does not wait for ever.
	require.NoError(t, first.err)
}
