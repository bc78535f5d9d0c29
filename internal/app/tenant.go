package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/front/firecrawl"
	"semantic-browser/internal/index"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
	"semantic-browser/internal/tenant"
)

// upkeepEvery is how often a tenant that nobody calls is opened, so that it is swept and a lost index is refilled.
const upkeepEvery = time.Hour

// Tenant is one tenant's parts. Its store, index and connections are its own, and it holds no
// way to another's: that alone keeps tenants apart.
type Tenant struct {
	Name    string
	Service *service.Service
	Crawls  *crawl.Manager

	log     *zap.Logger
	closers closers
}

func (a *App) openTenant(ctx context.Context, name string) (_ *Tenant, err error) {
	t := &Tenant{Name: name, log: a.Log}
	defer func() {
		if err != nil {
			err = errors.Join(err, t.Close())
		}
	}()
	kept := a.root
	if name != tenant.Default {
		t.log = a.Log.With(zap.String("tenant", name))
		if kept, err = a.root.OpenTenant(ctx, name); err != nil {
			return nil, err
		}
		t.closers.add(kept.Close)
	}
	search, err := a.openIndex(kept)
	if err != nil {
		return nil, fmt.Errorf("open the index: %w", err)
	}
	t.closers.add(search.Close)

	config := a.service
	config.Loader, config.Store, config.Index, config.Logger = a.loaderOf(kept), kept, search, t.log
	config.OpenTypesense = func(options service.TypesenseOptions) (index.Index, bool, error) {
		return a.settings.openNamedTypesense(kept.Tenant(), options)
	}
	t.Service = service.New(config)
	t.closers.add(t.Service.Close)
	if !slices.Contains(a.options, LeaveIndex) {
		if err := t.Service.NoticeLostIndex(ctx); err != nil {
			t.log.Warn("the index cannot be reached; it will catch up", zap.Error(err))
		}
	}

	crawls := a.crawls
	crawls.Loader, crawls.Analyzer, crawls.Memory = config.Loader, config.Analyzer, config.Memory
	crawls.Service, crawls.Store, crawls.Guard, crawls.Logger = t.Service, kept, a.guard, t.log
	crawls.Scraper = firecrawl.Scraper(t.Service)
	t.Crawls, err = crawl.New(ctx, crawls)
	return t, err
}

// loaderOf returns a loader that finds the previews of a store's artifacts, and of no other's.
func (a *App) loaderOf(kept *store.Store) *browse.Loader {
	guard := a.guard.WithLocal(func(host string) http.Handler {
		if host == sample.Host {
			return sample.Handler()
		}
		return service.Preview(kept, host)
	})
	return browse.NewLoader(browse.Config{
		Browser: a.browser.Through(guard), Transport: guard.Transport(), CPU: a.service.CPU,
		UserAgent:       "Mozilla/5.0 (compatible; SemanticBrowser/" + Version + ")",
		HostConcurrency: a.settings.HostConcurrency, OCRLanguages: a.settings.OCRLanguages,
	})
}

// Work runs crawls and keeps the index and the store in order, until ctx ends.
func (t *Tenant) Work(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return t.Crawls.Run(ctx) })
	group.Go(func() error {
		t.Service.Maintain(ctx)
		return nil
	})
	return group.Wait()
}

// NextWork implements tenant.Parts.
func (t *Tenant) NextWork(ctx context.Context) (time.Time, error) {
	// Jobs are asked for first, since one that ends meanwhile may leave a backlog.
	next, err := t.Crawls.NextJob(ctx)
	if err != nil {
		return next, err
	}
	if behind, err := t.Service.HasBacklog(ctx); err != nil || behind {
		return time.Now(), err
	}
	if upkeep := time.Now().Add(upkeepEvery); next.IsZero() || next.After(upkeep) {
		return upkeep, nil
	}
	return next, nil
}

// InUse implements tenant.Parts.
func (t *Tenant) InUse() bool { return t.Service.HasTabs() || !t.Service.IsSwept() }

// Close implements tenant.Parts.
func (t *Tenant) Close() error { return t.closers.close() }
