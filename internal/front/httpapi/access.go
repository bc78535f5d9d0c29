package httpapi

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

// Access says who may call.
type Access struct {
	Keys []Key
	// Gateway says that something in front of the server checks callers, if no key does.
	Gateway bool
	// TenantHeader, if set, is the header in which the gateway names the tenant.
	TenantHeader string
	// CORSOrigins are those whose pages may call; "*" is all of them.
	CORSOrigins []string
	// RateLimit is the requests a second of each key, or of a tenant's callers if there is none. Zero sets no limit.
	RateLimit float64
}

// Key is an API key.
type Key struct {
	Secret string
	// Tenant is empty for the operator's keys. They are the default tenant's, unless the gateway names another.
	Tenant string
	// ReadOnly keys may only search.
	ReadOnly bool
}

// LocalOnly reports whether nothing checks callers, so that only this machine may be served.
func (a Access) LocalOnly() bool { return len(a.Keys) == 0 && !a.Gateway }

// HasTenants reports whether a caller can be another tenant's than the default one's.
func (a Access) HasTenants() bool {
	return a.TenantHeader != "" || slices.ContainsFunc(a.Keys, func(key Key) bool { return key.Tenant != "" })
}

const metricsRoute = "GET /metrics"

var (
	publicRoutes = []string{"GET /v1/health", "GET /v1/ready", "GET /openapi.yml", "GET /.well-known/jwks.json"}
	searchRoutes = []string{"GET /v1/whoami", "GET /v1/pages", "GET /v1/pages/{id}", "GET /v1/segments", "GET /v1/entities", "GET /v1/tables"}
)

// gate decides who a request is from, and whether it may pass.
type gate struct {
	Access
	// keys is keyed by digest, so that a look-up's time says nothing about a key.
	keys map[[sha256.Size]byte]Key
	// rates holds a *rate.Limiter for each caller.
	rates sync.Map
}

func newGate(access Access) *gate {
	g := &gate{Access: access, keys: map[[sha256.Size]byte]Key{}}
	for _, key := range access.Keys {
		g.keys[sha256.Sum256([]byte(key.Secret))] = key
	}
	return g
}

// admit returns the caller of a route: its key, if the server has any, with the tenant filled in.
func (g *gate) admit(r *http.Request, route string) (Key, error) {
	caller, err := g.identify(r)
	switch {
	case err != nil:
		return caller, err
	case caller.ReadOnly && !slices.Contains(searchRoutes, route) && !slices.Contains(publicRoutes, route):
		return caller, page.Errorf(page.CodeForbidden, "a read key may only search; use one of SB_API_KEYS or SB_TENANT_KEYS")
	case route == metricsRoute && caller.Tenant != "":
		return caller, page.Errorf(page.CodeForbidden, "metrics tell of every tenant, so no tenant may read them; ask as the operator")
	case route != metricsRoute && caller.Tenant == "" && g.TenantHeader != "":
		return caller, page.Errorf(page.CodeForbidden, "the request names no tenant; have the gateway set the header %s", g.TenantHeader)
	}
	caller.Tenant = cmp.Or(caller.Tenant, tenant.Default)
	return caller, nil
}

// identify leaves the tenant empty if neither the key nor the gateway names one.
func (g *gate) identify(r *http.Request) (Key, error) {
	secret := keyOf(r)
	caller, known := g.keys[sha256.Sum256([]byte(secret))]
	switch {
	case len(g.keys) > 0 && secret == "":
		return caller, page.Errorf(page.CodeUnauthorized, "this server needs a key; send it as X-API-Key or as a bearer token")
	case len(g.keys) > 0 && !known:
		return caller, page.Errorf(page.CodeUnauthorized, "the key is not one of this server's; ask its operator for one")
	}
	names := r.Header.Values(g.TenantHeader)
	if g.TenantHeader == "" || len(names) == 0 {
		return caller, nil
	}
	// Several values, as when a gateway adds its own to the caller's, make no name.
	name := strings.Join(names, ", ")
	if err := tenant.CheckName(name); err != nil {
		return caller, invalid("the header %s is wrong: %s", g.TenantHeader, err)
	}
	if caller.Tenant != "" && caller.Tenant != name {
		return caller, page.Errorf(page.CodeForbidden, "the key is not one of the tenant that the header %s names", g.TenantHeader)
	}
	caller.Tenant = name
	return caller, nil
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

func (g *gate) checkRate(caller Key) error {
	if g.RateLimit == 0 {
		return nil
	}
	limiter, _ := g.rates.LoadOrStore(caller, rate.NewLimiter(rate.Limit(g.RateLimit), max(1, int(g.RateLimit))))
	turn := limiter.(*rate.Limiter).Reserve()
	if wait := turn.Delay(); wait > 0 {
		turn.Cancel()
		limited := page.Errorf(page.CodeRateLimited, "over %g requests a second; slow down, or raise SB_RATE_LIMIT", g.RateLimit)
		limited.RetryAfter = wait
		return limited
	}
	return nil
}
