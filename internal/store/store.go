// Package store is the truth: a catalogue in SQLite or Postgres, and the
// snapshots and analyses that it lists, in files or S3. Whatever a method has
// returned from survives a crash.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store/blob"
)

// Dialect names the catalogue's database. Both take $1 placeholders.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
)

// Config says where the store lies.
type Config struct {
	// Dir holds what the URLs leave out.
	Dir         string
	DatabaseURL string
	BlobURL     string
	// Now defaults to time.Now.
	Now func() time.Time
}

// Store is safe for concurrent use, also by several processes.
type Store struct {
	// tenant is empty in the default tenant's store, which owns what all of them share.
	tenant  string
	dialect Dialect
	// SQLite has one writer at a time, so there writer is a single connection.
	writer, reader *sql.DB
	postgres       *postgres
	turns          turns
	blobs          blob.Bucket
	dir            string
	now            func() time.Time
}

// Open opens the default tenant's store, creating or migrating it as needed.
func Open(ctx context.Context, config Config) (*Store, error) {
	s := &Store{dir: config.Dir, now: config.Now}
	if s.now == nil {
		s.now = time.Now
	}
	var err error
	if config.BlobURL == "" {
		s.blobs, err = blob.OpenDir(filepath.Join(config.Dir, "artifacts"))
	} else {
		s.blobs, err = blob.Open(ctx, config.BlobURL)
	}
	if err != nil {
		return nil, fmt.Errorf("open the artifacts: %w", explain(err))
	}
	if config.DatabaseURL == "" {
		err = s.connectSQLite()
	} else {
		err = s.connectPostgres(config.DatabaseURL)
	}
	if err != nil {
		return nil, fmt.Errorf("open the catalogue: %w", explain(err))
	}
	return s.migrated(ctx)
}

// migrated returns the store at the latest format, or closes it.
func (s *Store) migrated(ctx context.Context) (*Store, error) {
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the catalogue: %w", explain(err)), s.Close())
	}
	return s, nil
}

// DB is the catalogue's handle for writing, for the job queue to share.
func (s *Store) DB() *sql.DB { return s.writer }

// Dialect says which database DB is.
func (s *Store) Dialect() Dialect { return s.dialect }

// Ping checks the catalogue and the artifacts.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.reader.PingContext(ctx); err != nil {
		return page.Errorf(page.CodeInternal, "the catalogue does not answer; check SB_DATABASE_URL or SB_DATA_DIR").Because(err)
	}
	if err := s.blobs.Ping(ctx); err != nil {
		return page.Errorf(page.CodeInternal, "the artifacts cannot be reached; check SB_BLOB_URL or SB_DATA_DIR").Because(err)
	}
	return nil
}

// Close closes the catalogue.
func (s *Store) Close() error {
	err := errors.Join(s.reader.Close(), s.writer.Close())
	if s.postgres != nil && s.tenant == "" {
		err = errors.Join(err, s.postgres.close())
	}
	return err
}
