package service

import (
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	// syncPatience is how long a request waits for an index that is far behind.
	syncPatience = 30 * time.Second
	// A write costs about as much as a page does, so a busy crawl's pages gather first: up to
	// half of its workers, and for no longer than a page takes in the browser.
	gatherPages, gatherTime = 8, time.Second
	// gatherPoll is short beside a write, as a request that joins may wait that long.
	gatherPoll = 10 * time.Millisecond
)

// indexer copies pending entries from the store to an index. It always writes
// what the store says now, under a lock that replicas share, so racing visits
// leave the newer one's documents. Large pages have a lane of their own, so that no small one waits for them.
type indexer struct {
	store *store.Store
	log   *zap.Logger
	// isBusy reports whether the cores have other work, so that a round loses nothing by waiting.
	isBusy func() bool
	// writing counts the rounds that have begun.
	writing atomic.Int32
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
	// wanted is how many more pages it would wait for. The lane's lock guards it.
	wanted int
}

func newIndexer(kept *store.Store, log *zap.Logger, isBusy func() bool) *indexer {
	x := &indexer{
		store: kept, log: log, isBusy: isBusy,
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
		rounds = append(rounds, x.join(to, lane, limit.PriorityOf(ctx) == limit.Foreground))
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

// join returns the lane's round that has not begun yet. One that a request has joined gathers no further.
func (x *indexer) join(to backend, l *lane, isRequest bool) *round {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == nil {
		current, previous := &round{done: make(chan struct{}), wanted: min(gatherPages, l.batch.Pages)}, l.last
		l.next, l.last = current, current
		go func() {
			defer close(current.done)
			if previous != nil {
				<-previous.done
			}
			x.gather(l)
			x.writing.Add(1)
			defer x.writing.Add(-1)
			current.err = x.drain(x.open, to, l)
		}()
	}
	if l.next.wanted--; isRequest {
		l.next.wanted = 0
	}
	return l.next
}

// gather waits for pages to join the lane's next round, and then closes it to more.
func (x *indexer) gather(l *lane) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for began := time.Now(); l.next.wanted > 0 && time.Since(began) < gatherTime && x.open.Err() == nil && x.isBusy(); {
		l.mu.Unlock()
		time.Sleep(gatherPoll)
		l.mu.Lock()
	}
	l.next = nil
}

func (x *indexer) isWriting() bool { return x.writing.Load() > 0 }
