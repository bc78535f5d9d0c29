package store

import (
	"context"
	"database/sql"
)

// PublicKeys returns every key that has signed receipts.
func (s *Store) PublicKeys(ctx context.Context) ([]string, error) {
	return selectAll(ctx, s.reader, oneColumn[string], `SELECT public_key FROM signing_keys ORDER BY id`)
}

// PrivateKey returns the stored key that signs receipts, or "".
func (s *Store) PrivateKey(ctx context.Context) (string, error) { return privateKey(ctx, s.reader) }

func privateKey(ctx context.Context, db querier) (string, error) {
	keys, err := selectAll(ctx, db, oneColumn[string], `SELECT private_key FROM signing_keys WHERE private_key <> ''`)
	if err != nil || len(keys) == 0 {
		return "", err
	}
	return keys[0], nil
}

// AddKey records a key, whose private half may be "". If one is stored already, it is
// erased where replace is set, and otherwise the new key is dropped: replicas start together.
func (s *Store) AddKey(ctx context.Context, id, public, private string, replace bool) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if err := s.lockWithin(ctx, tx, "signing keys"); err != nil {
			return err
		}
		if replace {
			if _, err := tx.ExecContext(ctx, `UPDATE signing_keys SET private_key = ''`); err != nil {
				return err
			}
		}
		if held, err := privateKey(ctx, tx); err != nil || held != "" && private != "" {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO signing_keys (id, public_key, private_key) VALUES ($1, $2, $3)
			ON CONFLICT (id) DO NOTHING`, id, public, private)
		return err
	})
}
