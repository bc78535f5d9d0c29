package store

import (
	"context"
	"database/sql"
	"errors"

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

// Unindex has a page removed from every collection. Its snapshots stay.
func (s *Store) Unindex(ctx context.Context, pageID string) error {
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		_, err := s.unplace(ctx, tx, storable(pageID))
		return err
	})
}

// unplace takes a page out of every collection, and reports whether it was in any.
func (s *Store) unplace(ctx context.Context, tx *sql.Tx, pageID string) (bool, error) {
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
		if err := s.recount(ctx, tx, placed.Collection, placed.share, nil, nil); err != nil {
			return false, err
		}
	}
	_, err = tx.ExecContext(ctx, `UPDATE index_pages
		SET analysis_key = '', snapshot_id = '', mentions = '{}', changed_at = $2, version = version + 1
		WHERE page_id = $1 AND analysis_key <> ''`, pageID, s.now().UnixMicro())
	return len(placements) > 0, err
}

// IndexedSnapshot returns the id of the snapshot that the default collections
// hold of a page, or "" if they hold none.
func (s *Store) IndexedSnapshot(ctx context.Context, pageID string) (string, error) {
	ids, err := selectAll(ctx, s.reader, oneColumn[string], `SELECT snapshot_id FROM index_pages
		WHERE page_id = $1 AND server = '' AND kind = 'pages' AND collection = 'pages'`, storable(pageID))
	if err != nil || len(ids) == 0 {
		return "", err
	}
	return ids[0], nil
}
