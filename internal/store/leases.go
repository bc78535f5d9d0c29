package store

import (
	"context"
	"database/sql"
	"time"
)

// Tenants lists every tenant but the default one.
func (s *Store) Tenants(ctx context.Context) ([]string, error) {
	return selectAll(ctx, s.reader, oneColumn[string], `SELECT name FROM tenants ORDER BY name`)
}

// AddTenant implements tenant.Ledger.
func (s *Store) AddTenant(ctx context.Context, name string) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO tenants (name, wake_at, erasing) VALUES ($1, 0, 0) ON CONFLICT (name) DO NOTHING`, name)
	return explain(err)
}

// LeaseTenant implements tenant.Ledger. The holder takes over from those whose leases have run out.
func (s *Store) LeaseTenant(ctx context.Context, name, holder string, term time.Duration, wakeAt time.Time) (held bool, _ error) {
	err := s.Write(ctx, func(tx *sql.Tx) error {
		// The update locks the row, so an erasure either sees this lease or is seen here.
		erasing, err := selectAll(ctx, tx, oneColumn[int], `UPDATE tenants SET wake_at = $2 WHERE name = $1 RETURNING erasing`, name, wakeAt.UnixMicro())
		if err != nil || len(erasing) == 0 {
			return err
		}
		expiresAt := s.now().Add(term).UnixMicro()
		if held = erasing[0] == 0; !held {
			// The erasure must wait for those who have the tenant open, and for nobody who asks later.
			_, err := tx.ExecContext(ctx, `UPDATE tenant_leases SET expires_at = $3 WHERE tenant = $1 AND holder = $2`, name, holder, expiresAt)
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM tenant_leases WHERE tenant = $1 AND (holder = $2 OR expires_at < $3)`,
			name, holder, s.now().UnixMicro()); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO tenant_leases (tenant, holder, expires_at) VALUES ($1, $2, $3)`, name, holder, expiresAt)
		return err
	})
	return held, err
}

// ReleaseTenant implements tenant.Ledger.
func (s *Store) ReleaseTenant(ctx context.Context, name, holder string, wakeAt time.Time) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `UPDATE tenants SET wake_at = $2 WHERE name = $1`, name, wakeAt.UnixMicro()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM tenant_leases WHERE tenant = $1 AND holder = $2`, name, holder)
		return err
	})
}

// DueTenants implements tenant.Ledger.
func (s *Store) DueTenants(ctx context.Context) ([]string, error) {
	return selectAll(ctx, s.reader, oneColumn[string], `SELECT name FROM tenants
		WHERE erasing = 0 AND (wake_at <= $1 OR name IN (SELECT tenant FROM tenant_leases WHERE expires_at < $1))
		ORDER BY wake_at`, s.now().UnixMicro())
}

func (s *Store) isLeased(ctx context.Context, name string) (bool, error) {
	holders, err := selectAll(ctx, s.reader, oneColumn[string], `SELECT holder FROM tenant_leases WHERE tenant = $1 AND expires_at >= $2`,
		name, s.now().UnixMicro())
	return len(holders) > 0, err
}
