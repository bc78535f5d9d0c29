package crawl

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
)

// maxProbes is how many pages of unproven kinds one process renders at once.
// The others wait, since the verdict may spare them the browser.
const maxProbes = 2

// run is what the workers of one process share of a running crawl. None of it needs to survive.
type run struct {
	manager *Manager
	id      string
	request Request
	site    string
	// ended is done when the crawl has, which stops the work in hand.
	ended context.Context
	end   context.CancelFunc

	batcher batcher
	seen    seenSet
	// loads bounds the requests in flight, and probes the renderings that may prove needless.
	loads, probes *semaphore.Weighted

	// robots holds a *robots.Rules for each origin, and robotsLoads their downloads.
	robots      sync.Map
	robotsLoads singleflight.Group

	sources sourceCache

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
	r := &run{
		manager: m, id: id, request: record.Request, site: record.site(),
		loads: semaphore.NewWeighted(int64(m.hostConcurrency)), probes: semaphore.NewWeighted(maxProbes),
	}
	r.ended, r.end = context.WithCancel(context.Background())
	existing, _ := m.runs.LoadOrStore(id, r)
	return existing.(*run), nil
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
