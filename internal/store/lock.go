package store

import (
	"context"
	"database/sql"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockPoll is short beside the work that a lock guards.
const lockPoll = 20 * time.Millisecond

// Lock waits until no other user of the store, in any process, holds the name.
// The lock ends with unlock or with the process.
func (s *Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	if s.dialect == SQLite {
		file := flock.New(filepath.Join(s.dir, name+".lock"))
		if _, err := file.TryLockContext(ctx, lockPoll); err != nil {
			return nil, explain(err)
		}
		return func() { _ = file.Close() }, nil
	}
	// A transaction's lock cannot outlive it on a pooled connection.
	tx, err := s.writer.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = tx.Rollback() }
	if err := s.lockWithin(ctx, tx, name); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// lockWithin serialises the transactions that give the same name. SQLite does so for all.
func (s *Store) lockWithin(ctx context.Context, tx *sql.Tx, name string) error {
	if s.dialect == SQLite {
		return nil
	}
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, name)
	return err
}
