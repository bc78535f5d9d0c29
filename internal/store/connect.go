package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the "sqlite" driver
)

const (
	catalogueFile = "catalogue.db"
	// sqliteReaders bounds memory, as each connection has a page cache of its own.
	sqliteReaders = 8
	// sqliteReaderCache is 256 KiB: the system caches the file anyway, and each write empties a reader's cache.
	sqliteReaderCache = "cache_size(-256)"

	// postgresConnections and a few more for locks let five replicas share Postgres's default 100.
	postgresConnections = 16
	// postgresConnectTimeout reports an address that swallows packets, which TCP would try for minutes.
	postgresConnectTimeout = 10 * time.Second
	// postgresKeepalive has the server free a vanished replica's locks in a minute, not two hours.
	postgresKeepalive = `SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3`
)

var sqlitePragmas = []string{
	"busy_timeout(30000)", // outlasts any transaction of another process on the same file
	"journal_mode(WAL)",
	"journal_size_limit(16777216)", // gives back the room that one large transaction took
	"synchronous(FULL)",
	"foreign_keys(ON)",
}

func (s *Store) connectSQLite() error {
	path, err := filepath.Abs(filepath.Join(s.dir, catalogueFile))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{"_txlock": {"immediate"}, "_pragma": sqlitePragmas}.Encode(),
	}
	s.dialect = SQLite
	if s.writer, err = sql.Open("sqlite", source.String()); err != nil {
		return err
	}
	source.RawQuery += "&_pragma=" + url.QueryEscape(sqliteReaderCache)
	if s.reader, err = sql.Open("sqlite", source.String()); err != nil {
		return err
	}
	keepOpen(s.writer, 1)
	keepOpen(s.reader, sqliteReaders)
	return nil
}

// createPrivate creates a file, if it is missing, that only its owner may read. SQLite would let everyone.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (s *Store) connectPostgres(address string) error {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return errors.New("SB_DATABASE_URL must start with postgres://; leave it out for SQLite")
	}
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The cause quotes the URL, and cannot be sure to hide the password in a malformed one.
		return errors.New("SB_DATABASE_URL is malformed; check its parameters and the files that they name, " +
			"and percent-encode any special character in the password")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, postgresConnectTimeout)
	keepalive := stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, postgresKeepalive)
		return err
	})
	s.dialect = Postgres
	s.writer, s.locker = stdlib.OpenDB(*config, keepalive), stdlib.OpenDB(*config, keepalive)
	s.reader = s.writer
	keepOpen(s.writer, postgresConnections)
	return nil
}

func keepOpen(db *sql.DB, connections int) {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
}
