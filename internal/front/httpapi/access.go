package httpapi

import (
	"crypto/sha256"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"
	"golang.org/x/time/rate"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// Access says who may call.
type Access struct {
	// Keys may do everything, and ReadKeys may only search.
	Keys, ReadKeys []string
	// Gateway says that something in front of the server checks callers, if no key does.
	Gateway bool
	// CORSOrigins are those whose pages may call; "*" is all of them.
	CORSOrigins []string
	// RateLimit is the requests a second of each key, or of all callers if there is none. Zero sets no limit.
	RateLimit float64
}

// LocalOnly reports whether nothing checks callers, so that only this machine may be served.
func (a Access) LocalOnly() bool { return len(a.Keys)+len(a.ReadKeys) == 0 && !a.Gateway }

var (
	publicRoutes = []string{"GET /v1/health", "GET /v1/ready", "GET /openapi.yml", "GET /.well-known/jwks.json"}
	searchRoutes = []string{"GET /v1/pages", "GET /v1/pages/{id}", "GET /v1/segments", "GET /v1/entities", "GET /v1/tables"}
)

type caller struct {
	readOnly bool
	rate     *rate.Limiter
}

type gate struct {
	Access
	// callers is keyed by digest, so that a look-up's time says nothing about a key.
	callers map[[sha256.Size]byte]caller
	anyone  caller
}

func newGate(access Access) *gate {
	newCaller := func(readOnly bool) caller {
		if access.RateLimit == 0 {
			return caller{readOnly, rate.NewLimiter(rate.Inf, 0)}
		}
		return caller{readOnly, rate.NewLimiter(rate.Limit(access.RateLimit), max(1, int(access.RateLimit)))}
	}
	g := &gate{Access: access, callers: map[[sha256.Size]byte]caller{}, anyone: newCaller(false)}
	for _, key := range access.Keys {
		g.callers[sha256.Sum256([]byte(key))] = newCaller(false)
	}
	for _, key := range access.ReadKeys {
		g.callers[sha256.Sum256([]byte(key))] = newCaller(true)
	}
	return g
}

// checkOrigin keeps web pages from using a server that trusts whoever reaches
// it, whether by a cross-site request or by a name rebound to loopback.
func (g *gate) checkOrigin(next http.Handler) http.Handler {
	if !g.LocalOnly() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			fail(w, r, page.Errorf(page.CodeForbidden,
				"with no key the server answers only to localhost; set SB_API_KEYS, or SB_AUTH=gateway behind a gateway"))
		case origin != "" && origin != "http://"+r.Host && !g.sharesWith(origin):
			fail(w, r, page.Errorf(page.CodeForbidden, "pages of another origin may not call; add it to SB_CORS_ORIGINS"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (g *gate) sharesWith(origin string) bool {
	return slices.ContainsFunc(g.CORSOrigins, func(shared string) bool {
		return shared == "*" || strings.EqualFold(strings.TrimSuffix(shared, "/"), origin)
	})
}

// IsLoopback reports whether a host can only be this machine.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}

func (g *gate) checkKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route := r.Method + " " + chi.RouteContext(r.Context()).RoutePattern()
		if slices.Contains(publicRoutes, route) {
			next.ServeHTTP(w, r)
			return
		}
		key := keyOf(r)
		if err := g.admit(key, route); err != nil {
			fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(service.WithCaller(r.Context(), key)))
	})
}

func keyOf(r *http.Request) string {
	if key := r.Header.Get("X-API-Key"); key != "" {
		return key
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

func (g *gate) admit(key, route string) error {
	who, known := g.callers[sha256.Sum256([]byte(key))]
	switch {
	case len(g.callers) == 0:
		who = g.anyone
	case key == "":
		return page.Errorf(page.CodeUnauthorized, "this server needs a key; send it as X-API-Key or as a bearer token")
	case !known:
		return page.Errorf(page.CodeUnauthorized, "the key is not one of this server's; ask its operator for one")
	case who.readOnly && !slices.Contains(searchRoutes, route):
		return page.Errorf(page.CodeForbidden, "a read key may only search; use one of SB_API_KEYS")
	}
	turn := who.rate.Reserve()
	if wait := turn.Delay(); wait > 0 {
		turn.Cancel()
		limited := page.Errorf(page.CodeRateLimited, "over %g requests a second; slow down, or raise SB_RATE_LIMIT", g.RateLimit)
		limited.RetryAfter = wait
		return limited
	}
	return nil
}
