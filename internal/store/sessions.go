package store

import (
	"context"
	"database/sql"
	"time"
)

// Surface returns the snapshot that a session holds, or nil.
func (s *Store) Surface(ctx context.Context, session string) ([]byte, error) {
	return s.surface(ctx, s.reader, session)
}

// SwapSurface keeps a snapshot for a session, if admit agrees. Admit gets the
// session's snapshot so far, or nil, and no other call comes between the two.
func (s *Store) SwapSurface(ctx context.Context, session string, snapshot []byte, keepFor time.Duration, admit func(previous []byte) bool) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if err := s.lockWithin(ctx, tx, "surface "+session); err != nil {
			return err
		}
		previous, err := s.surface(ctx, tx, session)
		if err != nil || !admit(previous) {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO surface_sessions (id, snapshot, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT (id) DO UPDATE SET snapshot = $2, expires_at = $3`, session, snapshot, s.now().Add(keepFor).UnixMicro())
		return err
	})
}

func (s *Store) surface(ctx context.Context, db querier, session string) ([]byte, error) {
	held, err := selectAll(ctx, db, oneColumn[[]byte], `SELECT snapshot FROM surface_sessions WHERE id = $1 AND expires_at > $2`,
		session, s.now().UnixMicro())
	if err != nil || len(held) == 0 {
		return nil, err
	}
	return held[0], nil
}
