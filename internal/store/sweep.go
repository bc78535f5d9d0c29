package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"
)

// Retention bounds the snapshots that are kept. A zero field sets no bound.
// Each page's latest snapshot always stays, and so does one that is indexed.
type Retention struct {
	MaxAge time.Duration
	// MaxBytes bounds the compressed snapshots and analyses together.
	MaxBytes int64
}

const (
	// removalMemory outlasts any rebuild, which must learn of what was removed meanwhile.
	removalMemory = 7 * 24 * time.Hour
	// sweepBatch keeps each transaction short, so that requests get their turn.
	sweepBatch = 200
)

// Sweep deletes what has expired or is no longer used, and returns how many snapshots went.
func (s *Store) Sweep(ctx context.Context, keep Retention) (int, error) {
	expired, err := s.expiredSnapshots(ctx, keep)
	if err != nil {
		return 0, err
	}
	for batch := range slices.Chunk(expired, sweepBatch) {
		if err := s.Write(ctx, func(tx *sql.Tx) error {
			for _, id := range batch {
				if _, err := tx.ExecContext(ctx, `DELETE FROM snapshots WHERE id = $1`, id); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return 0, err
		}
	}
	return len(expired), errors.Join(s.deleteBlobs(ctx, unusedBlobs), s.forgetOld(ctx))
}

func (s *Store) forgetOld(ctx context.Context) error {
	now := s.now()
	longAgo := now.Add(-removalMemory)
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		for query, before := range map[string]time.Time{
			`DELETE FROM surface_sessions WHERE expires_at < $1`:                                       now,
			`DELETE FROM index_pages WHERE analysis_key = '' AND version = synced AND changed_at < $1`: longAgo,
			`DELETE FROM index_entities WHERE pages = 0 AND version = synced AND changed_at < $1`:      longAgo,
		} {
			if _, err := tx.ExecContext(ctx, query, before.UnixMicro()); err != nil {
				return err
			}
		}
		return nil
	})
}

// expiredSnapshots picks the oldest snapshots that may go, until the rest keep the bounds.
func (s *Store) expiredSnapshots(ctx context.Context, keep Retention) ([]string, error) {
	if keep == (Retention{}) {
		return nil, nil
	}
	if err := s.deleteBlobs(ctx, unusedBlobs); err != nil {
		return nil, err
	}
	var total int64
	if err := s.reader.QueryRowContext(ctx, `SELECT CAST(coalesce(sum(bytes), 0) AS BIGINT) FROM blobs`).Scan(&total); err != nil {
		return nil, err
	}
	type candidate struct {
		id        string
		fetchedAt time.Time
		bytes     int64
	}
	candidates, err := selectAll(ctx, s.reader, func(c *candidate) []any { return []any{&c.id, micros{&c.fetchedAt}, &c.bytes} },
		`SELECT id, fetched_at, (SELECT CAST(coalesce(sum(bytes), 0) AS BIGINT) FROM blobs WHERE key IN (old.snapshot_key, old.analysis_key))
		FROM snapshots AS old
		WHERE EXISTS (SELECT 1 FROM snapshots AS later WHERE later.page_id = old.page_id AND (later.fetched_at, later.id) > (old.fetched_at, old.id))
		AND NOT EXISTS (SELECT 1 FROM index_pages WHERE index_pages.page_id = old.page_id AND snapshot_id = old.id)
		ORDER BY fetched_at`)
	var expired []string
	for _, c := range candidates {
		tooOld := keep.MaxAge > 0 && s.now().Sub(c.fetchedAt) > keep.MaxAge
		tooMuch := keep.MaxBytes > 0 && total > keep.MaxBytes
		if !tooOld && !tooMuch {
			break
		}
		expired = append(expired, c.id)
		total -= c.bytes
	}
	return expired, err
}
