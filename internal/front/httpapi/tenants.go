package httpapi

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"semantic-browser/internal/service"
	"semantic-browser/internal/tenant"
)

// Tenants are those whom the API serves.
type Tenants interface {
	// Serve lends serve the handler that Routes made for a tenant.
	Serve(ctx context.Context, name string, serve func(context.Context, http.Handler)) error
	// Vectors returns the status of all of them together.
	Vectors(ctx context.Context) service.VectorStatus
}

type callerKey struct{}

// callerOf reports false for a public route's caller who gave no valid key.
func callerOf(r *http.Request) (Key, bool) {
	caller, known := r.Context().Value(callerKey{}).(Key)
	return caller, known
}

// enter is the one way to any tenant's routes. Those know of no other tenant, so none of them needs a check.
func (a *API) enter(w http.ResponseWriter, r *http.Request) {
	route := r.Method + " " + chi.RouteContext(r.Context()).RoutePattern()
	ctx := context.WithValue(r.Context(), chi.RouteCtxKey, nil) // The tenant's router starts afresh.
	isPublic := slices.Contains(publicRoutes, route)
	caller, err := a.gate.admit(r, route)
	if err == nil && !isPublic {
		defer a.count(caller.Tenant, w.(middleware.WrapResponseWriter))
		err = a.gate.checkRate(caller)
	}
	switch {
	case err == nil:
		ctx = service.WithCaller(context.WithValue(ctx, callerKey{}, caller), keyOf(r))
	case isPublic:
		caller.Tenant = tenant.Default
	default:
		fail(w, r, err)
		return
	}
	if a.hasTenants {
		// One URL has an answer for each tenant, which a gateway's cache would pass to the next.
		w.Header().Set("Cache-Control", "private")
		noteTenant(ctx, caller.Tenant)
		ctx = tenant.With(ctx, caller.Tenant)
	}
	if err := a.Tenants.Serve(ctx, caller.Tenant, func(ctx context.Context, routes http.Handler) {
		routes.ServeHTTP(w, r.WithContext(ctx))
	}); err != nil {
		fail(w, r, err)
	}
}

func (a *API) count(name string, w middleware.WrapResponseWriter) {
	a.requests.WithLabelValues(name, strconv.Itoa(statusOf(w))).Inc()
}

func (s *server) WhoAmI(w http.ResponseWriter, r *http.Request) {
	caller, _ := callerOf(r)
	writeJSON(w, http.StatusOK, map[string]any{"tenant": caller.Tenant, "readOnly": caller.ReadOnly})
}
