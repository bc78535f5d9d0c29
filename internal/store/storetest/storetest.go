// Package storetest gives tests an empty store. It is on Postgres and S3 when
// SB_TEST_DATABASE_URL and SB_TEST_S3_ENDPOINT name servers, as they do under
// `make test-integration`, and otherwise on SQLite and files.
package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

// Config returns the place of a store that no other test uses.
func Config(t testing.TB) store.Config {
	t.Helper()
	return store.Config{Dir: t.TempDir(), DatabaseURL: databaseURL(t), BlobURL: BlobURL()}
}

// BlobURL returns an unused prefix on the S3 server, or "" if there is none.
func BlobURL() string {
	endpoint := os.Getenv("SB_TEST_S3_ENDPOINT")
	if endpoint == "" {
		return ""
	}
	return "s3://test/" + newName() + "?region=us-east-1&endpoint=" + url.QueryEscape(endpoint)
}

// databaseURL creates a database until the test ends, or returns "" if there is no server.
func databaseURL(t testing.TB) string {
	t.Helper()
	server := os.Getenv("SB_TEST_DATABASE_URL")
	if server == "" {
		return ""
	}
	run := func(statement string) {
		db, err := sql.Open("pgx", server)
		require.NoError(t, err)
		defer db.Close()
		_, err = db.ExecContext(context.Background(), statement)
		require.NoError(t, err)
	}
	name := newName()
	run("CREATE DATABASE " + name)
	t.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })
	address, err := url.Parse(server)
	require.NoError(t, err)
	address.Path = "/" + name
	return address.String()
}

func newName() string { return "test_" + strings.ToLower(rand.Text()) }

// Open opens a store until the test ends.
func Open(t testing.TB, config store.Config) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	return opened
}
