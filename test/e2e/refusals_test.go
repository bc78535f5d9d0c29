package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
)

func TestBadRequestsNameTheirCause(t *testing.T) {
	t.Parallel()
	api := start(t)
	for _, c := range []struct {
		route, body string
		status      int
		code, names string
	}{
		{"POST /v1/browse", `{`, 400, "invalid_request", "not JSON"},
		{"POST /v1/browse", "", 400, "invalid_request", "empty"},
		{"POST /v1/read", "{\"html\": \"Gr\xf6\xdfe\"}", 400, "invalid_request", "UTF-8"},
		{"POST /v1/browse", `{}`, 400, "invalid_request", "url"},
		{"POST /v1/browse", `{"url": "file:///notes.txt"}`, 400, "invalid_request", "http://"},
		{"POST /v1/browse", `{"url": "http://127.0.0.1/", "mode": "all"}`, 400, "invalid_request", "standard"},
		{"POST /v1/browse", `{"url": "http://127.0.0.1/", "wait": {"maxWaitMs": 1e30}}`, 400, "invalid_request", "maxWaitMs"},
		{"POST /v1/browse", `{"url": "http://127.0.0.2:1/"}`, 403, "destination_refused", "SB_ALLOW_HOSTS"},
		{"POST /v1/browse", `{"url": "http://127.0.0.1/", "index": {"typesense": {"url": "http://127.0.0.2:1", "apiKey": "hunter2"}}}`, 403, "forbidden", "SB_TYPESENSE_ALLOW"},
		{"POST /v1/browse", `{"url": "http://127.0.0.1/", "index": {"typesense": {"apiKey": ["hunter2"]}}}`, 400, "invalid_request", "apiKey"},
		{"POST /v1/snapshot", `{"url": "` + strings.Repeat("x", 2<<20) + `"}`, 413, "too_large", "limit"},
		{"POST /v1/read", `{"html": "` + strings.Repeat("<div>", 5000) + `"}`, 413, "too_large", "512"},
		{"POST /v1/analyze", `{}`, 400, "invalid_request", "exactly one"},
		{"POST /v1/analyze", `{"snapshotRef": {"snapshotId": "nope"}}`, 404, "not_found", "nope"},
		{"GET /v1/pages?limit=201", "", 400, "invalid_request", "limit"},
		{"GET /v1/segments?kind=code&kind=table", "", 400, "invalid_request", "kind: it takes one value"},
		{"GET /v1/pages?lang=en_US", "", 400, "invalid_request", "such as en-US"},
		{"GET /v1/pages?after=yesterday", "", 400, "invalid_request", "after"},
		{"GET /v1/segments?facets=colour", "", 400, "invalid_request", "facet"},
		{"GET /v1/export?pageId=x&format=pdf", "", 400, "invalid_request", "tables.csv"},
		{"GET /v1/browse", "", 405, "invalid_request", "POST"},
		{"GET /v2", "", 404, "not_found", "/openapi.yml"},
	} {
		message := api.refused(c.route, c.body, c.status, c.code)
		assert.Contains(t, message, c.names)
		assert.NotContains(t, message, "hunter2")
	}
}

func TestBodiesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	api := start(t)
	const body = "{\r\n\"html\": \"<p>Größe</p>\",\r\n\"maxChars\": 500.0}\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(body)
	require.NoError(t, err)
	for _, saved := range []string{body, "\uFEFF" + body, utf16} {
		assert.Equal(t, "Größe\n", ok[client.ReadReply](api, "POST /v1/read", saved).Markdown)
	}
}

func TestKeys(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(s *app.Settings) {
		s.APIKeys, s.ReadKeys, s.CORSOrigins = []string{"full-secret"}, []string{"reader"}, []string{"https://shop.example"}
	})
	nobody, reader := connect(t, server.URL), connect(t, server.URL, "X-API-Key", "reader", "Origin", "https://shop.example")

	for _, route := range []string{"GET /v1/health", "GET /v1/ready", "GET /openapi.yml"} {
		assert.Equal(t, http.StatusOK, nobody.send(route, nil).status, route)
	}
	probed, err := http.Head(server.URL + "/v1/health")
	require.NoError(t, err)
	require.NoError(t, probed.Body.Close())
	assert.Equal(t, http.StatusOK, probed.StatusCode)
	for _, route := range []string{"GET /v1/pages?limit=x", "POST /v1/read", "POST /mcp", "GET /metrics", "GET /v1/artifacts/prompt"} {
		nobody.refused(route, nil, http.StatusUnauthorized, "unauthorized")
	}
	connect(t, server.URL, "X-API-Key", "full").refused("GET /v1/pages", nil, http.StatusUnauthorized, "unauthorized")
	assert.Contains(t, connect(t, server.URL, "Authorization", "bearer full-secret").send("GET /metrics", nil).body, "go_goroutines")

	found := reader.send("GET /v1/segments?q=x", nil)
	assert.Equal(t, http.StatusOK, found.status)
	assert.Equal(t, "https://shop.example", found.header.Get("Access-Control-Allow-Origin"))
	assert.Equal(t, "Retry-After, Content-Disposition", found.header.Get("Access-Control-Expose-Headers"))
	for _, route := range []string{"POST /v1/read", "DELETE /v1/pages/x", "GET /v1/snapshots/x", "POST /mcp", "GET /v1/crawls"} {
		reader.refused(route, nil, http.StatusForbidden, "forbidden")
	}
	preflight := func(origin string) string {
		return connect(t, server.URL, "Origin", origin, "Access-Control-Request-Method", "GET", "Access-Control-Request-Headers", "x-api-key").
			send("OPTIONS /v1/segments", nil).header.Get("Access-Control-Allow-Origin")
	}
	assert.Equal(t, "https://shop.example", preflight("https://shop.example"))
	assert.Empty(t, preflight("https://other.example"))
	assert.NotContains(t, fmt.Sprint(server.Logs.All()), "full-secret")
}

func TestWithoutKeysOnlyThisMachineIsServed(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	connect(t, server.URL, "Host", "rebound.example").refused("GET /v1/pages", nil, http.StatusForbidden, "forbidden")
	connect(t, server.URL, "Origin", "https://other.example").refused("POST /v1/read", nil, http.StatusForbidden, "forbidden")
	assert.Equal(t, http.StatusOK, connect(t, server.URL, "Origin", server.URL).send("GET /v1/pages", nil).status)
	server.Stop()
	assert.Len(t, server.Logs.FilterMessage("request").All(), 3)

	_, err := app.Listen(t.Context(), app.Settings{Listen: ":0"})
	require.ErrorContains(t, err, "SB_API_KEYS")

	behindGateway := apptest.Start(t, func(s *app.Settings) { s.Auth = "gateway" })
	assert.Equal(t, http.StatusOK, connect(t, behindGateway.URL, "Host", "browser.example").send("GET /v1/pages", nil).status)
}

func TestRateLimit(t *testing.T) {
	t.Parallel()
	api := start(t, func(s *app.Settings) { s.RateLimit = 0.001 })
	assert.Equal(t, http.StatusOK, api.send("GET /v1/pages", nil).status)
	api.refused("GET /v1/pages", nil, http.StatusTooManyRequests, "rate_limited")
	assert.NotEmpty(t, api.send("GET /v1/pages", nil).header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, api.send("GET /v1/health", nil).status)
}

// holdRequest has a snapshot in flight until finish is called, which returns its reply.
func holdRequest(t *testing.T, api *caller) (url string, finish func() answer) {
	arrived, release, done := make(chan struct{}), make(chan struct{}), make(chan answer, 1)
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/held" {
			close(arrived)
			<-release
		}
		fmt.Fprint(w, "<p>At last.")
	}))
	t.Cleanup(slow.Close)
	go func() { done <- api.send("POST /v1/snapshot", object{"url": slow.URL + "/held"}) }()
	<-arrived
	return slow.URL, func() answer {
		close(release)
		return <-done
	}
}

func TestBusy(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]func(*app.Settings){
		"Queue": func(s *app.Settings) { s.PoolSize, s.QueueSize = 1, 0 },
		"Host":  func(s *app.Settings) { s.HostConcurrency = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			api := start(t, limit)
			url, finish := holdRequest(t, api)
			turnedAway := api.send("POST /v1/snapshot", object{"url": url})
			assert.Equal(t, http.StatusTooManyRequests, turnedAway.status)
			assert.NotEmpty(t, turnedAway.header.Get("Retry-After"))
			assert.Equal(t, http.StatusOK, finish().status)
			assert.Equal(t, http.StatusOK, api.send("POST /v1/snapshot", object{"url": url}).status)
		})
	}
}
