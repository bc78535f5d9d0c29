package store

import (
	"context"
	"database/sql"
	"time"

	"semantic-browser/internal/page"
)

// Capture is the catalogue's entry for a snapshot.
type Capture struct {
	SnapshotID string       `json:"snapshotId"`
	PageID     string       `json:"pageId"`
	URL        string       `json:"url,omitempty"`
	Title      string       `json:"title"`
	Status     int          `json:"status"`
	FetchedAt  time.Time    `json:"fetchedAt"`
	FetchedBy  page.Fetcher `json:"fetchedBy,omitempty"`
	// AfterActions is set for a snapshot that is never its page's latest.
	AfterActions bool `json:"afterActions,omitempty"`

	// AnalysisKey is empty if the snapshot has not been analysed.
	AnalysisKey string `json:"-"`
	snapshotKey string
}

// captures lists matching snapshots, newest first.
func (s *Store) captures(ctx context.Context, where string, limit, offset int, args ...any) ([]Capture, error) {
	return selectAll(ctx, s.reader, func(c *Capture) []any {
		return []any{&c.SnapshotID, &c.PageID, &c.URL, &c.Title, &c.Status, micros{&c.FetchedAt}, &c.FetchedBy, &c.AfterActions, &c.AnalysisKey, &c.snapshotKey}
	}, `SELECT id, page_id, url, title, status, fetched_at, fetched_by, after_actions, analysis_key, snapshot_key
		FROM snapshots WHERE `+where+` ORDER BY fetched_at DESC, id DESC LIMIT $1 OFFSET $2`,
		append([]any{limit, offset}, args...)...)
}

// Find returns the snapshot with an id, or the latest of the page with that id that
// no action led to. It fails with not_found.
func (s *Store) Find(ctx context.Context, id string) (Capture, error) {
	for _, where := range []string{`id = $3`, `page_id = $3 AND after_actions = 0`} {
		found, err := s.captures(ctx, where, 1, 0, storable(id))
		if err != nil {
			return Capture{}, err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return Capture{}, page.Errorf(page.CodeNotFound,
		"no stored snapshot or page has the id %.80q; give the pageId or snapshotId of a reply, not its envelope.id, and browse with storeArtifacts on; after actions, only the snapshotId will do", id)
}

// Reusable returns the latest snapshot that was saved under a reuse key and is
// no older than maxAge, if there is one.
func (s *Store) Reusable(ctx context.Context, reuseKey string, maxAge time.Duration) (Capture, bool, error) {
	found, err := s.captures(ctx, `reuse_key = $3 AND reuse_key <> '' AND fetched_at >= $4`, 1, 0,
		reuseKey, s.now().Add(-maxAge).UnixMicro())
	if err != nil || len(found) == 0 {
		return Capture{}, false, err
	}
	return found[0], true, nil
}

// History returns some of a page's snapshots, newest first, and how many it has.
func (s *Store) History(ctx context.Context, pageID string, limit, offset int) (captures []Capture, total int, err error) {
	pageID = storable(pageID)
	if err := s.reader.QueryRowContext(ctx, `SELECT count(*) FROM snapshots WHERE page_id = $1`, pageID).Scan(&total); err != nil {
		return nil, 0, err
	}
	captures, err = s.captures(ctx, `page_id = $3`, limit, offset, pageID)
	return captures, total, err
}

// Before returns the snapshot of the same page that precedes one and that no action led to, if there is one.
func (s *Store) Before(ctx context.Context, later Capture) (Capture, bool, error) {
	found, err := s.captures(ctx, `page_id = $3 AND after_actions = 0 AND (fetched_at, id) < ($4, $5)`, 1, 0,
		later.PageID, later.FetchedAt.UnixMicro(), later.SnapshotID)
	if err != nil || len(found) == 0 {
		return Capture{}, false, err
	}
	return found[0], true, nil
}

// Snapshot reads a capture's snapshot.
func (s *Store) Snapshot(ctx context.Context, capture Capture) (*page.Snapshot, error) {
	return download[page.Snapshot](ctx, s, capture.snapshotKey)
}

// Analysis reads the analysis under a key.
func (s *Store) Analysis(ctx context.Context, key string) (*page.Analysis, error) {
	return download[page.Analysis](ctx, s, key)
}

// DeletePage removes a page's snapshots and analyses, and has it removed from
// every collection. It fails with not_found if nothing of the page is stored.
func (s *Store) DeletePage(ctx context.Context, pageID string) error {
	pageID = storable(pageID)
	err := s.writeIndex(ctx, func(tx *sql.Tx) error {
		wasIndexed, err := s.unplace(ctx, tx, pageID)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM vectors WHERE page_id = $1`, pageID); err != nil {
			return err
		}
		deleted, err := selectAll(ctx, tx, oneColumn[string], `DELETE FROM snapshots WHERE page_id = $1 RETURNING id`, pageID)
		if err == nil && !wasIndexed && len(deleted) == 0 {
			return page.Errorf(page.CodeNotFound, "no page has the id %.80q", pageID)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.deleteBlobs(ctx, unusedBlobs+` AND page_id = $1`, pageID)
}
