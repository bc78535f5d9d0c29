// Package app reads the settings and wires the parts into a program that main
// and tests can run.
package app

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/model"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

// Version is set by the build.
var Version = "dev"

// App is the program's parts, open and wired.
type App struct {
	Service *service.Service
	Crawls  *crawl.Manager
	Log     *zap.Logger

	settings Settings
	browser  *chromium.Pool
	metrics  *prometheus.Registry
	closers  []func() error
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
	a := &App{Log: log, settings: settings, metrics: prometheus.NewRegistry()}
	a.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if err := a.open(ctx, options); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) open(ctx context.Context, options []Option) error {
	settings := a.settings
	kept, err := store.Open(ctx, store.Config{Dir: settings.DataDir, DatabaseURL: settings.DatabaseURL, BlobURL: settings.BlobURL})
	if err != nil {
		return err
	}
	a.closers = append(a.closers, kept.Close)
	search, err := openIndex(settings, slices.Contains(options, ShareIndex))
	if err != nil {
		return fmt.Errorf("open the index: %w", err)
	}
	a.closers = append(a.closers, search.Close)

	guard, browser, err := settings.openNetwork(a.Log, a.metrics)
	if err != nil {
		return err
	}
	guard = guard.WithLocal(func(host string) http.Handler {
		if host == sample.Host {
			return sample.Handler()
		}
		return service.Preview(kept, host)
	})
	a.browser = browser.Through(guard)
	a.closers = append(a.closers, a.browser.Close)

	userAgent := "Mozilla/5.0 (compatible; SemanticBrowser/" + Version + ")"
	cpu, memory := limit.NewCPU(a.metrics), limit.NewMemory(settings.Memory())
	loader := browse.NewLoader(browse.Config{
		Browser: a.browser, Transport: guard.Transport(), UserAgent: userAgent, CPU: cpu,
		HostConcurrency: settings.HostConcurrency, OCRLanguages: settings.OCRLanguages,
	})
	models := model.Open(settings.Models)
	analyzer := analyze.New(cpu).WithJudge(service.JudgeOf(models))
	notary, err := openNotary(ctx, kept, settings.ReceiptKey)
	if err != nil {
		return err
	}
	a.Service = service.New(service.Config{
		Loader:        loader,
		Analyzer:      analyzer,
		CPU:           cpu,
		Memory:        memory,
		Store:         kept,
		Index:         search,
		Models:        models,
		Notary:        notary,
		OpenTypesense: settings.openNamedTypesense,
		SurfaceBytes:  int(settings.SurfaceSize),
		Retention:     store.Retention{MaxAge: settings.RetainAge, MaxBytes: int64(min(settings.RetainSize, math.MaxInt64))},
		Tabs:          settings.Tabs,
		AdvertiseURL:  settings.AdvertiseURL,
		Logger:        a.Log,
	})
	a.closers = append(a.closers, a.Service.Close)
	a.metrics.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "sb_tabs_open", Help: "Tabs that callers keep open."},
		func() float64 { return float64(a.Service.Tabs().Open) }))
	if !slices.Contains(options, LeaveIndex) {
		if err := a.Service.NoticeLostIndex(ctx); err != nil {
			a.Log.Warn("the index cannot be reached; it will catch up", zap.Error(err))
		}
	}
	crawls, err := settings.Crawls.config(ctx, kept)
	if err != nil {
		return err
	}
	crawls.Loader, crawls.Analyzer, crawls.Memory, crawls.Service, crawls.Store, crawls.Logger = loader, analyzer, memory, a.Service, kept, a.Log
	a.Crawls, err = crawl.New(ctx, crawls)
	return err
}

// Work runs crawls and keeps the index and the store in order, until ctx ends.
func (a *App) Work(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.Crawls.Run(ctx) })
	group.Go(func() error {
		a.Service.Maintain(ctx)
		return nil
	})
	return group.Wait()
}

// Close closes the parts, the last opened first.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
