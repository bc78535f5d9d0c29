package store

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"

	"semantic-browser/internal/page"
)

// MaxCrawlBatch is the most pages that one call may name. It keeps a statement
// within both databases' limits on parameters.
const MaxCrawlBatch = 200

// Crawl is a crawl's row. Data is its owner's JSON.
type Crawl struct {
	ID, Site, Status string
	CreatedAt        time.Time
	// Sequence is that of the crawl's last event.
	Sequence int64
	Data     string
}

const selectCrawls = `SELECT id, site, status, created_at, sequence, data FROM crawls `

func crawlColumns(c *Crawl) []any {
	return []any{&c.ID, &c.Site, &c.Status, micros{&c.CreatedAt}, &c.Sequence, &c.Data}
}

func oneCrawl(ctx context.Context, db querier, clauses string, args ...any) (Crawl, error) {
	crawls, err := selectAll(ctx, db, crawlColumns, selectCrawls+clauses, args...)
	if err != nil {
		return Crawl{}, err
	}
	if len(crawls) == 0 {
		return Crawl{}, page.Errorf(page.CodeNotFound, "there is no such crawl; GET /v1/crawls lists them")
	}
	return crawls[0], nil
}

// Crawl returns a crawl, or fails with not_found.
func (s *Store) Crawl(ctx context.Context, id string) (Crawl, error) {
	return oneCrawl(ctx, s.reader, `WHERE id = $1`, storable(id))
}

// LatestCrawl returns a site's newest crawl with a status, or fails with not_found.
func (s *Store) LatestCrawl(ctx context.Context, site, status string) (Crawl, error) {
	return oneCrawl(ctx, s.reader, `WHERE site = $1 AND status = $2 ORDER BY created_at DESC LIMIT 1`, site, status)
}

// HasCrawl reports whether any crawl has a status.
func (s *Store) HasCrawl(ctx context.Context, status string) (bool, error) {
	id, err := firstText(ctx, s.reader, `SELECT id FROM crawls WHERE status = $1 LIMIT 1`, status)
	return id != "", err
}

// Crawls returns some of the crawls, newest first, and how many there are.
func (s *Store) Crawls(ctx context.Context, limit, offset int) (crawls []Crawl, total int, err error) {
	if err := s.reader.QueryRowContext(ctx, `SELECT count(*) FROM crawls`).Scan(&total); err != nil {
		return nil, 0, err
	}
	crawls, err = selectAll(ctx, s.reader, crawlColumns, selectCrawls+`ORDER BY created_at DESC, id LIMIT $1 OFFSET $2`, limit, offset)
	return crawls, total, err
}

// CrawlEvents returns the events of a crawl that follow a sequence number, in order.
func (s *Store) CrawlEvents(ctx context.Context, id string, after int64, limit int) ([]string, error) {
	return selectAll(ctx, s.reader, oneColumn[string],
		`SELECT data FROM crawl_events WHERE crawl_id = $1 AND sequence > $2 ORDER BY sequence LIMIT $3`, id, after, limit)
}

// DeleteCrawlsBefore deletes the crawls that began before a time, except those
// with a status, and forgets the hosts and replicas that were last active then.
func (s *Store) DeleteCrawlsBefore(ctx context.Context, cutoff time.Time, except string) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM crawls WHERE created_at < $1 AND status <> $2`, cutoff.UnixMicro(), except); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM crawl_hosts WHERE last_turn < $1 AND paused_until < $1`, cutoff.UnixMicro()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM crawl_replicas WHERE beat < $1`, cutoff.UnixMicro())
		return err
	})
}

// CrawlTx is a transaction that holds one crawl against all others. Its methods
// act on that crawl, and what is set in Crawl's Status and Data is saved with them.
type CrawlTx struct {
	Crawl Crawl
	tx    *sql.Tx
}

// SQL is the transaction, for the job queue to join.
func (t *CrawlTx) SQL() *sql.Tx { return t.tx }

// CreateCrawl stores a crawl and its request, together with what work does to it.
func (s *Store) CreateCrawl(ctx context.Context, crawl Crawl, request string, work func(*CrawlTx) error) error {
	return s.Write(ctx, func(tx *sql.Tx) error { return createCrawl(ctx, tx, crawl, "", request, work) })
}

func createCrawl(ctx context.Context, tx *sql.Tx, crawl Crawl, scheduleID, request string, work func(*CrawlTx) error) error {
	if _, err := tx.ExecContext(ctx, `INSERT INTO crawls (id, site, status, created_at, sequence, data, schedule_id)
		VALUES ($1, $2, $3, $4, 0, $5, $6)`, crawl.ID, crawl.Site, crawl.Status, crawl.CreatedAt.UnixMicro(), crawl.Data, scheduleID); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO crawl_requests (crawl_id, data) VALUES ($1, $2)`, crawl.ID, request); err != nil {
		return err
	}
	return changeCrawl(ctx, tx, crawl, work)
}

// CrawlRequest returns the request that a crawl was created with. An older crawl's Data holds all of it, and stands in.
func (s *Store) CrawlRequest(ctx context.Context, id string) (string, error) {
	request, err := firstText(ctx, s.reader, `SELECT data FROM crawl_requests WHERE crawl_id = $1`, storable(id))
	if request != "" || err != nil {
		return request, err
	}
	crawl, err := s.Crawl(ctx, id)
	return crawl.Data, err
}

// forUpdate ends a query whose rows are held until the transaction ends. SQLite has only one writer.
func (s *Store) forUpdate() string {
	if s.dialect == Postgres {
		return ` FOR UPDATE`
	}
	return ""
}

// ChangeCrawl commits all that work does to a crawl, or nothing. It fails with not_found.
func (s *Store) ChangeCrawl(ctx context.Context, id string, work func(*CrawlTx) error) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		crawl, err := oneCrawl(ctx, tx, `WHERE id = $1`+s.forUpdate(), storable(id))
		if err != nil {
			return err
		}
		return changeCrawl(ctx, tx, crawl, work)
	})
}

func changeCrawl(ctx context.Context, tx *sql.Tx, crawl Crawl, work func(*CrawlTx) error) error {
	held := &CrawlTx{Crawl: crawl, tx: tx}
	if err := work(held); err != nil || held.Crawl == crawl {
		return err
	}
	return held.exec(ctx, `UPDATE crawls SET status = $2, sequence = $3, data = $4 WHERE id = $1`,
		held.Crawl.Status, held.Crawl.Sequence, held.Crawl.Data)
}

// IsSuperseded reports whether a later crawl of the same site exists.
func (t *CrawlTx) IsSuperseded(ctx context.Context) (bool, error) {
	later, err := firstText(ctx, t.tx, `SELECT id FROM crawls WHERE site = $1 AND created_at > $2 LIMIT 1`, t.Crawl.Site, t.Crawl.CreatedAt.UnixMicro())
	return later != "", err
}

// AddEvents stores events under the sequence numbers that follow Crawl.Sequence.
func (t *CrawlTx) AddEvents(ctx context.Context, events []string) error {
	return insertRows(ctx, t, `crawl_events (crawl_id, sequence, data)`, events, func(event string) []any {
		t.Crawl.Sequence++
		return []any{t.Crawl.Sequence, event}
	})
}

// exec runs a statement in which $1 is the crawl's id.
func (t *CrawlTx) exec(ctx context.Context, statement string, args ...any) error {
	_, err := t.tx.ExecContext(ctx, statement, append([]any{t.Crawl.ID}, args...)...)
	return err
}

// insertRows inserts into a table whose first column is the crawl's id.
func insertRows[T any](ctx context.Context, t *CrawlTx, into string, rows []T, values func(T) []any) error {
	// SQLite finds each numbered parameter by a linear search, so long statements are slow.
	const rowsPerStatement = 20
	var tuples []string
	var args []any
	for i, row := range rows {
		fields := values(row)
		tuples = append(tuples, "($1, "+placeholders(len(args)+2, len(fields))+")")
		if args = append(args, fields...); len(tuples) == rowsPerStatement || i == len(rows)-1 {
			if err := t.exec(ctx, `INSERT INTO `+into+` VALUES `+strings.Join(tuples, ", "), args...); err != nil {
				return err
			}
			tuples, args = nil, nil
		}
	}
	return nil
}

// placeholders returns count parameters, such as "$2, $3".
func placeholders(first, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = "$" + strconv.Itoa(first+i)
	}
	return strings.Join(names, ", ")
}

// among returns the clause and arguments that match some pages of the crawl or site that is $1.
func among(owner string, pageIDs []string) (clause string, args []any) {
	args = []any{owner}
	for _, id := range pageIDs {
		args = append(args, id)
	}
	return ` AND page_id IN (` + placeholders(2, len(pageIDs)) + `)`, args
}
