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
	record.Searcher

	dir   string
	lock  *flock.Flock
	queue *api.AnalysisQueue

	// writing is shared by Applies, and held alone by Rebuild and Close.
	writing sync.RWMutex
	// creating keeps two Applies from making one collection.
	creating sync.Mutex
	mu       sync.RWMutex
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
	x.Searcher = record.NewSearcher(x)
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
	batch, err := record.BatchOf(changes)
	if err != nil {
		return err
	}
	x.writing.RLock()
	defer x.writing.RUnlock()
	if err := errors.Join(ctx.Err(), x.Ping(ctx)); err != nil {
		return err
	}
	collections := map[string]*collection{}
	for target := range batch {
		if collections[target.Slug], err = x.ensure(target.Slug); err != nil {
			return errWriting(err)
		}
	}
	return write(ctx, collections, batch)
}

// ensure returns the slug's collection, which it creates if need be.
func (x *Index) ensure(slug string) (*collection, error) {
	x.creating.Lock()
	defer x.creating.Unlock()
	if known := x.collections[slug]; known != nil {
		return known, nil
	}
	created, err := x.create(slug)
	if err != nil {
		return nil, err
	}
	return created, x.publish(slug, created)
}

// write fills the collections side by side, so that they wait for the disk together.
func write(ctx context.Context, collections map[string]*collection, batch record.Batch) error {
	var writers errgroup.Group
	for target, groups := range batch {
		if to := collections[target.Slug]; to != nil {
			writers.Go(func() error { return to.write(ctx, groups) })
		}
	}
	err := writers.Wait()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return errWriting(err)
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
	for _, target := range record.TargetsOf(collections...) {
		if slug := target.Slug; drafts[slug] == nil {
			draft, err := x.create(slug)
			if err != nil {
				return errWriting(err)
			}
			drafts[slug] = draft
		}
	}
	err = record.EachBatch(ctx, batches, func(batch record.Batch) error { return write(ctx, drafts, batch) })
	if err != nil {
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
	return record.Missing(collections, func(slug string) (bool, error) { return x.collections[slug] != nil, nil })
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

// look lends the slug's collection, as it is now, to read. It does nothing if there is none.
func (x *Index) look(ctx context.Context, slug string, read func(*view)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	view, err := x.view(slug)
	if view == nil {
		return err
	}
	defer view.close()
	if read(view); view.err != nil {
		return fmt.Errorf("read %s: %w", slug, view.err)
	}
	return nil
}

// view returns nil if there is no such collection.
func (x *Index) view(slug string) (*view, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if x.collections == nil {
		return nil, errClosed()
	}
	if open := x.collections[slug]; open != nil {
		return open.view()
	}
	return nil, nil
}
