package app

import (
	"context"
	"net/http"

	"semantic-browser/internal/front/httpapi"
	"semantic-browser/internal/front/mcp"
	"semantic-browser/internal/service"
	"semantic-browser/internal/tenant"
)

// served is a tenant with its routes.
type served struct {
	*Tenant
	routes http.Handler
}

// host serves the tenants of a server. The default one is always open.
type host struct {
	app    *App
	api    *httpapi.API
	home   served
	others *tenant.Registry[served]
}

func (h *host) withRoutes(t *Tenant) served {
	tools := mcp.NewHandler(mcp.NewServer(t.Service, t.Crawls, Version, t.log))
	return served{t, h.api.RoutesOf(httpapi.Parts{Service: t.Service, Crawls: t.Crawls, MCP: tools})}
}

// open opens another tenant, and does its background work until ctx ends.
func (h *host) open(ctx context.Context, name string) (served, error) {
	t, err := h.app.openTenant(ctx, name)
	if err != nil {
		return served{}, err
	}
	worked := make(chan error, 1)
	go func() { worked <- t.Work(ctx) }()
	t.closers.add(func() error { return <-worked })
	h.app.restoreIndex(ctx, t)
	return h.withRoutes(t), nil
}

// Serve implements httpapi.Tenants.
func (h *host) Serve(ctx context.Context, name string, serve func(context.Context, http.Handler)) error {
	if name == tenant.Default {
		serve(ctx, h.home.routes)
		return nil
	}
	return h.others.Use(ctx, name, func(ctx context.Context, t served) error {
		serve(ctx, t.routes)
		return nil
	})
}

// Vectors implements httpapi.Tenants. A tenant stays open while it has pages to embed.
func (h *host) Vectors(ctx context.Context) service.VectorStatus {
	ctx, cancel := context.WithTimeout(ctx, service.StatusTimeout)
	defer cancel()
	all := h.home.Service.Vectors(ctx)
	h.others.EachOpen(func(t served) { all.Pending += t.Service.Vectors(ctx).Pending })
	return all
}
