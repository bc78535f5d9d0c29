// Package app reads the settings and wires the parts into a program that main
// and tests can run.
package app

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"go.uber.org/zap"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/service"
	"semantic-browser/internal/service/tabs"
	"semantic-browser/internal/store"
	"semantic-browser/internal/tenant"
)

// Version is set by the build.
var Version = "dev"

// App is the program's parts, open and wired. Its Tenant is the default one, except within As.
type App struct {
	*Tenant
	Log *zap.Logger

	settings Settings
	options  []Option
	metrics  *prometheus.Registry
	closers  closers

	// All tenants share these. Root is the default tenant's store, which also lists the others.
	root    *store.Store
	guard   *egress.Guard
	browser *chromium.Pool
	// service and crawls lack only what is a tenant's own.
	service service.Config
	crawls  crawl.Config
	// indexHeld is why the embedded indexes cannot be used, if another process holds them.
	indexHeld error
}

// Option changes what Open does.
type Option int

const (
	// ShareIndex lets the program run beside a server that holds the embedded
	// index. It then cannot search, and that server indexes what it stores.
	ShareIndex Option = iota + 1
	// LeaveIndex does not have a lost index written again.
	LeaveIndex
)

// Open opens the store and the index. The browser starts when it is first needed.
func Open(ctx context.Context, settings Settings, log *zap.Logger, options ...Option) (*App, error) {
	a := &App{Log: log, settings: settings, options: options, metrics: prometheus.NewRegistry()}
	a.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if err := a.open(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) open(ctx context.Context) (err error) {
	settings := a.settings
	cpu, memory := limit.NewCPU(a.metrics), limit.NewMemory(settings.Memory())
	if a.guard, a.browser, err = settings.openNetwork(cpu, a.Log, a.metrics); err != nil {
		return err
	}
	a.closers.add(a.browser.Close)
	if a.root, err = store.Open(ctx, store.Config{Dir: settings.DataDir, DatabaseURL: settings.DatabaseURL, BlobURL: settings.BlobURL}); err != nil {
		return err
	}
	a.closers.add(a.root.Close)
	notary, err := openNotary(ctx, a.root, settings.ReceiptKey)
	if err != nil {
		return err
	}
	models, err := settings.OpenModels()
	if err != nil {
		return err
	}
	a.service = service.Config{
		Analyzer:     analyze.New(cpu).WithJudge(service.JudgeOf(models)),
		CPU:          cpu,
		Memory:       memory,
		Models:       models,
		Notary:       notary,
		SurfaceBytes: int(settings.SurfaceSize),
		Retention:    store.Retention{MaxAge: settings.RetainAge, MaxBytes: int64(min(settings.RetainSize, math.MaxInt64))},
		Shared:       service.NewShared(memory, settings.Tabs),
		Replica:      tabs.Replica{Address: settings.AdvertiseURL, TenantHeader: settings.access().TenantHeader},
	}
	if a.crawls, err = settings.Crawls.config(ctx, a.root); err != nil {
		return err
	}
	if a.Tenant, err = a.openTenant(ctx, tenant.Default); err != nil {
		return err
	}
	a.closers.add(a.Tenant.Close)
	a.metrics.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "sb_tabs_open", Help: "Tabs that callers keep open."},
		func() float64 { return float64(a.Service.Tabs().Open) }))
	return nil
}

// Close closes the parts.
func (a *App) Close() error { return a.closers.close() }

// closers close what was opened, the last first.
type closers []func() error

func (c *closers) add(closer func() error) { *c = append(*c, closer) }

func (c closers) close() (err error) {
	for _, closer := range slices.Backward(c) {
		err = errors.Join(err, closer())
	}
	return err
}
