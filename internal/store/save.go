package store

import (
	"cmp"
	"context"
	"database/sql"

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
	// Large says that the entries are among the LargePages.
	Large bool
}

func (r Record) pageID() string {
	if r.Analysis != nil {
		return r.Analysis.Envelope.PageID
	}
	return r.Snapshot.PageID
}

// checkKeys checks those keys that a caller can choose.
func (r Record) checkKeys() error {
	faults := []error{checkKey("page id", r.pageID())}
	for _, collection := range r.Index {
		faults = append(faults, checkKey("server", collection.Server), checkKey("collection name", collection.Name))
	}
	return cmp.Or(faults...)
}

// Save stores a record whole or not at all.
func (s *Store) Save(ctx context.Context, record Record) (saved Saved, err error) {
	if err := record.checkKeys(); err != nil {
		return Saved{}, err
	}
	var snapshot, analysis upload
	if record.Snapshot != nil {
		snapshot, err = s.upload(ctx, "snapshot", record.Snapshot)
	}
	if err == nil && record.Analysis != nil {
		analysis, err = s.upload(ctx, "analysis", record.Analysis)
	}
	if err == nil {
		err = s.writeIndex(ctx, func(tx *sql.Tx) (err error) {
			saved, err = s.catalogue(ctx, tx, record, snapshot, analysis)
			return err
		})
	}
	if err != nil {
		s.discard(ctx, snapshot, analysis)
		return Saved{}, err
	}
	return saved, nil
}

// catalogue writes the rows of a record whose artifacts are uploaded.
func (s *Store) catalogue(ctx context.Context, tx *sql.Tx, record Record, snapshot, analysis upload) (Saved, error) {
	for _, uploaded := range []upload{snapshot, analysis} {
		if err := uploaded.list(ctx, tx, record.pageID()); err != nil {
			return Saved{}, err
		}
	}
	if record.Snapshot != nil {
		if err := insertSnapshot(ctx, tx, record, snapshot.key, analysis.key); err != nil {
			return Saved{}, err
		}
	}
	saved := Saved{AnalysisKey: analysis.key}
	for _, collection := range record.Index {
		if err := s.place(ctx, tx, collection, record.Analysis, analysis, &saved); err != nil {
			return Saved{}, err
		}
	}
	return saved, nil
}

// SetAnalysis makes an analysis the one that is kept beside its stored snapshot.
// It fails with not_found if that is gone.
func (s *Store) SetAnalysis(ctx context.Context, analysis *page.Analysis) error {
	envelope := analysis.Envelope
	uploaded, err := s.upload(ctx, "analysis", analysis)
	if err == nil {
		err = s.writeIndex(ctx, func(tx *sql.Tx) error {
			pageIDs, err := selectAll(ctx, tx, oneColumn[string], `UPDATE snapshots SET analysis_key = $1 WHERE id = $2 RETURNING page_id`,
				uploaded.key, storable(envelope.SnapshotID))
			if err != nil {
				return err
			}
			if len(pageIDs) == 0 {
				return page.Errorf(page.CodeNotFound, "no stored snapshot has the id %.80q; browse the page again", envelope.SnapshotID)
			}
			return uploaded.list(ctx, tx, pageIDs[0])
		})
	}
	if err != nil {
		s.discard(ctx, uploaded)
	}
	return err
}

// writeIndex is Write for pages and their entries. Pages share entities, so on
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
		(id, page_id, url, title, status, fetched_at, fetched_by, reuse_key, snapshot_key, analysis_key, after_actions)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		snapshot.ID, snapshot.PageID, storable(snapshot.URL()), storable(title), snapshot.Page.Status,
		snapshot.Page.FetchedAt.UnixMicro(), string(snapshot.Page.FetchedBy), record.ReuseKey, snapshotKey, analysisKey,
		asInteger(len(snapshot.Actions) > 0))
	return err
}
