// Package harness holds what the benchmarks share: a real site on loopback, the
// built binary, Playwright as a peer, and what their processes cost. It needs Linux.
package harness

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"time"
)

// PythonDocs is where Debian's python3.11-doc puts its 530 pages.
const PythonDocs = "/usr/share/doc/python3.11/html"

// Site is a folder served on loopback.
type Site struct {
	*httptest.Server
	// Pages holds the URL of each HTML file, in the order of their paths.
	Pages []string
}

// ServeFolder serves a folder such as PythonDocs. Close the site after use.
func ServeFolder(dir string) (*Site, error) {
	files := os.DirFS(dir)
	var paths []string
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".html") {
			paths = append(paths, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the site in %s: %w", dir, err)
	}
	site := &Site{Server: httptest.NewServer(serveFiles(files))}
	for _, name := range paths {
		site.Pages = append(site.Pages, site.URL+"/"+name)
	}
	return site, nil
}

// serveFiles differs from http.FileServer in not redirecting index.html, as static hosts do not.
func serveFiles(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if strings.HasSuffix(r.URL.Path, "/") {
			name = path.Join(name, "index.html")
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		var modified time.Time
		if info, err := fs.Stat(files, name); err == nil {
			modified = info.ModTime()
		}
		http.ServeContent(w, r, name, modified, bytes.NewReader(data))
	}
}

// Sample returns so many pages, evenly spread over the site.
func (s *Site) Sample(count int) []string {
	pages := make([]string, min(count, len(s.Pages)))
	for i := range pages {
		pages[i] = s.Pages[i*len(s.Pages)/len(pages)]
	}
	return pages
}
