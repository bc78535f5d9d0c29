package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the "sqlite" driver
)

const (
	catalogueFile = "catalogue.db"
	// sqliteReaders bounds memory, as each connection has a page cache of its own.
	sqliteReaders = 8
	// sqliteReaderCache is 256 KiB: the system caches the file anyway, and each write empties a reader's cache.
	sqliteReaderCache = "cache_size(-256)"
)

var sqlitePragmas = []string{
	"busy_timeout(30000)", // outlasts any transaction of another process on the same file
	"journal_mode(WAL)",
	"journal_size_limit(16777216)", // gives back the room that one large transaction took
	"synchronous(FULL)",
	"fullfsync(ON)", // on macOS a plain fsync leaves the commit in the drive's cache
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

func keepOpen(db *sql.DB, connections int) {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
}
