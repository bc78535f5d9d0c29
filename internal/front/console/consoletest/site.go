package consoletest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Two values of a Site's page that are not HTML.
const (
	// Walled asks for a login.
	Walled = "walled"
	// Stalled does not answer until the page is put again.
	Stalled = "stalled"
)

// Site is a web site on loopback whose pages a test can change.
type Site struct {
	URL string

	mu      sync.Mutex
	pages   map[string]string
	changed chan struct{}
}

// NewSite serves pages, by path, until the test ends.
func NewSite(t testing.TB, pages map[string]string) *Site {
	site := &Site{pages: pages, changed: make(chan struct{})}
	server := httptest.NewServer(site)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	site.URL = server.URL
	return site
}

// Put sets a page.
func (s *Site) Put(path, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = page
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	page, changed := s.pages[r.URL.Path], s.changed
	s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	switch page {
	case "":
		http.NotFound(w, r)
	case Stalled:
		select {
		case <-changed:
			s.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	case Walled:
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.WriteString(w, `<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password></form>`)
	default:
		_, _ = io.WriteString(w, page)
	}
}

// Article is a page with a title and a body, both in HTML.
func Article(title, body string) string {
	return `<!doctype html><html lang="en"><title>` + title + `</title><main><article><h1>` + title + `</h1>` + body + `</article></main>`
}

// Post sends JSON to the API, and returns a reply that must be a success.
func Post[Reply any](t testing.TB, url string, request any) (reply Reply) {
	t.Helper()
	body, err := json.Marshal(request)
	require.NoError(t, err)
	response, err := http.Post(url, "application/json", bytes.NewReader(body))
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Less(t, response.StatusCode, http.StatusMultipleChoices, "%s", body)
	require.NoError(t, json.Unmarshal(body, &reply))
	return reply
}

// Capture stores and indexes a page through a server, and returns its snapshot's id.
func Capture(t testing.TB, server, url string) string {
	t.Helper()
	request := map[string]any{"url": url, "index": struct{}{}}
	return Post[struct{ Snapshot struct{ SnapshotID string } }](t, server+"/v1/browse", request).Snapshot.SnapshotID
}
