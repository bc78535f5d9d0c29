package consoletest

import (
	"crypto/rand"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/store/storetest" //nolint:depguard // Replicas need a database to share.
)

// Serve starts an empty server, and returns its URL. Where SB_TEST_TYPESENSE_URL is set, as under
// `make test-integration`, that is two replicas on Postgres, S3 and Typesense, which take turns.
func Serve(t testing.TB, changes ...func(*app.Settings)) string {
	t.Helper()
	typesense := os.Getenv("SB_TEST_TYPESENSE_URL")
	if typesense == "" {
		return apptest.Start(t, changes...).URL
	}
	shared := storetest.Config(t)
	require.NotEmpty(t, shared.DatabaseURL, "replicas need Postgres; run this with make test-integration")
	// Tests share the Typesense server, so each has a tenant of its own.
	return asTenant(t, strings.ToLower(rand.Text()), 2, append(changes, func(s *app.Settings) {
		s.DatabaseURL, s.BlobURL = shared.DatabaseURL, shared.BlobURL
		s.TypesenseURLs, s.TypesenseAPIKey = []string{typesense}, os.Getenv("SB_TEST_TYPESENSE_API_KEY")
	})...)
}

// asTenant starts replicas behind a gateway that names a tenant, and sends each request to the next of them.
func asTenant(t testing.TB, name string, replicas int, changes ...func(*app.Settings)) string {
	const header = "X-Tenant"
	changes = append(changes, func(s *app.Settings) { s.Auth, s.TenantHeader = "gateway", header })
	targets := make([]*url.URL, replicas)
	for i := range targets {
		var err error
		targets[i], err = url.Parse(apptest.Start(t, changes...).URL)
		require.NoError(t, err)
	}
	var turn atomic.Int64
	gateway := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(targets[int(turn.Add(1))%replicas])
		r.Out.Header.Set(header, name)
	}})
	t.Cleanup(func() {
		gateway.CloseClientConnections()
		gateway.Close()
	})
	return gateway.URL
}
