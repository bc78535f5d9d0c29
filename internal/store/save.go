package store

import (
	"context"
	"database/sql"
	"errors"

	"semantic-browser/internal/page"
)

// Record is what one request leaves in the store. It has a Snapshot, an
// Analysis, or both.
type Record struct {
	Snapshot *page.Snapshot
	// ReuseKey is what Reusable finds the snapshot by. Empty, it never does.
	ReuseKey string
	Analysis *page.Analysis
	// Index lists the collections that are to hold the analysis, each of another kind.
	Index []Collection
}

// Saved says what became of a Record's analysis.
type Saved struct {
	AnalysisKey string
	// Placed lists those of Record.Index that took it. The others hold a newer capture.
	Placed []Collection
}

// Save stores a record whole or not at all.
func (s *Store) Save(ctx context.Context, record Record) (saved Saved, err error) {
	var pageID string
	var snapshot, analysis upload
	defer func() {
		if err != nil {
			s.discard(ctx, snapshot, analysis)
		}
	}()
	if record.Snapshot != nil {
		pageID = record.Snapshot.PageID
		if snapshot, err = s.upload(ctx, "snapshot", record.Snapshot); err != nil {
			return Saved{}, err
		}
	}
	if record.Analysis != nil {
		pageID = record.Analysis.Envelope.PageID
		if analysis, err = s.upload(ctx, "analysis", record.Analysis); err != nil {
			return Saved{}, err
		}
	}
	saved.AnalysisKey = analysis.key
	err = s.writeIndex(ctx, func(tx *sql.Tx) (err error) {
		if err := errors.Join(snapshot.list(ctx, tx, pageID), analysis.list(ctx, tx, pageID)); err != nil {
			return err
		}
		if record.Snapshot != nil {
			if err := insertSnapshot(ctx, tx, record, snapshot.key, analysis.key); err != nil {
				return err
			}
		}
		for _, collection := range record.Index {
			placed, err := s.place(ctx, tx, collection, record.Analysis, analysis.key)
			if err != nil {
				return err
			}
			if placed {
				saved.Placed = append(saved.Placed, collection)
			}
		}
		return nil
	})
	return saved, err
}

// SetAnalysis makes an analysis the one that is kept beside its stored snapshot.
func (s *Store) SetAnalysis(ctx context.Context, analysis *page.Analysis) error {
	uploaded, err := s.upload(ctx, "analysis", analysis)
	if err != nil {
		return err
	}
	err = s.Write(ctx, func(tx *sql.Tx) error {
		if err := uploaded.list(ctx, tx, analysis.Envelope.PageID); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE snapshots SET analysis_key = $1 WHERE id = $2`,
			uploaded.key, analysis.Envelope.SnapshotID)
		return err
	})
	if err != nil {
		s.discard(ctx, uploaded)
	}
	return err
}

// writeIndex is Write for the index's bookkeeping. Pages share entities, so on
// Postgres such transactions would deadlock unless they took turns.
func (s *Store) writeIndex(ctx context.Context, work func(tx *sql.Tx) error) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if err := s.lockWithin(ctx, tx, "index entries"); err != nil {
			return err
		}
		return work(tx)
	})
}

func insertSnapshot(ctx context.Context, tx *sql.Tx, record Record, snapshotKey, analysisKey string) error {
	snapshot := record.Snapshot
	title := snapshot.Rendered.Meta["title"]
	if record.Analysis != nil {
		title = record.Analysis.Envelope.Title
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO snapshots
		(id, page_id, url, title, status, fetched_at, fetched_by, reuse_key, snapshot_key, analysis_key)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		snapshot.ID, snapshot.PageID, storable(snapshot.URL()), storable(title), snapshot.Page.Status,
		snapshot.Page.FetchedAt.UnixMicro(), string(snapshot.Page.FetchedBy), record.ReuseKey, snapshotKey, analysisKey)
	return err
}
