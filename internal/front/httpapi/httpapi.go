// Package httpapi is the REST front end. It checks callers and requests against
// api/openapi.yml, and leaves the work to the service.
package httpapi

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/cors"
	"go.uber.org/zap"

	"semantic-browser/api"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// Config holds what the API serves, and to whom.
type Config struct {
	Service *service.Service
	Crawls  *crawl.Manager
	Access  Access
	Version string
	Logger  *zap.Logger
	// MCP and Metrics are served behind the keys. Console, which holds no data, is not.
	MCP, Metrics, Console http.Handler
	// Closing ends the event streams, which would otherwise hold up a shutdown.
	Closing context.Context
}

type server struct {
	Config
	spec *openapi3.T
}

// preflightSeconds is the longest that Chromium caches a CORS preflight.
const preflightSeconds = 7200

// New returns the handler of every route.
func New(config Config) (http.Handler, error) {
	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	if err != nil {
		return nil, fmt.Errorf("read the API contract: %w", err)
	}
	s := &server{Config: config, spec: spec}
	gate := newGate(config.Access)

	router := chi.NewRouter()
	router.Use(logRequests(config.Logger), gate.checkOrigin, answerHeadProbes)
	if origins := config.Access.CORSOrigins; len(origins) > 0 {
		router.Use(cors.Handler(cors.Options{
			AllowOriginFunc: func(_ *http.Request, origin string) bool { return gate.sharesWith(origin) },
			AllowedMethods:  []string{http.MethodGet, http.MethodPost, http.MethodDelete},
			AllowedHeaders:  []string{"*"},
			ExposedHeaders:  []string{"Retry-After", "Content-Disposition"},
			MaxAge:          preflightSeconds,
		}))
	}
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		fail(w, r, page.Errorf(page.CodeNotFound, "there is no such route; /openapi.yml lists them"))
	})
	router.MethodNotAllowed(refuseMethod(router))

	router.With(gate.checkKey).Handle("/mcp", config.MCP)
	router.With(gate.checkKey).Get("/metrics", config.Metrics.ServeHTTP)
	router.Get("/", config.Console.ServeHTTP)
	router.Get("/console/*", config.Console.ServeHTTP)
	route.HandlerWithOptions(s, route.ChiServerOptions{
		BaseRouter:       router.With(gate.checkKey, s.checkParameters, s.trackMemory),
		ErrorHandlerFunc: func(w http.ResponseWriter, r *http.Request, err error) { fail(w, r, invalid("%s", err)) },
	})
	return router, nil
}

// trackMemory holds what a request reserves until its reply is written.
func (s *server) trackMemory(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, done := s.Service.Track(r.Context())
		defer done()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// answerHeadProbes serves the uptime checks that ask with HEAD. The server leaves the body out.
func answerHeadProbes(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead && slices.Contains(publicRoutes, "GET "+r.URL.Path) {
			r = r.Clone(r.Context())
			r.Method = http.MethodGet
		}
		next.ServeHTTP(w, r)
	})
}

func refuseMethod(router chi.Router) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				w.Header().Add("Allow", method)
			}
		}
		writeJSON(w, http.StatusMethodNotAllowed, bodyOf(invalid("this route takes %v, not %.20s", w.Header().Values("Allow"), r.Method)))
	}
}

func (s *server) Health(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, map[string]any{
		"status": "ok", "version": s.Version, "browserPool": s.Service.Pool(), "tabs": s.Service.Tabs(),
		"vectors": s.Service.Vectors(r.Context()),
	})
}

func (s *server) Ready(w http.ResponseWriter, r *http.Request) {
	readiness, status := s.Service.Ready(r.Context()), http.StatusOK
	if !readiness.Ready {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, readiness)
}

func (s *server) GetContract(w http.ResponseWriter, _ *http.Request) {
	writeBytes(w, "text/yaml; charset=utf-8", api.Spec)
}
