package service

import (
	"context"
	"errors"
	"maps"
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
// leave the newer one's documents. Large pages have a lane of their own, so that no small one waits for them.
type indexer struct {
	store *store.Store
	log   *zap.Logger
	// fresh spares a round from reading back what a waiting request has just stored.
	fresh sync.Map // analysis key → index.Documents

	// open is the context of the rounds, which outlive the requests that begin them.
	open   context.Context
	cancel context.CancelFunc

	small, large lane
}

// lane writes the pages of one size, in rounds. Requests that arrive during one round share the next.
type lane struct {
	// lockName is that of the lane's lock on the own index.
	lockName string
	// batch says what is written at once.
	batch   store.Selection
	inIndex index.Lane

	mu sync.Mutex
	// next is the round on the own index that has not begun yet, and last the latest of all.
	next, last *round
}

type round struct {
	done chan struct{}
	err  error
}

func newIndexer(kept *store.Store, log *zap.Logger) *indexer {
	x := &indexer{
		store: kept, log: log,
		small: lane{lockName: "index", batch: store.Selection{Sizes: store.SmallPages, Pages: batchPages, Entities: batchEntities}},
		large: lane{lockName: "index-large", batch: store.Selection{Sizes: store.LargePages, Pages: 1}, inIndex: index.LargeLane},
	}
	x.open, x.cancel = context.WithCancel(context.Background())
	return x
}

// close ends the rounds in progress. What they leave undone stays pending.
func (x *indexer) close() {
	x.cancel()
	for _, lane := range x.lanes(true) {
		lane.mu.Lock()
		last := lane.last
		lane.mu.Unlock()
		if last != nil {
			<-last.done
		}
	}
}

// lanes always has the small one, which also carries the entities of large pages.
func (x *indexer) lanes(withLarge bool) []*lane {
	if withLarge {
		return []*lane{&x.small, &x.large}
	}
	return []*lane{&x.small}
}

func (x *indexer) remember(analysisKey string, documents index.Documents) (forget func()) {
	x.fresh.Store(analysisKey, documents)
	return func() { x.fresh.Delete(analysisKey) }
}

// sync returns when the back end holds all that was stored before the call, or else all but the
// collections that its error, of type failures, names. Without withLarge it passes over large pages.
func (x *indexer) sync(ctx context.Context, to backend, withLarge bool) error {
	if to.borrowed {
		// Each request brings its own key to such a server, so none can share a round.
		return x.drain(ctx, to, x.lanes(withLarge)...)
	}
	var rounds []*round
	for _, lane := range x.lanes(withLarge) {
		rounds = append(rounds, lane.join(func() error { return x.drain(x.open, to, lane) }))
	}
	failed, expired := failures{}, time.After(syncPatience)
	for _, joined := range rounds {
		select {
		case <-joined.done:
		case <-ctx.Done():
			return ctx.Err()
		case <-expired:
			return page.Errorf(page.CodeIndexUnavailable, "the index is behind; the page is stored, and will be searchable once it has caught up")
		}
		some, isPartial := errors.AsType[failures](joined.err)
		if joined.err != nil && !isPartial {
			return joined.err
		}
		maps.Copy(failed, some)
	}
	return failed.err()
}

// join returns the round that has not begun yet. A new one will run drain.
func (l *lane) join(drain func() error) *round {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next != nil {
		return l.next
	}
	current, previous := &round{done: make(chan struct{})}, l.last
	l.next, l.last = current, current
	go func() {
		defer close(current.done)
		if previous != nil {
			<-previous.done
		}
		l.mu.Lock()
		l.next = nil
		l.mu.Unlock()
		current.err = drain()
	}()
	return current
}
