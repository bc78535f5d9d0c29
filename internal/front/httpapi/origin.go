package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// checkOrigin keeps web pages from using a server that trusts whoever reaches it, whether by a cross-site
// request or by a name rebound to loopback. Behind a gateway, whose cookie a browser may add, it guards MCP, and
// with tenants every route: without them a released program may call from a page that SB_CORS_ORIGINS lacks.
func (a Access) checkOrigin(next http.Handler) http.Handler {
	// A page of another site has no key, unless a gateway that names tenants adds one too.
	if len(a.Keys) > 0 && a.TenantHeader == "" {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		isOwn := origin == "http://"+r.Host ||
			a.Gateway && (origin == "https://"+r.Host || r.Header.Get("Sec-Fetch-Site") == "same-origin")
		switch {
		case !a.Gateway && !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			fail(w, r, page.Errorf(page.CodeForbidden,
				"with no key the server answers only to localhost; set SB_API_KEYS, or SB_AUTH=gateway behind a gateway"))
		case (!a.Gateway || a.TenantHeader != "" || r.URL.Path == mcpPath) && origin != "" && !isOwn && !a.sharesWith(origin):
			fail(w, r, page.Errorf(page.CodeForbidden, "pages of another origin may not call; add it to SB_CORS_ORIGINS"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (a Access) sharesWith(origin string) bool {
	return slices.ContainsFunc(a.CORSOrigins, func(shared string) bool {
		return shared == "*" || strings.EqualFold(strings.TrimSuffix(shared, "/"), origin)
	})
}

// IsLoopback reports whether a host can only be this machine.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}
