package store

import "context"

// Notice is something that a crawl's webhook has yet to be told. Data is its owner's JSON.
type Notice struct {
	Position int64
	Data     string
}

// Notices returns a crawl's first notices, in the order of their positions.
func (s *Store) Notices(ctx context.Context, crawlID string, limit int) ([]Notice, error) {
	return selectAll(ctx, s.reader, func(n *Notice) []any { return []any{&n.Position, &n.Data} },
		`SELECT position, data FROM crawl_notices WHERE crawl_id = $1 ORDER BY position LIMIT $2`, crawlID, limit)
}

// AddNotices stores notices at positions that are free.
func (t *CrawlTx) AddNotices(ctx context.Context, notices []Notice) error {
	return insertRows(ctx, t, `crawl_notices (crawl_id, position, data)`, notices, func(n Notice) []any { return []any{n.Position, n.Data} })
}

// DeleteNotices deletes the notices up to and including a position, and returns how many there were.
func (t *CrawlTx) DeleteNotices(ctx context.Context, through int64) (int, error) {
	result, err := t.tx.ExecContext(ctx, `DELETE FROM crawl_notices WHERE crawl_id = $1 AND position <= $2`, t.Crawl.ID, through)
	if err != nil {
		return 0, err
	}
	deleted, err := result.RowsAffected()
	return int(deleted), err
}
