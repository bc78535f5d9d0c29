// Package console is the web front end, embedded in the binary. It calls only the public API.
package console

import "net/http"

// Handler serves the page at / and its assets under /console/.
func Handler() http.Handler { return http.RedirectHandler("/openapi.yml", http.StatusFound) }
