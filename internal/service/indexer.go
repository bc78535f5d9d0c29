package service

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// syncPatience is how long a request waits for an index that is far behind.
const syncPatience = 30 * time.Second

// indexer copies pending entries from the store to an index. It always writes
// what the store says now, under a lock that replicas share, so racing visits
// leave the newer one's documents. Requests that arrive during one round share the next.
type indexer struct {
	store *store.Store
	log   *zap.Logger
	// fresh spares a round from reading back what a waiting request has just stored.
	fresh sync.Map // analysis key → index.Documents

	// open is the context of the rounds, which outlive the requests that begin them.
	open   context.Context
	cancel context.CancelFunc

	mu sync.Mutex
	// next is the round on the own index that has not begun yet, and last the latest of all.
	next, last *round
}

type round struct {
	done chan struct{}
	err  error
}

func newIndexer(store *store.Store, log *zap.Logger) *indexer {
	x := &indexer{store: store, log: log}
	x.open, x.cancel = context.WithCancel(context.Background())
	return x
}

// close ends the round in progress. What it leaves undone stays pending.
func (x *indexer) close() {
	x.cancel()
	x.mu.Lock()
	last := x.last
	x.mu.Unlock()
	if last != nil {
		<-last.done
	}
}

func (x *indexer) remember(analysisKey string, documents index.Documents) (forget func()) {
	x.fresh.Store(analysisKey, documents)
	return func() { x.fresh.Delete(analysisKey) }
}

// sync returns when the back end holds all that was stored before the call,
// or else all but the collections that its error, of type failures, names.
func (x *indexer) sync(ctx context.Context, to backend) error {
	if to.borrowed {
		// Each request brings its own key to such a server, so none can share a round.
		return x.drain(ctx, to)
	}
	joined := x.join(to)
	select {
	case <-joined.done:
		return joined.err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(syncPatience):
		return page.Errorf(page.CodeIndexUnavailable, "the index is behind; the page is stored, and will be searchable once it has caught up")
	}
}

func (x *indexer) join(to backend) *round {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.next != nil {
		return x.next
	}
	current, previous := &round{done: make(chan struct{})}, x.last
	x.next, x.last = current, current
	go func() {
		defer close(current.done)
		if previous != nil {
			<-previous.done
		}
		x.mu.Lock()
		x.next = nil
		x.mu.Unlock()
		current.err = x.drain(x.open, to)
	}()
	return current
}
