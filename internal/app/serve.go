package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/front/console"
	"semantic-browser/internal/front/httpapi"
	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

const (
	// headerTimeout is ample for a few hundred bytes, and frees the connections of silent clients.
	headerTimeout = 10 * time.Second
	// idleTimeout outlasts the 60 to 90 seconds for which gateways reuse a connection.
	idleTimeout = 2 * time.Minute
	// maxHeaderBytes holds the longest URL that we take, twice over.
	maxHeaderBytes = 64 << 10
	// shutdownTimeout lets the longest wait end, and its page be stored.
	shutdownTimeout = page.MaxWait + 30*time.Second
	// restorePatience lets a small lost index be whole before the first request. A large one fills while we serve.
	restorePatience = 10 * time.Second
)

// Listen opens the address of the settings, unless that would serve others without a key.
func Listen(ctx context.Context, settings Settings) (net.Listener, error) {
	host, _, err := net.SplitHostPort(settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("SB_LISTEN is %q; give a host and port such as 127.0.0.1:8080", settings.Listen)
	}
	if _, err := settings.keys(); err != nil {
		return nil, err
	}
	if settings.access().LocalOnly() && !httpapi.IsLoopback(host) {
		return nil, fmt.Errorf("SB_LISTEN is %s, which would let anyone in; set SB_API_KEYS, or SB_AUTH=gateway if a gateway checks callers",
			settings.Listen)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; set SB_LISTEN to another address", err)
	}
	return listener, nil
}

// Serve answers requests and does the background work until ctx ends. It then
// finishes the requests in flight.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	access := a.settings.access()
	if a.settings.TenantHeader != access.TenantHeader {
		a.Log.Warn("SB_TENANT_HEADER is ignored without SB_AUTH=gateway, as any caller could set that header")
	}
	if access.HasTenants() {
		ctx = tenant.With(ctx, tenant.Default)
	}
	tenants := &host{app: a}
	handler, err := httpapi.New(httpapi.Config{
		Tenants: tenants, Access: access, Version: Version, Logger: a.Log, Closing: ctx, Metrics: a.metrics, Console: console.Handler(),
	})
	if err != nil {
		return err
	}
	tenants.api = handler
	tenants.home = tenants.withRoutes(a.Tenant)
	tenants.others = tenant.NewRegistry(tenant.Config[served]{Ledger: a.root, Open: tenants.open, Wake: true, Logger: a.Log})
	defer tenants.others.Close()
	a.metrics.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "sb_tenants_open", Help: "Tenants that are open, besides the default one."},
		func() float64 { return float64(tenants.others.Len()) }))

	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: zap.NewStdLog(a.Log),
	}
	group.Go(func() error {
		if err := a.browser.Warm(ctx); err != nil && ctx.Err() == nil {
			a.Log.Error("the browser does not start, so pages cannot be rendered", zap.Error(err))
		}
		return nil
	})
	group.Go(func() error { return a.Work(ctx) })
	group.Go(func() error {
		a.restoreIndex(ctx, a.Tenant)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		return errors.Join(server.Shutdown(finishing), server.Close())
	})
	return group.Wait()
}

func (a *App) restoreIndex(ctx context.Context, t *Tenant) {
	if len(a.settings.TypesenseURLs) == 0 {
		patient, cancel := context.WithTimeout(ctx, restorePatience)
		defer cancel()
		t.Service.CatchUp(patient)
	}
}
