//go:build integration

// Package fleet_test runs whole servers on shared storage, and on a disk that fills up.
package fleet_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/page"
)

const artifactStream = `<goose_artifact id="hello">
<goose_file path="index.html"><![CDATA[<h1 id="h"></h1><script src="app.js"></script>]]></goose_file>
<goose_file path="app.js"><![CDATA[h.textContent = "Written by a script";]]></goose_file>
</goose_artifact>`

func surfaceAt(revision int) string {
	return fmt.Sprintf(`{"schemaVersion": "0.2", "app": {"id": "helpdesk", "version": "1.0.0"},
		"surface": {"id": "inbox", "revision": %d, "generatedAt": "2026-05-02T10:00:00Z"},
		"attention": [], "scopes": [{"id": "inbox", "kind": "page", "label": "Inbox"}]}`, revision)
}

// serveSite serves an article at every path, and returns its origin.
func serveSite(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><title>Tides at %[1]s</title><main><h1>Tides at %[1]s</h1>", r.URL.Path)
		for i := range 20 {
			fmt.Fprintf(w, "<p>On day %d the harbour master measured the tide at the northern pier, and wrote it down.</p>", i)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// reply holds the fields of all the replies that these tests read.
type reply struct {
	status int
	body   string

	Message, Markdown, NextCursor string
	SnapshotID, ArtifactID, TabID string
	PreviewURL, ID, Error         string
	Status                        any // A page's is a number, and a crawl's a word.
	Counts                        struct{ Added, Failed int }
	Total                         int
	Snapshot                      page.Snapshot
}

// call sends a request such as "POST /v1/read".
func call(t *testing.T, server *apptest.Server, route, body string) reply {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, server.URL+path, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	if body == artifactStream {
		request.Header.Set("Content-Type", "text/plain")
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	got := reply{status: response.StatusCode, body: string(data)}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		require.NoError(t, json.Unmarshal(data, &got))
	}
	return got
}

// succeed is call for a request that must work.
func succeed(t *testing.T, server *apptest.Server, route, body string) reply {
	t.Helper()
	got := call(t, server, route, body)
	require.Less(t, got.status, http.StatusMultipleChoices, "%s: %s", route, got.body)
	return got
}

// indexing is the body of a browse that fetches a page over plain HTTP and indexes it.
func indexing(address string) string {
	return fmt.Sprintf(`{"url": %q, "render": "never", "index": {}}`, address)
}
