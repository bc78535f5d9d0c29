package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store/blob"
	"semantic-browser/internal/tenant"
)

// leasePoll is short beside the seconds that a server takes to notice an erasure.
const leasePoll = 200 * time.Millisecond

// folderOf is where a tenant's files lie, in the data folder and in the bucket.
func folderOf(name string) string { return "tenants/" + name }

func schemaOf(name string) string { return pgx.Identifier{"tenant_" + name}.Sanitize() }

// Tenant is the name of the store's tenant, or "" for the default one.
func (s *Store) Tenant() string { return s.tenant }

// Dir is the folder of the store's files.
func (s *Store) Dir() string { return s.dir }

// OpenTenant opens the store of another tenant than the default one, creating or migrating it as needed.
// It has tables and artifacts of its own, so no query can reach another's. Close it before s.
func (s *Store) OpenTenant(ctx context.Context, name string) (*Store, error) {
	if err := tenant.CheckName(name); err != nil {
		return nil, err
	}
	t := &Store{
		tenant: name, dialect: s.dialect, postgres: s.postgres, now: s.now,
		dir: filepath.Join(s.dir, folderOf(name)), blobs: blob.Within(s.blobs, folderOf(name)),
	}
	var err error
	if s.dialect == SQLite {
		err = t.connectSQLite()
	} else {
		t.writer = s.postgres.openSchema(schemaOf(name))
		t.reader = t.writer
	}
	if err != nil {
		return nil, fmt.Errorf("open the catalogue: %w", explain(err))
	}
	return t.migrated(ctx)
}

// createSchema asks first, as even IF NOT EXISTS needs the right to create one.
func (s *Store) createSchema(ctx context.Context) error {
	found, err := selectAll(ctx, s.reader, oneColumn[bool], `SELECT current_schema() IS NOT NULL`)
	if err != nil || found[0] {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, `CREATE SCHEMA `+schemaOf(s.tenant)); err != nil {
		return page.Errorf(page.CodeInternal, "the tenant's schema cannot be made; grant the user of SB_DATABASE_URL CREATE on its database").Because(err)
	}
	return nil
}

// EraseTenant shuts a tenant's callers out, waits until no process has it open, and deletes it whole.
// The index is the caller's to delete, in eraseIndex. After a failure it is safe to repeat.
func (s *Store) EraseTenant(ctx context.Context, name string, eraseIndex func() error) error {
	known, err := selectAll(ctx, s.writer, oneColumn[string], `UPDATE tenants SET erasing = 1 WHERE name = $1 RETURNING name`, name)
	if err != nil {
		return explain(err)
	}
	if len(known) == 0 {
		return page.Errorf(page.CodeNotFound, "there is no tenant %.60q; `semantic-browser tenants list` names them", name)
	}
	for {
		if leased, err := s.isLeased(ctx, name); err != nil {
			return err
		} else if !leased {
			break
		}
		time.Sleep(leasePoll)
	}
	err = errors.Join(eraseIndex(), s.blobs.DeleteFolder(ctx, folderOf(name)), os.RemoveAll(filepath.Join(s.dir, folderOf(name))))
	if err == nil && s.dialect == Postgres {
		_, err = s.writer.ExecContext(ctx, `DROP SCHEMA IF EXISTS `+schemaOf(name)+` CASCADE`)
	}
	if err == nil {
		_, err = s.writer.ExecContext(ctx, `DELETE FROM tenants WHERE name = $1`, name)
	}
	return explain(err)
}
