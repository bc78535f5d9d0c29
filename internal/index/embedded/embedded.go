// Package embedded is the embedded search index. It keeps each collection in
// bleve's storage engine, scorch, and reads the postings itself: that is several
// times cheaper than bleve's mappings and searchers, and lets it rank as
// package rank says.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	api "github.com/blevesearch/bleve_index_api"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/page"
)

// Index is the embedded index in one folder, which one process may open at a time.
type Index struct {
	record.Finder

	dir   string
	lock  *flock.Flock
	queue *api.AnalysisQueue

	// writing is held by Apply, Rebuild and Close, which alone change collections.
	writing sync.Mutex
	mu      sync.RWMutex
	// collections is by slug, and nil once the index is closed.
	collections map[string]*collection
}

var _ index.Index = (*Index)(nil)

// Open opens the index in dir, creating the folder if need be. Collections that
// are damaged or outdated are discarded, and so are Missing.
func Open(dir string) (*Index, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the index folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the index: %w", err)
	} else if !locked {
		return nil, page.Errorf(page.CodeIndexUnavailable,
			"another process is using the index in %s; stop it, or give this one its own SB_DATA_DIR", dir)
	}
	x := &Index{dir: dir, lock: lock, queue: api.NewAnalysisQueue(runtime.GOMAXPROCS(0)), collections: map[string]*collection{}}
	x.Finder = x.find
	if err := x.load(); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

func errClosed() error {
	return page.Errorf(page.CodeIndexUnavailable, "the index is closed; try again once the server has restarted")
}

func errWriting(cause error) error {
	if cause == nil {
		return nil
	}
	return page.Errorf(page.CodeIndexUnavailable, "the index could not be written; check the space and permissions of SB_DATA_DIR").Because(cause)
}

// Apply implements index.Index.
func (x *Index) Apply(ctx context.Context, changes []index.Change) error {
	batches, err := record.Batches(changes)
	if err != nil {
		return err
	}
	x.writing.Lock()
	defer x.writing.Unlock()
	if err := errors.Join(ctx.Err(), x.Ping(ctx)); err != nil {
		return err
	}
	for slug := range batches {
		if x.collections[slug] != nil {
			continue
		}
		created, err := x.create(slug)
		if err != nil {
			return errWriting(err)
		}
		if err := x.publish(slug, created); err != nil {
			return errWriting(err)
		}
	}
	return write(x.collections, batches)
}

// write fills the collections side by side, so that they wait for the disk together.
func write(collections map[string]*collection, batches map[string][]record.Group) error {
	var writers errgroup.Group
	for slug, groups := range batches {
		if target := collections[slug]; target != nil {
			writers.Go(func() error { return target.write(groups) })
		}
	}
	return errWriting(writers.Wait())
}

// Rebuild implements index.Index.
func (x *Index) Rebuild(ctx context.Context, collections []index.Collection, batches iter.Seq2[[]index.Change, error]) (err error) {
	x.writing.Lock()
	defer x.writing.Unlock()
	if err := x.Ping(ctx); err != nil {
		return err
	}
	drafts := map[string]*collection{}
	defer func() {
		for _, draft := range drafts {
			err = errors.Join(err, draft.discard())
		}
	}()
	for _, wanted := range collections {
		if slug := wanted.Slug(); drafts[slug] == nil {
			draft, err := x.create(slug)
			if err != nil {
				return errWriting(err)
			}
			drafts[slug] = draft
		}
	}
	if err := record.EachBatch(ctx, batches, func(batch map[string][]record.Group) error { return write(drafts, batch) }); err != nil {
		return err
	}
	for slug, draft := range drafts {
		delete(drafts, slug)
		if err := x.publish(slug, draft); err != nil {
			return errWriting(err)
		}
	}
	return nil
}

// publish puts a draft in the place of the slug's collection, or else discards it.
func (x *Index) publish(slug string, draft *collection) error {
	if err := draft.seal(); err != nil {
		return errors.Join(err, draft.discard())
	}
	x.mu.Lock()
	old := x.collections[slug]
	x.collections[slug] = draft
	x.mu.Unlock()
	if old == nil {
		return nil
	}
	return old.discard()
}

// Missing implements index.Index.
func (x *Index) Missing(_ context.Context, collections []index.Collection) ([]index.Collection, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if x.collections == nil {
		return nil, errClosed()
	}
	var missing []index.Collection
	for _, wanted := range collections {
		if x.collections[wanted.Slug()] == nil {
			missing = append(missing, wanted)
		}
	}
	return missing, nil
}

// Ping implements index.Index.
func (x *Index) Ping(ctx context.Context) error {
	_, err := x.Missing(ctx, nil)
	return err
}

// Close waits for a write in progress, and frees the folder for another process.
func (x *Index) Close() error {
	x.writing.Lock()
	defer x.writing.Unlock()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.collections == nil {
		return nil
	}
	var failures []error
	for _, open := range x.collections {
		failures = append(failures, open.engine.Close())
	}
	x.collections = nil
	x.queue.Close()
	return errors.Join(append(failures, x.lock.Unlock())...)
}

// view returns the slug's collection as it is now, or nil if there is none.
func (x *Index) view(slug string) (*view, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if x.collections == nil {
		return nil, errClosed()
	}
	if open := x.collections[slug]; open != nil {
		return open.view()
	}
	return nil, nil //nolint:nilnil // A collection that was never written to is empty.
}
