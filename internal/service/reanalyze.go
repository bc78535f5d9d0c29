package service

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// Outcome says what Reanalyze made of a stored analysis.
type Outcome int

// The outcomes. All but the first leave the analysis as it is.
const (
	Renewed Outcome = iota
	// Current is by today's models already.
	Current
	// NoSnapshot was posted, or browsed without storing its snapshot.
	NoSnapshot
	// Foreign was made by another program.
	Foreign
	// Unreadable is damaged, or its snapshot is.
	Unreadable
	// NoModel is deep, and would lose its relations without the entailment model.
	NoModel
)

// Reanalyze analyses anew what older models analysed, each in its own mode, and counts the outcomes.
// Each analysis is replaced by itself, so a run that was stopped is resumed by running it again.
func (s *Service) Reanalyze(ctx context.Context, progress func(done, total int)) (map[Outcome]int, error) {
	keys, err := s.store.AnalysisKeys(ctx)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	counts, done := map[Outcome]int{}, 0
	progress(done, len(keys))
	group, ctx := errgroup.WithContext(limit.WithPriority(ctx, limit.Background))
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, key := range keys {
		group.Go(func() error {
			outcome, err := s.reanalyze(ctx, key)
			switch {
			case page.CodeOf(err) == page.CodeNotFound:
				outcome = NoSnapshot
			case errors.Is(err, store.ErrDamaged), page.CodeOf(err) == page.CodeTooLarge:
				outcome = Unreadable
			case err != nil:
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			counts[outcome]++
			done++
			progress(done, len(keys))
			return nil
		})
	}
	return counts, group.Wait()
}

func (s *Service) reanalyze(ctx context.Context, key string) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	ctx, done := s.Track(ctx)
	defer done()
	old, err := s.store.Analysis(ctx, key)
	if err != nil {
		return 0, err
	}
	isCurrent, lacksModel := s.analyzer.IsCurrent(ctx, old.Provenance)
	if isCurrent {
		return Current, nil
	}
	envelope, provenance := old.Envelope, old.Provenance
	_, snapshot, err := s.find(ctx, envelope.SnapshotID)
	switch {
	case err != nil:
		return 0, err
	case snapshot.ID != envelope.SnapshotID || snapshot.PageID != envelope.PageID:
		return NoSnapshot, nil
	case !analyze.IsOwn(provenance):
		return Foreign, nil
	case lacksModel:
		return NoModel, nil
	}
	analysis, err := s.analyze(ctx, snapshot, provenance.Mode)
	if err != nil {
		return 0, err
	}
	// Whoever posted the analysis to be indexed may have labelled or dated it.
	analysis.Envelope.Labels, analysis.Envelope.Source = envelope.Labels, envelope.Source
	return Renewed, s.store.ReplaceAnalysis(ctx, key, analysis)
}
