package service

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	// batchPages and batchEntities spread a commit's fixed cost, within tens of megabytes.
	batchPages, batchEntities = 32, 4000
	// batchTimeout ends a write to a hung index, which would otherwise hold the lock.
	batchTimeout = 5 * time.Minute
)

// drain writes what is pending. A collection that fails is tried once, and stays pending.
func (x *indexer) drain(ctx context.Context, to backend) error {
	failed := failures{}
	selection := store.Selection{Server: to.server, Pending: true, Pages: batchPages, Entities: batchEntities}
	for more := true; more; {
		var err error
		if more, err = x.applyBatch(ctx, to, &selection, failed); err != nil {
			return err
		}
	}
	return failed.err()
}

// applyBatch writes the selected batch, and moves the selection past it.
func (x *indexer) applyBatch(ctx context.Context, to backend, selection *store.Selection, failed failures) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	unlock, err := x.lock(ctx, to)
	if err != nil {
		return false, err
	}
	defer unlock()
	selection.Except = nil
	for collection := range failed {
		selection.Except = append(selection.Except, to.stored(collection))
	}
	entries, err := x.store.Entries(ctx, *selection)
	if err != nil || len(entries.Pages)+len(entries.Entities) == 0 {
		return false, err
	}
	more = advance(selection, entries)
	// A write would make a lost collection look whole.
	if err := x.noticeLost(ctx, to, collectionsOf(entries), failed); err != nil {
		return false, err
	}
	entries = failed.without(entries)
	changes, err := x.changesOf(ctx, entries)
	if err != nil {
		return false, err
	}
	err = failed.isolate(ctx, to.index, collectionsOf(entries), func(some []index.Collection) error {
		return to.index.Apply(ctx, slices.DeleteFunc(slices.Clone(changes), func(change index.Change) bool {
			return !slices.Contains(some, change.Collection)
		}))
	})
	if err != nil {
		return false, err
	}
	return more, x.store.MarkSynced(ctx, failed.without(entries))
}

// noticeLost has those of the collections that the back end lacks written again.
func (x *indexer) noticeLost(ctx context.Context, in backend, collections []index.Collection, failed failures) error {
	return failed.isolate(ctx, in.index, collections, func(some []index.Collection) error {
		missing, err := in.index.Missing(ctx, some)
		if err != nil {
			return err
		}
		for _, collection := range missing {
			if err := x.store.MarkPending(ctx, in.stored(collection)); err != nil {
				return err
			}
		}
		return nil
	})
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

func collectionsOf(entries store.Entries) (collections []index.Collection) {
	note := func(stored store.Collection) {
		if collection := collectionOf(stored); !slices.Contains(collections, collection) {
			collections = append(collections, collection)
		}
	}
	for _, entry := range entries.Pages {
		note(entry.Collection)
	}
	for _, entry := range entries.Entities {
		note(entry.Collection)
	}
	return collections
}
