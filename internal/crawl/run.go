package crawl

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/page"
)

// maxProbes is how many pages of unproven groups one process renders at once.
// The others wait, since the verdict may spare them the browser.
const maxProbes = 2

// run is what the workers of one process share of a running crawl. None of it needs to survive.
type run struct {
	manager *Manager
	id      string
	request Request
	site    string
	// reader names the text rules and the models that read its pages.
	reader string
	// ended is done when the crawl has, which stops the work in hand.
	ended context.Context
	end   context.CancelFunc

	// loader has tabs of its own, which it closes when the crawl ends.
	loader *browse.Loader

	// scraping is nil unless the crawl is a job.
	scraping *scrapeRun

	batcher batcher
	seen    seenSet
	// probes bounds the renderings that may prove needless.
	probes *semaphore.Weighted

	// robots holds a *robots.Rules for each origin, and robotsLoads their downloads.
	robots      sync.Map
	robotsLoads singleflight.Group

	boundsMu sync.Mutex
	bounds   bounds
}

// runOf returns the run of a crawl, or nil if it has ended.
func (m *Manager) runOf(ctx context.Context, id string) (*run, error) {
	if existing, ok := m.runs.Load(id); ok {
		return existing.(*run), nil
	}
	record, err := m.record(ctx, id)
	if err != nil || record.Status != StatusRunning {
		return nil, err
	}
	request, err := m.requestOf(ctx, id)
	if err != nil {
		return nil, err
	}
	r := &run{
		manager: m, id: id, request: request, site: request.site(),
		probes: semaphore.NewWeighted(maxProbes), reader: m.readerVersion(),
	}
	if r.scraping, err = m.openScrape(request, record.CreatedAt); err != nil {
		return nil, err
	}
	r.ended, r.end = context.WithCancel(context.Background())
	var closeTabs func()
	r.loader, closeTabs = m.loader.Series()
	context.AfterFunc(r.ended, closeTabs)
	existing, _ := m.runs.LoadOrStore(id, r)
	return existing.(*run), nil
}

func (m *Manager) readerVersion() string {
	return page.Digest(encode(m.analyzer.Provenance(page.ModeQuick)), encode(page.TextLatest))
}

func (m *Manager) endRun(id string) {
	if r, ok := m.runs.LoadAndDelete(id); ok {
		r.(*run).end()
	}
}

// within returns the bounds of the crawl's root, which never changes once it is set.
func (r *run) within(root string) (bounds, error) {
	r.boundsMu.Lock()
	defer r.boundsMu.Unlock()
	if r.bounds.root == nil || r.bounds.root.String() != root {
		within, err := boundsOf(root, r.request)
		if err != nil {
			return bounds{}, err
		}
		r.bounds = within
	}
	return r.bounds, nil
}
