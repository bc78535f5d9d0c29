// Package storetest gives tests an empty store. It is on Postgres and S3 when
// SB_TEST_DATABASE_URL and SB_TEST_S3_ENDPOINT name servers, as they do under
// `make test-integration`, and otherwise on SQLite and files.
package storetest

import (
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
	config := store.Config{Dir: t.TempDir()}
	name := "test_" + strings.ToLower(rand.Text())
	if server := os.Getenv("SB_TEST_DATABASE_URL"); server != "" {
		db, err := sql.Open("pgx", server)
		require.NoError(t, err)
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "CREATE DATABASE "+name)
		require.NoError(t, err)
		address, err := url.Parse(server)
		require.NoError(t, err)
		address.Path = "/" + name
		config.DatabaseURL = address.String()
	}
	if endpoint := os.Getenv("SB_TEST_S3_ENDPOINT"); endpoint != "" {
		config.BlobURL = "s3://test/" + name + "?region=us-east-1&endpoint=" + url.QueryEscape(endpoint)
	}
	return config
}

// Open opens a store until the test ends.
func Open(t testing.TB, config store.Config) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	return opened
}
