package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/front/console"
	"semantic-browser/internal/front/httpapi"
	"semantic-browser/internal/front/mcp"
	"semantic-browser/internal/page"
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

func (s Settings) access() httpapi.Access {
	return httpapi.Access{
		Keys: s.APIKeys, ReadKeys: s.ReadKeys, Gateway: s.Auth == authGateway, CORSOrigins: s.CORSOrigins, RateLimit: s.RateLimit,
	}
}

// Listen opens the address of the settings, unless that would serve others without a key.
func Listen(ctx context.Context, settings Settings) (net.Listener, error) {
	host, _, err := net.SplitHostPort(settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("SB_LISTEN is %q; give a host and port such as 127.0.0.1:8080", settings.Listen)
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
	handler, err := httpapi.New(httpapi.Config{
		Service: a.Service, Crawls: a.Crawls, Access: a.settings.access(), Version: Version, Logger: a.Log, Closing: ctx,
		MCP:     mcp.NewHandler(mcp.NewServer(a.Service, Version, a.Log)),
		Metrics: promhttp.HandlerFor(a.metrics, promhttp.HandlerOpts{}),
		Console: console.Handler(),
	})
	if err != nil {
		return err
	}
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
		if len(a.settings.TypesenseURLs) == 0 {
			patient, cancel := context.WithTimeout(ctx, restorePatience)
			a.Service.CatchUp(patient)
			cancel()
		}
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		return server.Shutdown(finishing)
	})
	return group.Wait()
}
