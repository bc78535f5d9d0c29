package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"semantic-browser/internal/page"
)

// Collection names a search collection. The store records what each should
// hold, so that an index can catch up or be rebuilt.
type Collection struct {
	// Server is empty for the service's own index.
	Server string
	Kind   string
	Name   string
}

// entitiesKind is the kind whose documents are totals over pages.
const entitiesKind = "entities"

// largeBytes of a compressed analysis take an index about a second. A page that was once larger stays
// large, since taking its documents out is as slow, and so that only one writer ever has its key.
const largeBytes = 128 << 10

// place puts an analysis in a collection, unless that holds a newer capture of the page.
// It notes the outcome in saved.
func (s *Store) place(ctx context.Context, tx *sql.Tx, in Collection, analysis *page.Analysis, uploaded upload, saved *Saved) error {
	envelope := analysis.Envelope
	fetchedAt := envelope.Source.FetchedAt
	if fetchedAt.IsZero() || fetchedAt.After(s.now()) {
		// A date in the future would hold off every later visit.
		fetchedAt = s.now()
	}
	var heldAt int64
	var before share
	err := tx.QueryRowContext(ctx, `SELECT fetched_at, mentions FROM index_pages
		WHERE page_id = $1 AND server = $2 AND kind = $3 AND collection = $4 AND analysis_key <> ''`,
		envelope.PageID, in.Server, in.Kind, in.Name).Scan(&heldAt, jsonText{&before})
	if !errors.Is(err, sql.ErrNoRows) && (err != nil || heldAt > fetchedAt.UnixMicro()) {
		return err
	}

	after := share{}
	if in.Kind == entitiesKind {
		after = shareOf(analysis.Semantics.Entities)
		if err := s.recount(ctx, tx, in, before, after, analysis.Semantics.Entities); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO index_collections (server, kind, name) VALUES ($1, $2, $3)
		ON CONFLICT DO NOTHING`, in.Server, in.Kind, in.Name); err != nil {
		return err
	}
	large := asInteger(uploaded.bytes > largeBytes)
	err = tx.QueryRowContext(ctx, `INSERT INTO index_pages
		(page_id, server, kind, collection, analysis_key, snapshot_id, fetched_at, mentions, changed_at, large, version, synced)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 1, 0)
		ON CONFLICT (page_id, server, kind, collection) DO UPDATE SET
		analysis_key = $5, snapshot_id = $6, fetched_at = $7, mentions = $8, changed_at = $9,
		large = index_pages.large | excluded.large, version = index_pages.version + 1
		RETURNING large`,
		envelope.PageID, in.Server, in.Kind, in.Name, uploaded.key, storable(envelope.SnapshotID), fetchedAt.UnixMicro(),
		jsonText{after}, s.now().UnixMicro(), large).Scan(&large)
	saved.Placed, saved.Large = append(saved.Placed, in), saved.Large || large == 1
	return err
}

func asInteger(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

// Unindex has a page removed from some collections, or from every one if none is given. Its snapshots stay.
func (s *Store) Unindex(ctx context.Context, pageID string, from ...Collection) error {
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		_, err := s.unplace(ctx, tx, storable(pageID), from...)
		return err
	})
}

// unplace takes a page out of collections as Unindex does, and reports whether it was in any.
func (s *Store) unplace(ctx context.Context, tx *sql.Tx, pageID string, from ...Collection) (bool, error) {
	type placement struct {
		Collection
		share share
	}
	placements, err := selectAll(ctx, tx, func(p *placement) []any { return []any{&p.Server, &p.Kind, &p.Name, jsonText{&p.share}} },
		`SELECT server, kind, collection, mentions FROM index_pages
		WHERE page_id = $1 AND analysis_key <> ''`, pageID)
	if err != nil {
		return false, err
	}
	for _, placed := range placements {
		if len(from) > 0 && !slices.Contains(from, placed.Collection) {
			continue
		}
		if err := s.recount(ctx, tx, placed.Collection, placed.share, nil, nil); err != nil {
			return false, err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE index_pages
			SET analysis_key = '', snapshot_id = '', mentions = '{}', changed_at = $5, version = version + 1
			WHERE page_id = $1 AND server = $2 AND kind = $3 AND collection = $4`,
			pageID, placed.Server, placed.Kind, placed.Name, s.now().UnixMicro()); err != nil {
			return false, err
		}
	}
	return len(placements) > 0, nil
}

// Placement is what a collection holds of a page. It is zero if that is nothing.
type Placement struct{ SnapshotID, AnalysisKey string }

// Placement returns what a collection holds of a page.
func (s *Store) Placement(ctx context.Context, pageID string, in Collection) (Placement, error) {
	held, err := selectAll(ctx, s.reader, func(p *Placement) []any { return []any{&p.SnapshotID, &p.AnalysisKey} },
		`SELECT snapshot_id, analysis_key FROM index_pages WHERE page_id = $1 AND server = $2 AND kind = $3 AND collection = $4`,
		storable(pageID), in.Server, in.Kind, storable(in.Name))
	if len(held) == 0 {
		return Placement{}, err
	}
	return held[0], err
}
