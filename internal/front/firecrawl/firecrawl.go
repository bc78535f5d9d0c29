// Package firecrawl serves Firecrawl's v2 API. It translates requests and
// replies, and leaves the work to the service and the crawls.
package firecrawl

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

const prefix = "/v2/"

// Config holds what the routes serve.
type Config struct {
	Service *service.Service
	Crawls  *crawl.Manager
	// Fail logs an error and answers with it, by way of WriteError.
	Fail func(http.ResponseWriter, *http.Request, error)
}

// Routes registers every route. The router must check keys, and track memory.
func Routes(router chi.Router, config Config) {
	router.HandleFunc(prefix+"*", func(w http.ResponseWriter, r *http.Request) {
		config.Fail(w, r, page.Errorf(page.CodeNotFound, "%.20s %.100s is not served", r.Method, r.URL.Path))
	})
}

// Serves reports whether a request is for this API, and so wants its errors from WriteError.
func Serves(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, prefix) }
