// Package sample is a small site inside the binary, so that a first request works with no network.
package sample

import (
	"embed"
	"io/fs"
	"net/http"
)

// Host is the site's name, which only this process resolves, and URL its first page.
const (
	Host = "sample.sb.localhost"
	URL  = "http://" + Host + "/"
)

//go:embed site
var files embed.FS

// Handler serves the site.
func Handler() http.Handler {
	site, _ := fs.Sub(files, "site") // fails only for a malformed name
	return http.FileServerFS(site)
}
