package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"semantic-browser/internal/page"
)

// Write runs work in one transaction, which is rolled back if work fails. Work
// must use tx alone: on SQLite it holds the only connection that writes.
func (s *Store) Write(ctx context.Context, work func(tx *sql.Tx) error) error {
	// A transaction that has waited for a lock must see what was written meanwhile, whatever the server's default.
	tx, err := s.writer.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return explain(err)
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err = work(tx); err == nil {
		err = tx.Commit()
	}
	if errors.Is(err, sql.ErrTxDone) && ctx.Err() != nil {
		return ctx.Err()
	}
	return explain(err)
}

// execEach runs a statement for each key, in one transaction.
func (s *Store) execEach(ctx context.Context, statement string, keys []string) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		for _, key := range keys {
			if _, err := tx.ExecContext(ctx, statement, key); err != nil {
				return err
			}
		}
		return nil
	})
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// selectAll reads each row of a query into the fields that columns lists.
func selectAll[T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// oneColumn is selectAll's columns for a query of one column.
func oneColumn[T any](value *T) []any { return []any{value} }

// storable makes any string fit a text column: Postgres refuses NUL and broken UTF-8.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// maxKeyBytes lets three keys share a row of a Postgres index, which holds 2,704 bytes.
const maxKeyBytes = 800

// checkKey refuses on both databases what Postgres could not keep as a key.
func checkKey(what, key string) error {
	if len(key) > maxKeyBytes || key != storable(key) {
		return page.Errorf(page.CodeInvalidRequest, "the %s %.40q must be UTF-8 without NUL, and %d bytes at most", what, key, maxKeyBytes)
	}
	return nil
}

// eachOf is a table of the items of the JSON array in a parameter, in the column
// "value". With it one statement, and so one round trip, changes many rows.
func (s *Store) eachOf(parameter string) string {
	if s.dialect == Postgres {
		return `jsonb_array_elements(CAST(` + parameter + ` AS jsonb))`
	}
	return `json_each(` + parameter + `)`
}

// ErrDiskFull marks a write that found no room, and saved nothing.
var ErrDiskFull = errors.New("store: disk full")

// postgresDiskFull is an SQLSTATE.
const postgresDiskFull = "53100"

// explain gives a full disk, the one fault that an operator must be told of by name, its message.
func explain(err error) error {
	lite, isLite := errors.AsType[*sqlite.Error](err)
	postgres, isPostgres := errors.AsType[*pgconn.PgError](err)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		isLite && (lite.Code() == sqlite3.SQLITE_FULL || lite.Code() == sqlite3.SQLITE_IOERR_SHMSIZE) ||
		isPostgres && postgres.Code == postgresDiskFull {
		return page.Errorf(page.CodeInternal, "the store's disk is full, so nothing was saved; "+
			"free some space, and bound the store with SB_RETAIN_AGE or SB_RETAIN_SIZE").Because(fmt.Errorf("%w: %w", ErrDiskFull, err))
	}
	return err
}

// micros scans microseconds since the Unix epoch into a time.
type micros struct{ time *time.Time }

func (m micros) Scan(value any) error {
	var count sql.NullInt64
	err := count.Scan(value)
	*m.time = time.UnixMicro(count.Int64).UTC()
	return err
}

// jsonText scans a column of JSON into a value.
type jsonText struct{ value any }

func (j jsonText) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.value)
}

// Value writes the value as JSON.
func (j jsonText) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}
