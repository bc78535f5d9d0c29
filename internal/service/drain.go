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

// drain writes what is pending in some lanes. A collection that fails is tried once, and stays pending.
func (x *indexer) drain(ctx context.Context, to backend, lanes ...*lane) error {
	failed := failures{}
	for _, lane := range lanes {
		selection := lane.batch
		selection.Server, selection.Pending = to.server, true
		for more := true; more; {
			var err error
			if more, err = x.applyBatch(ctx, to, lane, &selection, failed); err != nil {
				return err
			}
		}
	}
	return failed.err()
}

// applyBatch writes the selected batch, and moves the selection past it.
func (x *indexer) applyBatch(ctx context.Context, to backend, lane *lane, selection *store.Selection, failed failures) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	unlock, err := x.lock(ctx, to, lane)
	if err != nil {
		return false, err
	}
	defer unlock()
	entries, err := x.pending(ctx, to, *selection, failed)
	if err != nil || len(entries.Pages)+len(entries.Entities) == 0 {
		return false, err
	}
	more = advance(selection, entries)
	if lane == &x.large {
		// The small lane may still be writing the page as it was before it grew.
		unlockSmall, err := x.lock(ctx, to, &x.small)
		if err != nil {
			return false, err
		}
		unlockSmall()
	}
	entries = failed.without(entries)
	changes, err := x.changesOf(ctx, entries)
	if err != nil {
		return false, err
	}
	for i := range changes {
		changes[i].Lane = lane.inIndex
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

// pending returns a batch whose collections have been looked for, since a write would make a lost one look whole.
func (x *indexer) pending(ctx context.Context, to backend, selection store.Selection, failed failures) (store.Entries, error) {
	for collection := range failed {
		selection.Except = append(selection.Except, to.stored(collection))
	}
	for checked := []index.Collection{}; ; {
		entries, err := x.store.Entries(ctx, selection)
		if err != nil {
			return entries, err
		}
		unchecked := slices.DeleteFunc(collectionsOf(entries), func(c index.Collection) bool { return slices.Contains(checked, c) })
		if len(unchecked) == 0 {
			return entries, nil
		}
		if anyLost, err := x.noticeLost(ctx, to, unchecked, failed); err != nil || !anyLost {
			return entries, err
		}
		checked = append(checked, unchecked...)
	}
}

// noticeLost has those of the collections that the back end lacks written again.
func (x *indexer) noticeLost(ctx context.Context, in backend, collections []index.Collection, failed failures) (anyLost bool, err error) {
	err = failed.isolate(ctx, in.index, collections, func(some []index.Collection) error {
		missing, err := in.index.Missing(ctx, some)
		if err != nil {
			return err
		}
		for _, collection := range missing {
			if err := x.store.MarkPending(ctx, in.stored(collection)); err != nil {
				return err
			}
			anyLost = true
		}
		return nil
	})
	return anyLost, err
}

func (x *indexer) lock(ctx context.Context, to backend, lane *lane) (unlock func(), err error) {
	if to.server == "" {
		return x.store.Lock(ctx, lane.lockName)
	}
	return x.store.Lock(ctx, lane.lockName+"-"+page.Digest(to.server))
}

// advance moves a selection past a batch, and reports whether that was full.
func advance(selection *store.Selection, entries store.Entries) bool {
	for _, entry := range entries.Pages {
		selection.AfterPage = entry.PageID
	}
	for _, entry := range entries.Entities {
		selection.AfterEntity = entry.ID
	}
	return countPages(entries) >= selection.Pages || len(entries.Entities) >= max(selection.Entities, 1)
}

// batches yields all the entries of the own index.
func (x *indexer) batches(ctx context.Context) iter.Seq2[store.Entries, error] {
	return func(yield func(store.Entries, error) bool) {
		for _, lane := range x.lanes(true) {
			selection := lane.batch
			for more := true; more; {
				entries, err := x.store.Entries(ctx, selection)
				if !yield(entries, err) || err != nil {
					return
				}
				more = advance(&selection, entries)
			}
		}
	}
}

// everything yields all that the own index should hold, and tells progress of the pages done.
func (x *indexer) everything(ctx context.Context, progress func(pages int)) iter.Seq2[[]index.Change, error] {
	return func(yield func([]index.Change, error) bool) {
		for entries, err := range x.batches(ctx) {
			var changes []index.Change
			if err == nil {
				changes, err = x.changesOf(ctx, entries)
			}
			if !yield(changes, err) || err != nil {
				return
			}
			progress(countPages(entries))
		}
	}
}

func countPages(entries store.Entries) int {
	pages := map[string]bool{}
	for _, entry := range entries.Pages {
		pages[entry.PageID] = true
	}
	return len(pages)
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
