package store

import (
	"context"
	"database/sql"
	"net/url"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockPoll is short beside the work that a lock guards.
	lockPoll = 20 * time.Millisecond
	// lockedTenants may each hold a name on Postgres at once. Each takes a connection, and hundreds may have pages to embed.
	lockedTenants = 4
)

// turns lets only so many goroutines at a time have each name.
type turns struct{ slots sync.Map }

func (t *turns) take(ctx context.Context, name string, most int) (leave func(), err error) {
	found, _ := t.slots.LoadOrStore(name, make(chan struct{}, most))
	slots := found.(chan struct{})
	select {
	case slots <- struct{}{}:
		return func() { <-slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Lock waits until no other user of the store, in any process, holds the name.
// The lock ends with unlock or with the process.
func (s *Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	// Goroutines queue here, so that a process spends one file or connection on a name.
	leave, err := s.turns.take(ctx, name, 1)
	if err != nil {
		return nil, err
	}
	lock := s.lockFile
	if s.dialect == Postgres {
		lock = s.lockTransaction
	}
	release, err := lock(ctx, name)
	if err != nil {
		leave()
		return nil, explain(err)
	}
	return sync.OnceFunc(func() {
		release()
		leave()
	}), nil
}

func (s *Store) lockFile(ctx context.Context, name string) (release func(), err error) {
	file := flock.New(filepath.Join(s.dir, url.QueryEscape(name)+".lock"))
	if _, err := file.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}

// lockTransaction locks within a transaction, as that cannot outlive its use on a pooled connection.
func (s *Store) lockTransaction(ctx context.Context, name string) (release func(), err error) {
	leave, err := s.postgres.turns.take(ctx, name, lockedTenants)
	if err != nil {
		return nil, err
	}
	tx, err := s.postgres.locker.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		leave()
		return nil, err
	}
	release = func() {
		_ = tx.Rollback()
		leave()
	}
	// The transaction is idle while its holder works. A server that ended it for that would let a second holder in.
	if _, err = tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err == nil {
		err = s.lockWithin(ctx, tx, name)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// lockWithin serialises the transactions that give the same name. SQLite does so for all.
func (s *Store) lockWithin(ctx context.Context, tx *sql.Tx, name string) error {
	if s.dialect == SQLite {
		return nil
	}
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, path.Join(s.tenant, name))
	return err
}
