package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// ReserveHost returns the next turn for a request to a host: now, or delay after the last turn.
func (s *Store) ReserveHost(ctx context.Context, host string, delay time.Duration) (turn time.Time, err error) {
	err = s.writer.QueryRowContext(ctx, `INSERT INTO crawl_hosts AS held (host, last_turn, paused_until) VALUES ($1, $2, 0)
		ON CONFLICT (host) DO UPDATE SET last_turn = CASE WHEN held.last_turn + $3 > $2 THEN held.last_turn + $3 ELSE $2 END
		RETURNING last_turn`, storable(host), s.now().UnixMicro(), delay.Microseconds()).Scan(micros{&turn})
	return turn, explain(err)
}

// PauseHost has a host left alone until a time, at least.
func (s *Store) PauseHost(ctx context.Context, host string, until time.Time) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO crawl_hosts AS held (host, last_turn, paused_until) VALUES ($1, 0, $2)
		ON CONFLICT (host) DO UPDATE SET paused_until = $2 WHERE held.paused_until < $2`, storable(host), until.UnixMicro())
	return explain(err)
}

// HostPause returns when a host's last pause ends, which may be long past.
func (s *Store) HostPause(ctx context.Context, host string) (time.Time, error) {
	return hostPause(s.reader.QueryRowContext(ctx, selectHostPause, storable(host)))
}

// HostPause is Store.HostPause within the transaction.
func (t *CrawlTx) HostPause(ctx context.Context, host string) (time.Time, error) {
	return hostPause(t.tx.QueryRowContext(ctx, selectHostPause, storable(host)))
}

const selectHostPause = `SELECT paused_until FROM crawl_hosts WHERE host = $1`

func hostPause(row *sql.Row) (until time.Time, err error) {
	if err = row.Scan(micros{&until}); errors.Is(err, sql.ErrNoRows) {
		return time.Time{}, nil
	}
	return until, err
}
