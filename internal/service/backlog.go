package service

import (
	"cmp"
	"context"
	"strconv"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// maxBacklog is as far as a search counts what is pending, so that it stays quick during a refill.
const maxBacklog = 1000

// indexBacklog says whether a collection of the own index lacks some of what the store has for it.
// A store that cannot tell fails no search.
func (s *Service) indexBacklog(ctx context.Context, collection index.Collection) (diagnostics page.Diagnostics) {
	collection.Name = cmp.Or(collection.Name, string(collection.Kind))
	pending, err := s.store.CountPending(ctx, s.own().stored(collection), maxBacklog)
	if err != nil && ctx.Err() == nil {
		s.log.Warn("the store cannot say whether the index is complete", zap.Error(err))
	}
	if pending == 0 {
		return nil
	}
	unit := "pages"
	if collection.Kind == index.Entities {
		unit = "entities"
	}
	diagnostics.Add("index_incomplete", "the index is catching up with the store (%s pending: %s), so hits may be missing or outdated",
		unit, countOf(pending))
	return diagnostics
}

func countOf(pending int) string {
	if pending == maxBacklog {
		return strconv.Itoa(pending) + " or more"
	}
	return strconv.Itoa(pending)
}

// HasBacklog reports whether Maintain has pages to index or to embed.
func (s *Service) HasBacklog(ctx context.Context) (bool, error) {
	if behind, err := s.store.HasPending(ctx); err != nil || behind || s.models.Check() != nil {
		return behind, err
	}
	unembedded, err := s.store.CountUnembedded(ctx, 1)
	return unembedded > 0, err
}
