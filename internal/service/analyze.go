package service

import (
	"cmp"
	"context"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// AnalyzeRequest has exactly one of Snapshot and SnapshotRef.
type AnalyzeRequest struct {
	Snapshot    *page.Snapshot `json:"snapshot,omitempty"`
	SnapshotRef *SnapshotRef   `json:"snapshotRef,omitempty"`
	Mode        page.Mode      `json:"mode,omitempty"`
}

// SnapshotRef names a stored snapshot.
type SnapshotRef struct {
	SnapshotID string `json:"snapshotId"`
}

// Analyze analyses a posted or stored snapshot. A posted one is not stored; a
// stored one keeps its deepest analysis, for export.
func (s *Service) Analyze(ctx context.Context, request AnalyzeRequest) (*page.Analysis, error) {
	if countGiven(request.Snapshot != nil, request.SnapshotRef != nil) != 1 {
		return nil, invalid("give exactly one of snapshot and snapshotRef")
	}
	if posted := request.Snapshot; posted != nil {
		if size := max(len(posted.Rendered.HTML), len(posted.Rendered.Text)); size > page.MaxBytes {
			return nil, page.Errorf(page.CodeTooLarge, "the snapshot's page is %d bytes; the limit is %d", size, page.MaxBytes)
		}
		browse.PublishURLs(posted)
		return s.analyze(ctx, posted, request.Mode)
	}
	if request.SnapshotRef.SnapshotID == "" {
		return nil, invalid("snapshotRef needs a snapshotId")
	}
	capture, snapshot, err := s.find(ctx, request.SnapshotRef.SnapshotID)
	if err != nil {
		return nil, err
	}
	analysis, err := s.analyze(ctx, snapshot, request.Mode)
	if err != nil {
		return nil, err
	}
	if capture.AnalysisKey != "" {
		kept, err := s.store.Analysis(ctx, capture.AnalysisKey)
		if err == nil && isAsGood(kept, analysis) {
			return analysis, nil
		}
	}
	return analysis, s.store.SetAnalysis(ctx, analysis)
}

// isAsGood reports whether a kept analysis is the same as a fresh one, or deeper, or as deep where that lacked a model.
func isAsGood(kept, fresh *page.Analysis) bool {
	if fresh.Envelope.Diagnostics.Has(page.DiagnosticModelMissing) && kept.Provenance.Mode == page.ModeDeep {
		return true
	}
	return kept.Provenance == fresh.Provenance || !fresh.Provenance.Mode.Includes(kept.Provenance.Mode)
}

func (s *Service) analyze(ctx context.Context, snapshot *page.Snapshot, mode page.Mode) (*page.Analysis, error) {
	structure, err := s.structure(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	return s.analyzer.Finish(ctx, structure, mode)
}

func (s *Service) structure(ctx context.Context, snapshot *page.Snapshot) (analyze.Structure, error) {
	if err := limit.ReservePage(ctx, cmp.Or(snapshot.Rendered.HTML, snapshot.Rendered.Text)); err != nil {
		return analyze.Structure{}, err
	}
	return s.analyzer.Structure(ctx, snapshot, nil)
}

// find reads a stored snapshot by its id, or a page's latest by the page's.
func (s *Service) find(ctx context.Context, id string) (store.Capture, *page.Snapshot, error) {
	capture, err := s.store.Find(ctx, id)
	if err != nil {
		return store.Capture{}, nil, err
	}
	snapshot, err := s.store.Snapshot(ctx, capture)
	return capture, snapshot, err
}

// analysisOf returns the analysis that is kept beside a snapshot, or else makes a standard one.
func (s *Service) analysisOf(ctx context.Context, capture store.Capture) (*page.Analysis, error) {
	if capture.AnalysisKey != "" {
		return s.store.Analysis(ctx, capture.AnalysisKey)
	}
	snapshot, err := s.store.Snapshot(ctx, capture)
	if err != nil {
		return nil, err
	}
	return s.analyze(ctx, snapshot, page.ModeStandard)
}
