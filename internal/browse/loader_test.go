package browse_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// newLoader has no browser, so a test fails if one is asked for.
func newLoader(hostConcurrency int) *browse.Loader {
	return browse.NewLoader(browse.Config{Transport: http.DefaultTransport, CPU: limit.NewCPU(nil), HostConcurrency: hostConcurrency})
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestLooksUnrendered(t *testing.T) {
	for html, want := range map[string]bool{
		`<frameset><frame src=menu><frame src=text></frameset>`: true,
		`<h1>Report</h1><iframe src=report></iframe>`:           true,
		`<div id=app></div><script src=app.js></script>`:        true,
		`<p>Closed today.`: false,
		`<iframe src=map></iframe>` + strings.Repeat("Go ", 400): false,
	} {
		loaded, err := newLoader(0).Complete(t.Context(), &page.Snapshot{Rendered: page.Rendered{HTML: html}})
		require.NoError(t, err)
		assert.Equal(t, want, loaded.LooksUnrendered(), "%.40s", html)
	}
}

func TestAutoKeepsAVisitThatOnlyPlainHTTPCanMake(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<html><p>Loading</p><script src=app.js></script>`)
	})
	loaded, err := newLoader(0).Load(t.Context(), page.Visit{URL: site, Headers: map[string]string{"Connection": "close"}}, page.RenderAuto)
	require.NoError(t, err)
	assert.Equal(t, "Loading", loaded.Snapshot.Rendered.Text)
	assert.True(t, loaded.Snapshot.Diagnostics.Has(page.DiagnosticNotRendered))
}

func TestACrawlWaitsForAHostAndNeverMakesARequestBusy(t *testing.T) {
	arrived, finish := make(chan string), make(chan struct{})
	site := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		arrived <- r.URL.Path
		<-finish
	})
	loader, done := newLoader(1), make(chan error)
	capture := func(ctx context.Context, path string) {
		_, err := loader.Capture(ctx, page.Visit{URL: site + path}, page.RenderNever)
		done <- err
	}
	crawl := limit.WithPriority(t.Context(), limit.Background)

	go capture(crawl, "/first")
	require.Equal(t, "/first", <-arrived)
	go capture(crawl, "/second")
	go capture(t.Context(), "/request")
	require.Equal(t, "/request", <-arrived)
	go capture(t.Context(), "/one-too-many")
	assert.Equal(t, page.CodeBusy, page.CodeOf(<-done))

	close(finish)
	require.Equal(t, "/second", <-arrived)
	for range 3 {
		assert.NoError(t, <-done)
	}
}
