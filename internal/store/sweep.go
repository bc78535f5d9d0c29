package store

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"
)

// Retention bounds the snapshots and streamed apps that are kept. A zero field sets no bound.
// Each page's latest snapshot always stays, and so does one that is indexed.
type Retention struct {
	MaxAge time.Duration
	// MaxBytes bounds the compressed snapshots and analyses, and the apps' files, together.
	MaxBytes int64
}

const (
	// removalMemory outlasts any rebuild, which must learn of what was removed meanwhile.
	removalMemory = 7 * 24 * time.Hour
	// sweepBatch keeps each transaction short, so that requests get their turn.
	sweepBatch = 200
)

// Sweep deletes what has expired or is no longer used, and returns how many snapshots and apps went.
func (s *Store) Sweep(ctx context.Context, keep Retention) (deleted int, err error) {
	// Two sweeps at once would each count what the other is deleting, and take too much.
	unlock, err := s.Lock(ctx, "sweep")
	if err != nil {
		return 0, err
	}
	defer unlock()
	if err := errors.Join(s.deleteBlobs(ctx, unusedBlobs), s.forgetOld(ctx)); err != nil {
		return 0, err
	}
	expired, err := s.expired(ctx, keep)
	if err != nil || len(expired) == 0 {
		return 0, err
	}
	for table, ids := range expired {
		for batch := range slices.Chunk(ids, sweepBatch) {
			if err := s.execEach(ctx, `DELETE FROM `+table+` WHERE id = $1`, batch); err != nil {
				return deleted, err
			}
			deleted += len(batch)
		}
	}
	return deleted, s.deleteBlobs(ctx, unusedBlobs)
}

func (s *Store) forgetOld(ctx context.Context) error {
	now := s.now()
	longAgo := now.Add(-removalMemory)
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		for query, before := range map[string]time.Time{
			`DELETE FROM surface_sessions WHERE expires_at < $1`: now,
			`DELETE FROM tabs WHERE expires_at < $1`:             now,
			`DELETE FROM index_pages WHERE analysis_key = '' AND version = synced AND embedded IN (0, version) AND changed_at < $1`: longAgo,
			`DELETE FROM index_entities WHERE pages = 0 AND version = synced AND changed_at < $1`:                                   longAgo,
		} {
			if _, err := tx.ExecContext(ctx, query, before.UnixMicro()); err != nil {
				return err
			}
		}
		return nil
	})
}

// expired picks the oldest snapshots and apps that may go, until the rest keep the bounds. It returns their ids by table.
func (s *Store) expired(ctx context.Context, keep Retention) (map[string][]string, error) {
	excess, err := s.bytesOver(ctx, keep.MaxBytes)
	if err != nil || excess <= 0 && keep.MaxAge == 0 {
		return nil, err
	}
	keepFrom := int64(math.MinInt64)
	if keep.MaxAge > 0 {
		keepFrom = s.now().Add(-keep.MaxAge).UnixMicro()
	}
	rows, err := s.reader.QueryContext(ctx, `SELECT 'snapshots', id, fetched_at,
		(SELECT CAST(coalesce(sum(bytes), 0) AS BIGINT) FROM blobs WHERE key IN (old.snapshot_key, old.analysis_key))
		FROM snapshots AS old
		WHERE (fetched_at < $1 OR $2)
		AND (after_actions = 1 OR EXISTS (SELECT 1 FROM snapshots AS later
			WHERE later.page_id = old.page_id AND later.after_actions = 0 AND (later.fetched_at, later.id) > (old.fetched_at, old.id)))
		AND NOT EXISTS (SELECT 1 FROM index_pages WHERE index_pages.page_id = old.page_id AND snapshot_id = old.id)
		UNION ALL
		SELECT 'artifacts', id, created_at,
		(SELECT CAST(coalesce(sum(length(content)), 0) AS BIGINT) FROM artifact_files WHERE artifact_id = artifacts.id)
		FROM artifacts WHERE created_at < $1 OR $2
		ORDER BY 3`, keepFrom, excess > 0)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	expired := map[string][]string{}
	for rows.Next() {
		var table, id string
		var storedAt, bytes int64
		if err := rows.Scan(&table, &id, &storedAt, &bytes); err != nil {
			return nil, err
		}
		if storedAt >= keepFrom && excess <= 0 {
			break
		}
		expired[table] = append(expired[table], id)
		excess -= bytes
	}
	return expired, rows.Err()
}

// bytesOver returns by how much the artifacts and apps pass a bound. Zero is no bound.
func (s *Store) bytesOver(ctx context.Context, bound int64) (int64, error) {
	if bound == 0 {
		return 0, nil
	}
	var total int64
	err := s.reader.QueryRowContext(ctx, `SELECT CAST((SELECT coalesce(sum(bytes), 0) FROM blobs) +
		(SELECT coalesce(sum(length(content)), 0) FROM artifact_files) AS BIGINT)`).Scan(&total)
	return total - bound, err
}
