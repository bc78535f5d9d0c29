package service

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// selectTimeout is many times what the most selectors take on the largest page, unless one is quadratic.
const selectTimeout = 10 * time.Second

// selection is the part of a page that a caller wants. The zero value is the main content.
type selection struct {
	selector *segment.Selector
	// digest is equal for equal selections.
	digest string
}

func selectionOf(options ReadOptions) (selection, error) {
	selector, err := segment.NewSelector(options.Scope, options.Include, options.Exclude)
	if err != nil || selector.IsDefault() {
		return selection{}, err
	}
	source, _ := json.Marshal([]any{options.Scope, options.Include, options.Exclude}) // strings always encode
	return selection{selector, page.Digest(string(source))}, nil
}

// readingOf returns the reading of a stored snapshot's main content. That is
// made by today's models, whichever made its stored analysis.
func (s *Service) readingOf(ctx context.Context, capture store.Capture) (*reading, error) {
	return s.selectStored(ctx, capture, selection{})
}

func (s *Service) selectStored(ctx context.Context, capture store.Capture, wanted selection) (*reading, error) {
	return s.readingCache.get(ctx, readingKey{capture.SnapshotID, wanted.digest}, func() (*reading, error) {
		snapshot, err := s.store.Snapshot(ctx, capture)
		if err != nil {
			return nil, err
		}
		structure, err := s.structure(ctx, snapshot)
		if err != nil {
			return nil, err
		}
		return s.selectFrom(ctx, structure, wanted)
	})
}

// selectFresh is selectStored for a snapshot that was just stored. It also keeps the main content, for quote checks.
func (s *Service) selectFresh(ctx context.Context, structure analyze.Structure, wanted selection) (*reading, error) {
	s.readingCache.put(readingKey{snapshotID: structure.Snapshot.ID}, readingOf(structure))
	return s.readingCache.get(ctx, readingKey{structure.Snapshot.ID, wanted.digest}, func() (*reading, error) {
		return s.selectFrom(ctx, structure, wanted)
	})
}

// selectFrom returns a reading whose main blocks are the wanted ones.
func (s *Service) selectFrom(ctx context.Context, structure analyze.Structure, wanted selection) (*reading, error) {
	if wanted.selector == nil {
		return readingOf(structure), nil
	}
	release, err := s.cpu.Acquire(ctx, "select")
	if err != nil {
		return nil, err
	}
	defer release()
	bounded, cancel := context.WithTimeout(ctx, selectTimeout)
	defer cancel()
	blocks, diagnostics, err := wanted.selector.Select(bounded, structure.Document)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, invalid("the selectors take over %s on this page; give simpler ones, without :nth-child, :has or ~", selectTimeout)
	} else if err != nil {
		return nil, err
	}
	selected := *structure.Analysis
	selected.Blocks, selected.Envelope.Diagnostics = blocks, slices.Concat(selected.Envelope.Diagnostics, diagnostics)
	structure.Analysis = &selected
	return readingOf(structure), nil
}
