package service

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	// batchPages and batchEntities spread a commit's fixed cost, within tens of megabytes.
	batchPages, batchEntities = 32, 4000
	// syncPatience is how long a request waits for an index that is far behind.
	syncPatience = 30 * time.Second
	// batchTimeout ends a write to a hung index, which would otherwise hold the lock.
	batchTimeout = 5 * time.Minute
)

// backend is an index, and the store's name for it.
type backend struct {
	// server is empty for the service's own index.
	server string
	index  index.Index
}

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

// sync returns when the back end holds all that was stored before the call.
func (x *indexer) sync(ctx context.Context, to backend) error {
	if to.server != "" {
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

func (x *indexer) drain(ctx context.Context, to backend) error {
	selection := store.Selection{Server: to.server, Pending: true, Pages: batchPages, Entities: batchEntities}
	for more := true; more; {
		var err error
		if more, err = x.applyBatch(ctx, to, &selection); err != nil {
			return err
		}
	}
	return nil
}

// applyBatch writes the selected batch, and moves the selection past it.
func (x *indexer) applyBatch(ctx context.Context, to backend, selection *store.Selection) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	unlock, err := x.lock(ctx, to)
	if err != nil {
		return false, err
	}
	defer unlock()
	entries, err := x.store.Entries(ctx, *selection)
	if err != nil || len(entries.Pages)+len(entries.Entities) == 0 {
		return false, err
	}
	changes, err := x.changesOf(ctx, entries)
	if err != nil {
		return false, err
	}
	if err := to.index.Apply(ctx, changes); err != nil {
		return false, err
	}
	return advance(selection, entries), x.store.MarkSynced(ctx, entries)
}

func (x *indexer) lock(ctx context.Context, to backend) (unlock func(), err error) {
	if to.server == "" {
		return x.store.Lock(ctx, "index")
	}
	return x.store.Lock(ctx, "index-"+page.Digest(to.server))
}

// advance moves a selection past a batch, and reports whether that was full.
func advance(selection *store.Selection, entries store.Entries) bool {
	pages := 0
	for _, entry := range entries.Pages {
		if entry.PageID != selection.AfterPage {
			selection.AfterPage = entry.PageID
			pages++
		}
	}
	for _, entry := range entries.Entities {
		selection.AfterEntity = entry.ID
	}
	return pages >= selection.Pages || len(entries.Entities) >= selection.Entities
}

// everything yields all that the own index should hold, and tells progress of the pages done.
func (x *indexer) everything(ctx context.Context, progress func(pages int)) iter.Seq2[[]index.Change, error] {
	return func(yield func([]index.Change, error) bool) {
		selection := store.Selection{Pages: batchPages, Entities: batchEntities}
		for more := true; more; {
			var changes []index.Change
			entries, err := x.store.Entries(ctx, selection)
			if err == nil {
				changes, err = x.changesOf(ctx, entries)
			}
			if !yield(changes, err) || err != nil {
				return
			}
			more = advance(&selection, entries)
			pages := map[string]bool{}
			for _, entry := range entries.Pages {
				pages[entry.PageID] = true
			}
			progress(len(pages))
		}
	}
}

func (x *indexer) changesOf(ctx context.Context, entries store.Entries) ([]index.Change, error) {
	var changes []index.Change
	read := map[string]index.Documents{"": {}}
	for _, entry := range entries.Pages {
		if index.Kind(entry.Kind) == index.Entities {
			continue // its documents are totals, below
		}
		documents, ok := read[entry.AnalysisKey]
		if !ok {
			var err error
			if documents, err = x.documents(ctx, entry); err != nil {
				return nil, err
			}
			read[entry.AnalysisKey] = documents
		}
		changes = append(changes, index.Change{Collection: collectionOf(entry.Collection), Key: entry.PageID, Documents: documents})
	}
	for _, entry := range entries.Entities {
		change := index.Change{Collection: collectionOf(entry.Collection), Key: entry.ID}
		if entry.Pages > 0 {
			change.Documents.Entities = []index.EntityDoc{{
				ID: entry.ID, Name: entry.Name, Type: entry.Type, Aliases: entry.Aliases, PageCount: entry.Pages, Mentions: entry.Mentions,
			}}
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (x *indexer) documents(ctx context.Context, entry store.PageEntry) (index.Documents, error) {
	if documents, ok := x.fresh.Load(entry.AnalysisKey); ok {
		return documents.(index.Documents), nil
	}
	analysis, err := x.store.Analysis(ctx, entry.AnalysisKey)
	if errors.Is(err, store.ErrDamaged) {
		// One bad file must not hold up every other page.
		x.log.Error("page left out of the index; browse it again", zap.String("pageId", entry.PageID), zap.Error(err))
		return index.Documents{}, nil
	}
	if err != nil {
		return index.Documents{}, err
	}
	return index.DocumentsOf(analysis), nil
}

func collectionOf(stored store.Collection) index.Collection {
	return index.Collection{Kind: index.Kind(stored.Kind), Name: stored.Name}
}
