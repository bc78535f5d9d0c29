// Package firecrawl serves Firecrawl's v2 API. It translates requests and
// replies, and leaves the work to the service and the crawls.
package firecrawl

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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

type server struct{ Config }

// handler returns a reply for JSON.
type handler func(http.ResponseWriter, *http.Request) (any, error)

// Routes registers every route. The router must check keys, and track memory.
func Routes(router chi.Router, config Config) {
	s := server{config}
	router.Post("/v2/scrape", s.serve(s.scrape))
	router.Post("/v2/parse", s.serve(s.parse))
	router.Post("/v2/map", s.serve(s.mapSite))
	router.Get("/v2/crawl/active", s.serve(s.active))
	for path, start := range map[string]handler{"/v2/crawl": s.startCrawl, "/v2/batch/scrape": s.startBatch} {
		router.Post(path, s.serve(start))
		router.Get(path+"/{id}", s.serve(s.status))
		router.Delete(path+"/{id}", s.serve(s.cancel))
		router.Get(path+"/{id}/errors", s.serve(s.errors))
	}
	router.HandleFunc(prefix+"*", s.serve(refuseRoute))
}

func (s server) serve(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := handle(w, r)
		if err != nil {
			s.Fail(w, r, err)
			return
		}
		write(w, http.StatusOK, reply)
	}
}

func refuseRoute(_ http.ResponseWriter, r *http.Request) (any, error) {
	return nil, page.Errorf(page.CodeNotFound,
		"%.20s %.100s is not supported; of Firecrawl's API this server has POST /v2/scrape, /v2/batch/scrape, /v2/crawl, /v2/map and /v2/parse, "+
			"and the status, errors and cancelling of a job", r.Method, r.URL.Path)
}

// encoding lets a page's broken letters through as U+FFFD, and keeps the keys of a map in order.
var encoding = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true))

func write(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, reply, encoding) // our own types always encode, and a caller that has gone cannot be told
}

// Serves reports whether a request is for this API, and so wants its errors from WriteError.
func Serves(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, prefix) }
