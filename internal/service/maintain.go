package service

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
)

const (
	// catchUpEvery is how soon an index that comes back is written to again.
	catchUpEvery = 2 * time.Second
	// restoreEvery is how soon an idle index that lost its data is refilled. Each look costs a request a collection.
	restoreEvery = 15 * time.Second
	// sweepEvery is short beside any retention, and a sweep reads the whole catalogue.
	sweepEvery = 10 * time.Minute
	// clockSlack covers replicas' clocks, and writes that were in flight as a rebuild began.
	clockSlack = time.Minute
)

// Maintain keeps the index and its vectors in step with the store, and the store within its
// retention, until ctx ends.
func (s *Service) Maintain(ctx context.Context) {
	var embedding sync.WaitGroup
	defer embedding.Wait()
	embedding.Go(func() { s.vectors.Run(ctx) })

	var checked, swept time.Time
	for failing, unreachable := false, true; ; {
		if unreachable || time.Since(checked) > restoreEvery {
			unreachable, checked = s.NoticeLostIndex(ctx) != nil, time.Now()
		}
		err := s.indexer.sync(ctx, s.own(), true)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Warn("the index is behind the store; it will catch up", zap.Error(err))
		}
		failing = err != nil

		if time.Since(swept) > sweepEvery {
			swept = time.Now()
			s.sweep(ctx)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(catchUpEvery):
		}
	}
}

func (s *Service) sweep(ctx context.Context) {
	s.isSwept.Store(false)
	defer s.isSwept.Store(true)
	if deleted, err := s.store.Sweep(ctx, s.retention); ctx.Err() == nil && (err != nil || deleted > 0) {
		s.log.Info("swept the store", zap.Int("deleted", deleted), zap.Error(err))
	}
}

// IsSwept reports whether Maintain has made a sweep, and is not in the middle of another.
func (s *Service) IsSwept() bool { return s.isSwept.Load() }

// CatchUp brings the index up to date, or leaves that to Maintain.
func (s *Service) CatchUp(ctx context.Context) {
	if err := s.indexer.sync(ctx, s.own(), true); err != nil {
		s.log.Warn("indexing postponed", zap.Error(err))
	}
}

// NoticeLostIndex has each collection that the index lacks written again.
func (s *Service) NoticeLostIndex(ctx context.Context) error {
	collections, err := s.collections(ctx)
	if err != nil {
		return err
	}
	// A collection at fault is reported when it is written to or searched.
	_, err = s.indexer.noticeLost(ctx, s.own(), collections, failures{})
	return err
}

// Reindex rebuilds the index from the store, and tells progress how far it is.
// Other processes may search and write meanwhile. A collection that cannot be
// used is reported after the others are rebuilt.
func (s *Service) Reindex(ctx context.Context, progress func(done, total int)) error {
	began := time.Now()
	collections, err := s.collections(ctx)
	if err != nil {
		return err
	}
	failed := failures{}
	if _, err := s.indexer.noticeLost(ctx, s.own(), collections, failed); err != nil {
		return err
	}
	collections = slices.DeleteFunc(collections, failed.has)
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
	for _, collection := range collections {
		if err := s.store.MarkRebuilt(ctx, s.own().stored(collection), began.Add(-clockSlack)); err != nil {
			return err
		}
	}
	if err := s.indexer.drain(ctx, s.own(), s.indexer.lanes(true)...); err != nil {
		return err
	}
	return errors.Join(s.vectors.Rewrite(ctx), failed.err())
}

func (s *Service) collections(ctx context.Context) ([]index.Collection, error) {
	stored, err := s.store.Collections(ctx, "")
	collections := make([]index.Collection, len(stored))
	for i, collection := range stored {
		collections[i] = collectionOf(collection)
	}
	return collections, err
}
