package service

import (
	"context"
	"slices"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/store"
)

// Crawled is a page that a crawl has read.
type Crawled struct {
	Visit    page.Visit
	Snapshot *page.Snapshot
	Analysis *page.Analysis
	// Unrendered is set if the page seems to need the browser, and the crawl was told to use none.
	Unrendered bool
}

// Keep stores a crawled page, and indexes it as the options say. If the index is down it catches up later.
func (s *Service) Keep(ctx context.Context, crawled Crawled, options IndexOptions) error {
	record := store.Record{Snapshot: crawled.Snapshot, Analysis: crawled.Analysis, ReuseKey: crawled.reuseKey()}
	target, err := s.target(ctx, &options)
	switch {
	case err != nil:
	case target == nil:
		_, err = s.save(ctx, record)
	default:
		_, err = s.saveAndIndex(ctx, record, crawled.Analysis, target)
	}
	return err
}

// IndexedSnapshot returns the id of the snapshot that the options' collections hold of a page, or "".
func (s *Service) IndexedSnapshot(ctx context.Context, pageID string, options IndexOptions) (string, error) {
	_, held, err := s.placement(ctx, pageID, options)
	return held.SnapshotID, err
}

// IndexedLabels returns the labels that a page has in the options' collections.
func (s *Service) IndexedLabels(ctx context.Context, pageID string, options IndexOptions) ([]string, error) {
	_, held, err := s.placement(ctx, pageID, options)
	if err != nil || held.AnalysisKey == "" {
		return nil, err
	}
	analysis, err := s.store.Analysis(ctx, held.AnalysisKey)
	if err != nil {
		return nil, err
	}
	return analysis.Envelope.Labels, nil
}

// Relabel edits the labels that a page has in the options' collections, if it is there.
func (s *Service) Relabel(ctx context.Context, pageID string, options IndexOptions, edit func(labels []string) []string) error {
	target, held, err := s.placement(ctx, pageID, options)
	if err != nil || held.AnalysisKey == "" {
		return err
	}
	analysis, err := s.store.Analysis(ctx, held.AnalysisKey)
	if err != nil {
		return err
	}
	if labels := edit(slices.Clone(analysis.Envelope.Labels)); !slices.Equal(labels, analysis.Envelope.Labels) {
		analysis.Envelope.Labels = labels
		_, err = s.saveAndIndex(ctx, store.Record{}, analysis, target)
	}
	return err
}

func (s *Service) placement(ctx context.Context, pageID string, options IndexOptions) (*indexTarget, store.Placement, error) {
	target, err := s.target(ctx, &options)
	if target == nil {
		return nil, store.Placement{}, err
	}
	held, err := s.store.Placement(ctx, pageID, target.collections[0]) // All of them take a page together.
	return target, held, err
}

// Unindex takes pages out of the options' collections. Their snapshots stay.
func (s *Service) Unindex(ctx context.Context, pageIDs []string, options IndexOptions) error {
	target, err := s.target(ctx, &options)
	if target == nil {
		return err
	}
	for _, id := range pageIDs {
		if err := s.store.Unindex(ctx, id, target.collections...); err != nil {
			return err
		}
	}
	s.CatchUp(ctx)
	return nil
}

// Markdown returns the whole main content of a stored snapshot. It keeps nothing in the cache, which a whole site would flush.
func (s *Service) Markdown(ctx context.Context, snapshotID string) (string, error) {
	capture, err := s.store.Find(ctx, snapshotID)
	if err != nil {
		return "", err
	}
	snapshot, err := s.store.Snapshot(ctx, capture)
	if err != nil {
		return "", err
	}
	structure, err := s.structure(ctx, snapshot)
	if err != nil {
		return "", err
	}
	release, err := s.compute(ctx, "markdown", markdownBytesPerByte*len(snapshot.Rendered.Text))
	if err != nil {
		return "", err
	}
	defer release()
	whole, err := markdown.Render(ctx, structure.Analysis.Blocks, markdown.Options{})
	if err != nil {
		return "", err
	}
	return whole.String(), nil
}
