package store

import (
	"context"
	"database/sql"
	"time"

	"semantic-browser/internal/page"
)

var errNoSchedule = page.Errorf(page.CodeNotFound, "there is no such schedule; GET /v1/schedules lists them")

// Schedules returns the Data of some of the schedules, newest first, and how many there are.
func (s *Store) Schedules(ctx context.Context, limit, offset int) (schedules []string, total int, err error) {
	if err := s.reader.QueryRowContext(ctx, `SELECT count(*) FROM crawl_schedules`).Scan(&total); err != nil {
		return nil, 0, err
	}
	schedules, err = selectAll(ctx, s.reader, oneColumn[string],
		`SELECT data FROM crawl_schedules ORDER BY created_at DESC, id LIMIT $1 OFFSET $2`, limit, offset)
	return schedules, total, err
}

// DeleteSchedule deletes a schedule, and leaves its crawls. It fails with not_found.
func (s *Store) DeleteSchedule(ctx context.Context, id string) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		deleted, err := firstText(ctx, tx, `DELETE FROM crawl_schedules WHERE id = $1 RETURNING id`, storable(id))
		if err == nil && deleted == "" {
			return errNoSchedule
		}
		return err
	})
}

// ScheduleTx is a transaction that holds one schedule against all others. What is set in Data is saved with it.
type ScheduleTx struct {
	// Data and Request are their owner's JSON.
	Data, Request string

	id string
	tx *sql.Tx
}

// SQL is the transaction, for the job queue to join.
func (t *ScheduleTx) SQL() *sql.Tx { return t.tx }

// CreateSchedule stores a schedule of a request, together with what work does to it.
func (s *Store) CreateSchedule(ctx context.Context, id string, at time.Time, request string, work func(*ScheduleTx) error) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO crawl_schedules (id, created_at, data, request) VALUES ($1, $2, '', $3)`,
			id, at.UnixMicro(), request); err != nil {
			return err
		}
		return (&ScheduleTx{Request: request, id: id, tx: tx}).change(ctx, work)
	})
}

// ChangeSchedule commits all that work does to a schedule, or nothing. It fails with not_found.
func (s *Store) ChangeSchedule(ctx context.Context, id string, work func(*ScheduleTx) error) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		held, err := selectAll(ctx, tx, func(t *ScheduleTx) []any { return []any{&t.id, &t.Data, &t.Request} },
			`SELECT id, data, request FROM crawl_schedules WHERE id = $1`+s.forUpdate(), id)
		if err != nil {
			return err
		}
		if len(held) == 0 {
			return errNoSchedule
		}
		held[0].tx = tx
		return held[0].change(ctx, work)
	})
}

func (t *ScheduleTx) change(ctx context.Context, work func(*ScheduleTx) error) error {
	if err := work(t); err != nil {
		return err
	}
	_, err := t.tx.ExecContext(ctx, `UPDATE crawl_schedules SET data = $2 WHERE id = $1`, t.id, t.Data)
	return err
}

// CreateCrawl is Store.CreateCrawl for a crawl of this schedule.
func (t *ScheduleTx) CreateCrawl(ctx context.Context, crawl Crawl, request string, work func(*CrawlTx) error) error {
	return createCrawl(ctx, t.tx, crawl, t.id, request, work)
}

// HasCrawl reports whether any crawl of the schedule has a status.
func (t *ScheduleTx) HasCrawl(ctx context.Context, status string) (bool, error) {
	id, err := firstText(ctx, t.tx, `SELECT id FROM crawls WHERE schedule_id = $1 AND status = $2 LIMIT 1`, t.id, status)
	return id != "", err
}

// KeepCrawls deletes all but the schedule's newest crawls, and those that still have notices.
func (t *ScheduleTx) KeepCrawls(ctx context.Context, newest int) error {
	_, err := t.tx.ExecContext(ctx, `DELETE FROM crawls WHERE schedule_id = $1
		AND created_at <= (SELECT created_at FROM crawls WHERE schedule_id = $1 ORDER BY created_at DESC LIMIT 1 OFFSET $2)
		AND NOT EXISTS (SELECT 1 FROM crawl_notices WHERE crawl_id = crawls.id)`, t.id, newest)
	return err
}
