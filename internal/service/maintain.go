package service

import (
	"context"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/store"
)

const (
	// catchUpEvery is how soon an index that comes back is written to again.
	catchUpEvery = 2 * time.Second
	// restoreEvery is how soon an index that lost its data while we ran is refilled.
	restoreEvery = time.Minute
	// sweepEvery is short beside any retention, and a sweep reads the whole catalogue.
	sweepEvery = 10 * time.Minute
	// clockSlack covers replicas' clocks, and writes that were in flight as a rebuild began.
	clockSlack = time.Minute
)

// Maintain keeps the index in step with the store, and the store within its
// retention, until ctx ends.
func (s *Service) Maintain(ctx context.Context) {
	checked, swept := time.Now(), time.Time{}
	for failing := false; ; {
		var err error
		if failing || time.Since(checked) > restoreEvery {
			err, checked = s.NoticeLostIndex(ctx), time.Now()
		}
		if err == nil {
			err = s.indexer.sync(ctx, backend{index: s.index})
		}
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Warn("the index is behind the store; it will catch up", zap.Error(err))
		}
		failing = err != nil

		if time.Since(swept) > sweepEvery {
			swept = time.Now()
			if deleted, err := s.store.Sweep(ctx, s.retention); ctx.Err() == nil && (err != nil || deleted > 0) {
				s.log.Info("swept the store", zap.Int("snapshots", deleted), zap.Error(err))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(catchUpEvery):
		}
	}
}

// CatchUp brings the index up to date, or leaves that to Maintain.
func (s *Service) CatchUp(ctx context.Context) {
	if err := s.indexer.sync(ctx, backend{index: s.index}); err != nil {
		s.log.Warn("indexing postponed", zap.Error(err))
	}
}

// NoticeLostIndex has each collection that the index lacks written again. Call
// it before the first write, which would make the collection look whole.
func (s *Service) NoticeLostIndex(ctx context.Context) error {
	collections, err := s.collections(ctx)
	if err != nil {
		return err
	}
	missing, err := s.index.Missing(ctx, collections)
	if err != nil {
		return err
	}
	return s.markPending(ctx, missing, time.Time{})
}

// Reindex rebuilds the index from the store, and tells progress how far it is.
// Other processes may search and write meanwhile.
func (s *Service) Reindex(ctx context.Context, progress func(done, total int)) error {
	began := time.Now()
	collections, err := s.collections(ctx)
	if err != nil {
		return err
	}
	total, err := s.store.CountIndexed(ctx, "")
	if err != nil {
		return err
	}
	done := 0
	progress(done, total)
	if err := s.index.Rebuild(ctx, collections, s.indexer.everything(ctx, func(pages int) {
		done += pages
		progress(min(done, total), total)
	})); err != nil {
		return err
	}
	// What was written meanwhile went to the old collections.
	if err := s.markPending(ctx, collections, began.Add(-clockSlack)); err != nil {
		return err
	}
	return s.indexer.drain(ctx, backend{index: s.index})
}

func (s *Service) collections(ctx context.Context) ([]index.Collection, error) {
	stored, err := s.store.Collections(ctx, "")
	collections := make([]index.Collection, len(stored))
	for i, collection := range stored {
		collections[i] = collectionOf(collection)
	}
	return collections, err
}

func (s *Service) markPending(ctx context.Context, collections []index.Collection, since time.Time) error {
	for _, collection := range collections {
		if err := s.store.MarkPending(ctx, store.Collection{Kind: string(collection.Kind), Name: collection.Name}, since); err != nil {
			return err
		}
	}
	return nil
}
