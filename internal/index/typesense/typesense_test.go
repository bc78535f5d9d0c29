package typesense_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/typesense"
	"semantic-browser/internal/page"
)

// These tests stage the failures that a real server will not give on demand.
// What a healthy one does is in integration_test.go.

const (
	secret = "secret-key"
	oneHit = `{"results":[{"found":1,"hits":[{"document":{"source":{"id":"p"}}}]}]}`
)

func mustNew(t *testing.T, config typesense.Config) *typesense.Index {
	t.Helper()
	x, err := typesense.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, x.Close()) })
	return x
}

func connect(t *testing.T, nodes ...string) *typesense.Index {
	t.Helper()
	return mustNew(t, typesense.Config{URLs: nodes, APIKey: secret, Timeout: time.Minute})
}

// node serves a handler, and counts its requests.
func node(t *testing.T, handle http.HandlerFunc) (string, *atomic.Int32) {
	t.Helper()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, &requests
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // Until then the server does not notice the client leave.
	<-r.Context().Done()
}

func TestNew(t *testing.T) {
	for name, config := range map[string]typesense.Config{
		"ErrNoURL":    {APIKey: secret},
		"ErrNoScheme": {URLs: []string{"localhost:8108"}, APIKey: secret},
		"ErrNoKey":    {URLs: []string{"http://localhost:8108"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := typesense.New(config)
			assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		})
	}
}

func TestRetriesWhileLagging(t *testing.T) {
	var refusals atomic.Int32
	address, requests := node(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Contains(t, string(body), "searches", "the body is sent again")
		assert.Equal(t, "/behind/proxy/multi_search", r.URL.Path)
		assert.Equal(t, secret, r.Header.Get("X-Typesense-Api-Key"))
		if refusals.Add(1) <= 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(w, oneHit)
	})
	_, err := connect(t, address+"/behind/proxy/").Page(t.Context(), "", "p")
	require.NoError(t, err)
	assert.EqualValues(t, 3, requests.Load())
}

func TestFacetsCountEveryValue(t *testing.T) {
	address, _ := node(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Contains(t, string(body), `"facet_strategy":"exhaustive"`)
		_, _ = io.WriteString(w, oneHit)
	})
	_, err := connect(t, address).SearchPages(t.Context(), index.Query{})
	require.NoError(t, err)
}

func TestFailsOverAndStays(t *testing.T) {
	broken, brokenRequests := node(t, hangUp)
	lagging, _ := node(t, answer(http.StatusServiceUnavailable, ""))
	healthy, _ := node(t, answer(http.StatusOK, oneHit))
	x := connect(t, broken, lagging, healthy)
	var searchers sync.WaitGroup
	for range 8 {
		searchers.Go(func() {
			_, err := x.Page(t.Context(), "", "p")
			assert.NoError(t, err)
		})
	}
	searchers.Wait()

	before := brokenRequests.Load()
	_, err := x.Page(t.Context(), "", "p")
	require.NoError(t, err)
	assert.Equal(t, before, brokenRequests.Load())
}

func TestErrUnavailable(t *testing.T) {
	elsewhere, redirected := node(t, answer(http.StatusOK, oneHit))
	for name, test := range map[string]struct {
		handle http.HandlerFunc
		want   string
	}{
		"HangsUp":         {hangUp, "unreachable"},
		"NeverReady":      {answer(http.StatusServiceUnavailable, ""), "not ready"},
		"WrongKey":        {answer(http.StatusUnauthorized, ""), "API key"},
		"OutOfDisk":       {answer(http.StatusUnprocessableEntity, ""), "disk"},
		"NotTypesense":    {answer(http.StatusOK, "<html>"), "makes no sense"},
		"NoResult":        {answer(http.StatusOK, `{"results":[]}`), "makes no sense"},
		"ErrorInsideA200": {answer(http.StatusOK, `{"results":[{"code":400,"error":"Bad"}]}`), "refused"},
		"Redirects":       {http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP, "refused"},
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := node(t, test.handle)
			_, err := connect(t, address).SearchPages(t.Context(), index.Query{})
			assert.Equal(t, page.CodeIndexUnavailable, page.CodeOf(err))
			assert.Contains(t, page.Public(err).Message, test.want)
			assert.NotContains(t, err.Error(), secret)
		})
	}
	assert.Zero(t, redirected.Load(), "the key goes nowhere else")
}

func TestSilentNode(t *testing.T) {
	t.Run("TimesOut", func(t *testing.T) {
		address, _ := node(t, hang)
		x := mustNew(t, typesense.Config{URLs: []string{address}, APIKey: secret, Timeout: time.Millisecond})
		assert.Equal(t, page.CodeIndexUnavailable, page.CodeOf(x.Ping(t.Context())))
	})
	t.Run("YieldsToCancellation", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		address, _ := node(t, func(w http.ResponseWriter, r *http.Request) {
			cancel()
			hang(w, r)
		})
		require.ErrorIs(t, connect(t, address).Ping(ctx), context.Canceled)
	})
}

func TestImportIsCheckedLineByLine(t *testing.T) {
	for name, test := range map[string]struct{ reply, want string }{
		"OneLineFails":   {`{"success":true}` + "\n" + `{"success":false,"code":400,"error":"Bad field"}`, "Bad field"},
		"OneLineIsShort": {`{"success":true}`, "1 of 2 documents"},
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := node(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case strings.HasSuffix(r.URL.Path, "/import"):
					answer(http.StatusOK, test.reply)(w, r)
				case r.URL.Path == "/collections/entities":
					w.WriteHeader(http.StatusNotFound)
				}
			})
			documents := index.Documents{Entities: make([]index.EntityDoc, 2)}
			err := connect(t, address).Apply(t.Context(), []index.Change{{Collection: index.Collection{Kind: index.Entities}, Documents: documents}})
			assert.Equal(t, page.CodeIndexUnavailable, page.CodeOf(err))
			assert.ErrorContains(t, err, test.want)
		})
	}
}
