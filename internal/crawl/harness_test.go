package crawl_test

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/runevent/eventtest"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
	"semantic-browser/internal/store/storetest"
)

// hangTimeout ends a test whose crawl never does.
const hangTimeout = 3 * time.Minute

// harness is a site, and a running manager on an empty store.
type harness struct {
	*crawltest.Site
	t       *testing.T
	store   *store.Store
	config  crawl.Config
	manager *crawl.Manager
	stop    func()
}

func newHarness(t *testing.T) *harness {
	t.Parallel()
	h := &harness{Site: crawltest.NewSite(t), t: t, store: storetest.Open(t, storetest.Config(t))}
	h.config = newConfig(t, h.store, "SemanticBrowser")
	h.startManager()
	return h
}

func (h *harness) startManager(prepare ...func(*crawl.Manager)) {
	manager, err := crawl.New(h.t.Context(), h.config)
	require.NoError(h.t, err)
	for _, step := range prepare {
		step(manager)
	}
	ctx, cancel := context.WithCancel(h.t.Context())
	stopped := make(chan error)
	go func() { stopped <- manager.Run(ctx) }()
	h.manager, h.stop = manager, sync.OnceFunc(func() {
		cancel()
		assert.NoError(h.t, <-stopped)
	})
	h.t.Cleanup(h.stop)
}

// result is a crawl that has ended. Its maps are by path.
type result struct {
	crawl.Crawl
	events []runevent.Event
	pages  map[string]crawl.Page
	// states holds each page's state, and then its reason's code.
	states map[string]string
}

// start takes a path for a URL, and needs no browser unless it is asked for.
func (h *harness) start(request crawl.Request) crawl.Crawl {
	request.URL, request.Render = h.URL+request.URL, cmp.Or(request.Render, page.RenderNever)
	started, err := h.manager.Start(h.t.Context(), request)
	require.NoError(h.t, err)
	return started
}

func (h *harness) crawl(request crawl.Request) result { return h.await(h.start(request).ID) }

// await follows a crawl to its end, and checks what holds of every crawl.
func (h *harness) await(id string) result {
	r := result{events: h.events(id, 0), pages: map[string]crawl.Page{}, states: map[string]string{}}
	assert.Empty(h.t, eventtest.ValidateStream(r.events))
	var err error
	r.Crawl, err = h.manager.Get(h.t.Context(), id)
	require.NoError(h.t, err)
	list, err := h.manager.Pages(h.t.Context(), id, crawl.PageFilter{})
	require.NoError(h.t, err)

	tally := map[crawl.State]int{}
	for _, p := range list.Pages {
		path := strings.TrimPrefix(p.URL, h.URL)
		code, _, _ := strings.Cut(p.Reason, ":")
		r.pages[path], r.states[path] = p, strings.TrimSpace(string(p.State)+" "+code)
		tally[p.State]++
	}
	assert.Equal(h.t, crawl.Counts{
		Total: len(list.Pages), Added: tally[crawl.StateAdded], Changed: tally[crawl.StateChanged], Unchanged: tally[crawl.StateUnchanged],
		Removed: tally[crawl.StateRemoved], Skipped: tally[crawl.StateSkipped], Failed: tally[crawl.StateFailed],
	}, r.Counts)
	assert.Zero(h.t, tally[crawl.StatePending])
	return r
}

func (h *harness) events(id string, after int64) []runevent.Event {
	ctx, cancel := context.WithTimeout(h.t.Context(), hangTimeout)
	defer cancel()
	var events []runevent.Event
	for event, err := range h.manager.Events(ctx, id, after) {
		require.NoError(h.t, err)
		events = append(events, event)
	}
	return events
}

func (h *harness) indexedSnapshot(path string) string {
	id, err := h.config.Service.IndexedSnapshot(h.t.Context(), page.IDOf(h.URL+path), service.IndexOptions{})
	require.NoError(h.t, err)
	return id
}

func (h *harness) isIndexed(path string) bool { return h.indexedSnapshot(path) != "" }

// snapshot returns the one that a path is indexed under.
func (h *harness) snapshot(path string) *page.Snapshot {
	capture, err := h.store.Find(h.t.Context(), h.indexedSnapshot(path))
	require.NoError(h.t, err, path)
	snapshot, err := h.store.Snapshot(h.t.Context(), capture)
	require.NoError(h.t, err)
	return snapshot
}
