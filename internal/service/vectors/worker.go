// Package vectors gives indexed pages their vectors, in the background. Like the rest
// of the index they follow the store, so a crash loses at most the work of one turn.
package vectors

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/model"
	"semantic-browser/internal/store"
)

const (
	// pollEvery is how soon the pages of another process, or a model that was pulled, are noticed.
	pollEvery = 2 * time.Second
	// checkEvery is how soon an idle index that lost its vectors is refilled. Each look costs a request.
	checkEvery = 15 * time.Second
	// batchPages spread the fixed cost of a write to the index.
	batchPages = 16
	// lockName is that of the lock on the index's vectors, which replicas share.
	lockName = "vectors"
)

// Config holds the parts that a Worker works with.
type Config struct {
	Store  *store.Store
	Index  index.Index
	Models *model.Models
	CPU    *limit.CPU
	// Rendering returns how many pages are in the browser, whose work the CPU limiter does not see.
	Rendering func() int
	// Indexing reports whether pages are being written to the index, which it does not see either.
	Indexing func() bool
	// Documents returns what an entry puts in the index.
	Documents func(context.Context, store.PageEntry) (index.Documents, error)
	Logger    *zap.Logger
}

// Worker embeds what is pending.
type Worker struct {
	Config
	woken chan struct{}
	// adopted is the id of the model for which this process last claimed the index.
	adopted string
	checked time.Time
	// started is set once the index is known to be in order, but for what is pending.
	started atomic.Bool
}

// New returns a Worker that does nothing until it is Run.
func New(config Config) *Worker { return &Worker{Config: config, woken: make(chan struct{}, 1)} }

// Wake tells the worker that there is more to do.
func (w *Worker) Wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// Pending counts, up to most, the pages that lack vectors. A change of model that the worker has yet to notice counts too.
func (w *Worker) Pending(ctx context.Context, most int) (int, error) {
	pending, err := w.Store.CountUnembedded(ctx, most)
	if err != nil || pending > 0 || w.started.Load() {
		return pending, err
	}
	// Nothing says yet that the vectors are there, and are this model's.
	return w.Store.CountIndexed(ctx, "")
}

// Rewrite has the index given every page's vectors again. Those that the store keeps are not made anew.
func (w *Worker) Rewrite(ctx context.Context) error {
	unlock, err := w.Store.Lock(ctx, lockName)
	if err != nil {
		return err
	}
	defer unlock()
	held, err := w.Store.VectorModel(ctx)
	if err != nil {
		return err
	}
	return w.Store.ResetVectors(ctx, held)
}

// Run works until ctx ends.
func (w *Worker) Run(ctx context.Context) {
	ctx = limit.WithPriority(ctx, limit.Idle)
	for failing := false; ctx.Err() == nil; {
		unfinished, err := w.round(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			w.Logger.Warn("vectors cannot be made for now, so search goes by words", zap.Error(err))
		}
		woken := w.woken
		if failing = err != nil; failing {
			woken = nil // Or each new page would try a failing server again.
		} else if unfinished {
			continue
		}
		select {
		case <-ctx.Done():
		case <-woken:
		case <-time.After(pollEvery):
		}
	}
}

// round gives each pending page a turn, and reports whether any needs another.
func (w *Worker) round(ctx context.Context) (unfinished bool, err error) {
	if due, err := w.isDue(ctx); err != nil || !due {
		return false, err
	}
	embedder, err := w.Models.Embedder(ctx)
	if err != nil {
		return false, err
	}
	for after := ""; ; {
		pages, finished, err := w.embedBatch(ctx, embedder, after)
		if err != nil || len(pages) == 0 {
			return unfinished, err
		}
		after, unfinished = pages[len(pages)-1][0].PageID, unfinished || finished < len(pages)
	}
}

// isDue spares a server that indexes nothing the memory of the model.
func (w *Worker) isDue(ctx context.Context) (bool, error) {
	pending, err := w.Store.CountUnembedded(ctx, 1)
	if err != nil || pending > 0 || time.Since(w.checked) < checkEvery {
		return pending > 0, err
	}
	held, err := w.Store.VectorModel(ctx)
	if w.started.Load() {
		w.checked = time.Now()
	}
	return held != "", err
}

// embedBatch takes the pending pages after an id, and counts those that it finished.
func (w *Worker) embedBatch(ctx context.Context, embedder model.Embedder, after string) (pages [][]store.PageEntry, finished int, err error) {
	unlock, err := w.Store.Lock(ctx, lockName)
	if err != nil {
		return nil, 0, err
	}
	defer unlock()
	collection := index.Collection{Kind: index.Vectors, Dimensions: embedder.Dimensions()}
	if err := w.claim(ctx, embedder.ID(), collection); err != nil {
		return nil, 0, err
	}
	if pages, err = w.Store.Unembedded(ctx, after, batchPages); err != nil {
		return nil, 0, err
	}
	var changes []index.Change
	var done []store.PageEntry
	for _, entries := range pages {
		embeddings, isWhole, err := w.embedPage(ctx, embedder, entries)
		if err != nil {
			return nil, 0, err
		}
		if isWhole {
			change := index.Change{Collection: collection, Key: entries[0].PageID, Documents: index.Documents{Embeddings: embeddings}}
			changes, done = append(changes, change), append(done, entries...)
		}
	}
	if len(changes) == 0 {
		return pages, 0, nil
	}
	if err := w.Index.Apply(ctx, changes); err != nil {
		return nil, 0, err
	}
	return pages, len(changes), w.Store.MarkEmbedded(ctx, done)
}

var errOtherModel = errors.New("a replica that started later embeds with another model; give all of them the same one")

// claim empties a collection that is lost or is another model's, and has every page embedded again.
// A process claims it only once for its model, or replicas that disagree would undo each other's work.
func (w *Worker) claim(ctx context.Context, modelID string, collection index.Collection) error {
	held, err := w.Store.VectorModel(ctx)
	if err != nil {
		return err
	}
	if held != modelID && held != "" && w.adopted == modelID {
		return errOtherModel
	}
	collections := []index.Collection{collection}
	missing, err := w.Index.Missing(ctx, collections)
	if err != nil {
		return err
	}
	if held != modelID || len(missing) > 0 {
		// Whoever cannot write to the index must not give it up.
		if err := w.Index.Ping(ctx); err != nil {
			return err
		}
		// Until the last step no model has the index, so a crash between them starts over.
		if err := w.Store.ResetVectors(ctx, ""); err != nil {
			return err
		}
		if err := w.Index.Rebuild(ctx, collections, func(func([]index.Change, error) bool) {}); err != nil {
			return err
		}
		if err := w.Store.ResetVectors(ctx, modelID); err != nil {
			return err
		}
	}
	w.adopted = modelID
	w.started.Store(true)
	return nil
}
