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
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"semantic-browser/api"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/front/firecrawl"
	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// Config holds what the API serves, and to whom.
type Config struct {
	Tenants Tenants
	Access  Access
	Version string
	Logger  *zap.Logger
	// Metrics are served behind the keys. Console, which holds no data, is not.
	Metrics *prometheus.Registry
	Console http.Handler
	// Closing ends the event streams, which would otherwise hold up a shutdown.
	Closing context.Context
}

// API is the handler of every route.
type API struct {
	Config
	chi.Router
	spec       *openapi3.T
	gate       *gate
	hasTenants bool
	requests   *prometheus.CounterVec
}

// Parts are what one tenant's routes work with.
type Parts struct {
	Service *service.Service
	Crawls  *crawl.Manager
	MCP     http.Handler
}

// server answers for one tenant.
type server struct {
	*API
	Parts
}

const mcpPath = "/mcp"

// preflightSeconds is the longest that Chromium caches a CORS preflight.
const preflightSeconds = 7200

// New returns the API.
func New(config Config) (*API, error) {
	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	if err != nil {
		return nil, fmt.Errorf("read the API contract: %w", err)
	}
	router := chi.NewRouter()
	a := &API{
		Config: config, Router: router, spec: spec, gate: newGate(config.Access), hasTenants: config.Access.HasTenants(),
		requests: promauto.With(config.Metrics).NewCounterVec(prometheus.CounterOpts{
			Name: "sb_tenant_requests_total", Help: "A tenant's requests, by the status of the reply.",
		}, []string{"tenant", "status"}),
	}
	router.Use(logRequests(config.Logger), config.Access.checkOrigin, answerHeadProbes)
	if origins := config.Access.CORSOrigins; len(origins) > 0 {
		router.Use(cors.Handler(cors.Options{
			AllowOriginFunc: func(_ *http.Request, origin string) bool { return config.Access.sharesWith(origin) },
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

	router.Get("/", config.Console.ServeHTTP)
	router.Get("/console/*", config.Console.ServeHTTP)
	// Each route of a tenant is here too, where it only leads to that tenant's.
	return a, chi.Walk(a.RoutesOf(Parts{MCP: http.NotFoundHandler()}), func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		router.MethodFunc(method, pattern, a.enter)
		return nil
	})
}

// RoutesOf returns the routes of one tenant. They trust their caller, so only Tenants may hold them.
func (a *API) RoutesOf(parts Parts) chi.Router {
	s, router := &server{a, parts}, chi.NewRouter()
	router.Handle(mcpPath, parts.MCP)
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(a.Metrics, promhttp.HandlerOpts{}))
	firecrawl.Routes(router.With(s.trackMemory), firecrawl.Config{Service: parts.Service, Crawls: parts.Crawls, Fail: fail})
	route.HandlerWithOptions(s, route.ChiServerOptions{
		BaseRouter:       router.With(s.checkParameters, s.trackMemory),
		ErrorHandlerFunc: func(w http.ResponseWriter, r *http.Request, err error) { fail(w, r, invalid("%s", err)) },
	})
	return router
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
	vectors := s.Tenants.Vectors
	if _, known := callerOf(r); known {
		vectors = s.Service.Vectors
	}
	writeJSON(w, http.StatusOK, map[string]any{
		"status": "ok", "version": s.Version, "browserPool": s.Service.Pool(), "tabs": s.Service.Tabs(),
		"vectors": vectors(r.Context()),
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
