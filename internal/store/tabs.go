package store

import (
	"context"
	"database/sql"
	"time"
)

// TabEntry says where a tab is held and, once it has ended, how.
type TabEntry struct{ Replica, Ending string }

// PutTab records a tab for so long, in place of what was known of it.
func (s *Store) PutTab(ctx context.Context, id string, entry TabEntry, keepFor time.Duration) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO tabs (id, replica, ending, expires_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (id) DO UPDATE SET replica = $2, ending = $3, expires_at = $4`, id, entry.Replica, entry.Ending, s.now().Add(keepFor).UnixMicro())
		return err
	})
}

// Tab returns what is known of a tab, if anything is.
func (s *Store) Tab(ctx context.Context, id string) (TabEntry, bool, error) {
	found, err := selectAll(ctx, s.reader, func(e *TabEntry) []any { return []any{&e.Replica, &e.Ending} },
		`SELECT replica, ending FROM tabs WHERE id = $1 AND expires_at > $2`, id, s.now().UnixMicro())
	if err != nil || len(found) == 0 {
		return TabEntry{}, false, err
	}
	return found[0], true, nil
}
