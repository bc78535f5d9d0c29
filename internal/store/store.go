// Package store is the truth: a catalogue in SQLite or Postgres, and the
// snapshots and analyses that it lists, in files or S3. Whatever a method has
// returned from survives a crash.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	_ "modernc.org/sqlite"             // the "sqlite" driver

	"semantic-browser/internal/store/blob"
)

// Dialect names the catalogue's database. Both take $1 placeholders.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
)

const (
	// sqliteBusyMs outlasts any transaction of another process on the same file.
	sqliteBusyMs = "30000"
	// sqliteReaders bounds memory, as each connection has a page cache of its own.
	sqliteReaders = 8
	// postgresConnections lets five replicas share Postgres's default 100.
	postgresConnections = 16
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
	dialect Dialect
	// SQLite has one writer at a time, so there writer is a single connection.
	writer, reader *sql.DB
	blobs          blob.Bucket
	dir            string
	now            func() time.Time
}

// Open opens the store, creating or migrating it as needed.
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
		return nil, fmt.Errorf("open the artifacts: %w", err)
	}
	if config.DatabaseURL == "" {
		err = s.connectSQLite()
	} else {
		err = s.connectPostgres(config.DatabaseURL)
	}
	if err != nil {
		return nil, fmt.Errorf("open the catalogue: %w", err)
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the catalogue: %w", err), s.Close())
	}
	return s, nil
}

func (s *Store) connectSQLite() error {
	path, err := filepath.Abs(filepath.Join(s.dir, "catalogue.db"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(" + sqliteBusyMs + ")", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)"},
	}.Encode()}
	s.dialect = SQLite
	if s.writer, err = connect("sqlite", source.String(), 1); err != nil {
		return err
	}
	s.reader, err = connect("sqlite", source.String(), sqliteReaders)
	return err
}

func (s *Store) connectPostgres(address string) (err error) {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return errors.New("SB_DATABASE_URL must start with postgres://; leave it out for SQLite")
	}
	s.dialect = Postgres
	s.writer, err = connect("pgx", address, postgresConnections)
	s.reader = s.writer
	return err
}

func connect(driver, source string, connections int) (*sql.DB, error) {
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// DB is the catalogue's handle for writing, for the job queue to share.
func (s *Store) DB() *sql.DB { return s.writer }

// Dialect says which database DB is.
func (s *Store) Dialect() Dialect { return s.dialect }

// Ping checks the catalogue and the artifacts.
func (s *Store) Ping(ctx context.Context) error {
	return errors.Join(s.reader.PingContext(ctx), s.blobs.Ping(ctx))
}

// Close closes the catalogue.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }
