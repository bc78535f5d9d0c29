// Package crawltest serves small sites on loopback for tests of crawls.
package crawltest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"semantic-browser/internal/page"
)

// Site is a server whose pages can be changed between requests. Any other path is a 404.
type Site struct {
	URL string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	requests []Request
}

// Request is one that a Site received.
type Request struct {
	URI    string
	At     time.Time
	Header http.Header
}

// NewSite serves an empty site until the test ends.
func NewSite(t testing.TB) *Site {
	s := &Site{handlers: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, Request{URI: r.RequestURI, At: time.Now(), Header: r.Header})
	handler := s.handlers[r.URL.Path]
	s.mu.Unlock()
	if handler == nil {
		handler = http.NotFound
	}
	handler(w, r)
}

// Handle answers a path. A nil handler takes it away.
func (s *Site) Handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// File serves a body with an ETag, in the type that its path or content implies.
func (s *Site) File(path, body string) {
	s.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+page.Digest(body)+`"`)
		http.ServeContent(w, r, path, time.Time{}, strings.NewReader(body))
	})
}

// Page serves an article on the subject of its own path.
func (s *Site) Page(path string, links ...string) { s.File(path, Article(path, "", links...)) }

// Status answers a path with a status, and headers as names and values in turn.
func (s *Site) Status(path string, status int, headers ...string) {
	s.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		for header := range slices.Chunk(headers, 2) {
			w.Header().Add(header[0], header[1])
		}
		w.WriteHeader(status)
	})
}

// Held serves articles only once release is called, and closes asked at the first request for one.
func (s *Site) Held(paths ...string) (asked <-chan struct{}, release func()) {
	first, released := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(first) })
	hold := func(w http.ResponseWriter, r *http.Request) {
		announce()
		select {
		case <-released:
			_, _ = io.WriteString(w, Article(r.URL.Path, ""))
		case <-r.Context().Done():
		}
	}
	for _, path := range paths {
		s.Handle(path, hold)
	}
	return first, sync.OnceFunc(func() { close(released) })
}

// Requests returns the requests so far whose URI has a prefix.
func (s *Site) Requests(prefix string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !strings.HasPrefix(r.URI, prefix) })
}

// Article returns a page of prose on a subject, with more markup at the end of
// its main content, and with links in its menu.
func Article(subject, more string, links ...string) string {
	var menu strings.Builder
	for _, link := range links {
		fmt.Fprintf(&menu, `<li><a href="%s">More</a></li>`, link)
	}
	// With less text, a page that has scripts would be taken for a shell.
	prose := strings.Repeat("<p>The harbour fills twice a day, and the boats that lay on the mud in the morning are afloat by noon. "+
		"Pilots read the tables before they bring a ship over the bar.</p>", 7)
	return fmt.Sprintf(`<!DOCTYPE html><html lang="en"><head><title>%s</title></head><body><nav><ul><li>Menu</li>%s</ul></nav>`+
		`<main><h1>About %[1]s</h1>%[3]s%s</main></body></html>`, subject, menu.String(), prose, more)
}

// Sitemap returns a sitemap of some of the site's paths.
func (s *Site) Sitemap(paths ...string) string {
	var entries strings.Builder
	for _, path := range paths {
		entries.WriteString("<url><loc>" + s.URL + path + "</loc></url>")
	}
	return `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + entries.String() + "</urlset>"
}

// Numbered returns the paths prefix1 to prefixN.
func Numbered(prefix string, n int) []string {
	paths := make([]string, n)
	for i := range paths {
		paths[i] = fmt.Sprint(prefix, i+1)
	}
	return paths
}
