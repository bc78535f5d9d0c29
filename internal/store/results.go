package store

import (
	"context"
	"fmt"

	"semantic-browser/internal/limit"
)

// Result is the document that a crawl made of a snapshot.
type Result struct {
	snapshotID string
	bytes      int
	data       []byte
}

// NewResult compresses a document, so that no transaction has to wait for that.
func NewResult(snapshotID string, document []byte) *Result {
	return &Result{snapshotID: snapshotID, bytes: len(document), data: compressor.EncodeAll(document, nil)}
}

// SaveResult stores a page's result. One that replaces another keeps its position.
func (t *CrawlTx) SaveResult(ctx context.Context, pageID string, position int64, result *Result) error {
	return t.exec(ctx, `INSERT INTO crawl_results (crawl_id, page_id, position, snapshot_id, bytes, data) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (crawl_id, page_id) DO UPDATE SET snapshot_id = excluded.snapshot_id, bytes = excluded.bytes, data = excluded.data`,
		pageID, position, result.snapshotID, result.bytes, result.data)
}

// DeleteResult deletes a page's result, if it has one.
func (t *CrawlTx) DeleteResult(ctx context.Context, pageID string) error {
	return t.exec(ctx, `DELETE FROM crawl_results WHERE crawl_id = $1 AND page_id = $2`, pageID)
}

// ForgetSite deletes the known pages of the crawl's site.
func (t *CrawlTx) ForgetSite(ctx context.Context) error {
	_, err := t.tx.ExecContext(ctx, `DELETE FROM crawl_known_pages WHERE site = $1`, t.Crawl.Site)
	return err
}

// Results are some of a crawl's documents, in order.
type Results struct {
	Documents [][]byte
	// Next is the position to go on after, or 0 if no more are stored.
	Next int64
	// Stored counts all that the crawl has.
	Stored int
}

// Results returns those after a position: up to count, and no more than fit maxBytes, but at least one.
func (s *Store) Results(ctx context.Context, crawlID string, after int64, count, maxBytes int) (results Results, _ error) {
	if err := s.reader.QueryRowContext(ctx, `SELECT count(*) FROM crawl_results WHERE crawl_id = $1`, crawlID).Scan(&results.Stored); err != nil {
		return results, err
	}
	type entry struct{ position, bytes int64 }
	entries, err := selectAll(ctx, s.reader, func(e *entry) []any { return []any{&e.position, &e.bytes} },
		`SELECT position, bytes FROM crawl_results WHERE crawl_id = $1 AND position > $2 ORDER BY position LIMIT $3`, crawlID, after, count+1)
	if err != nil {
		return results, err
	}
	var through, bytes int64
	for i, e := range entries {
		if i == count || i > 0 && bytes+e.bytes > int64(maxBytes) {
			results.Next = through
			break
		}
		through, bytes = e.position, bytes+e.bytes
	}
	const copies = 2 // The documents, and the reply that holds them.
	if err := limit.ReserveWork(ctx, copies*bytes); err != nil {
		return results, err
	}
	results.Documents, err = s.documents(ctx, `crawl_id = $1 AND position > $2 AND position <= $3 ORDER BY position`, crawlID, after, through)
	return results, err
}

// ResultOf returns the document that was made of a snapshot, or nil.
func (s *Store) ResultOf(ctx context.Context, snapshotID string) ([]byte, error) {
	documents, err := s.documents(ctx, `snapshot_id = $1`, snapshotID)
	if err != nil || len(documents) == 0 {
		return nil, err
	}
	return documents[0], nil
}

func (s *Store) documents(ctx context.Context, where string, args ...any) ([][]byte, error) {
	documents, err := selectAll(ctx, s.reader, oneColumn[[]byte], `SELECT data FROM crawl_results WHERE `+where, args...)
	for i, data := range documents {
		if documents[i], err = decompressor.DecodeAll(data, nil); err != nil {
			return nil, fmt.Errorf("%w: a crawl's result: %w", ErrDamaged, err)
		}
	}
	return documents, err
}

// CrawlsWith returns the newest crawls that have a status.
func (s *Store) CrawlsWith(ctx context.Context, status string, count int) ([]Crawl, error) {
	return selectAll(ctx, s.reader, crawlColumns, selectCrawls+`WHERE status = $1 ORDER BY created_at DESC, id LIMIT $2`, status, count)
}
