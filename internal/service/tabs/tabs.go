// Package tabs keeps the open tabs of one server: whose each is, how long it
// lives, and, through the store, which replica holds one that is not here.
package tabs

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/store"
)

const (
	// remembered lets a caller who comes back the next day learn what became of a tab.
	remembered = 24 * time.Hour
	// queuedCalls is more than an agent makes at once.
	queuedCalls = 8
	// retryAfter is about how long the last steps of another's task take.
	retryAfter = 5 * time.Second
	// recordTimeout keeps a store that is down from holding up a shutdown.
	recordTimeout = 5 * time.Second
)

// Config sets a Registry up.
type Config struct {
	*Places
	Replica Replica
	Store   *store.Store
	Logger  *zap.Logger
}

// Registry holds one tenant's tabs. It is safe for concurrent use.
type Registry struct {
	config Config

	mu   sync.Mutex
	open map[string]*Tab
}

// Tab is an open tab, which one call at a time may use.
type Tab struct {
	*browse.Tab
	ID string
	// Seen is what the last reply showed.
	Seen diff.Screen

	key  string
	turn limit.Semaphore
	// end asks for the tab's end, and ended is closed once that is done and recorded.
	end    context.CancelCauseFunc
	ending context.Context
	ended  chan struct{}
	idle   *time.Timer
}

// New returns an empty Registry.
func New(config Config) *Registry {
	config.Replica.Address = strings.TrimRight(config.Replica.Address, "/")
	return &Registry{config: config, open: map[string]*Tab{}}
}

// Stats returns those of the whole server.
func (r *Registry) Stats() Stats { return r.config.Stats() }

// Len returns how many of the tenant's tabs are open.
func (r *Registry) Len() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.open)
}

// keyOf makes another's tab as unknown as one that never was.
func keyOf(owner, id string) string { return page.Digest(owner, id) }

// Open has a tab opened for an owner, and lets first use it. The tab is kept if that succeeds, or fails with action_failed.
func (r *Registry) Open(ctx context.Context, owner string, open func() (*browse.Tab, error), first func(*Tab) error) (id string, _ error) {
	leave, err := r.config.free.Acquire(ctx, 1)
	if err != nil {
		return "", err
	}
	t := &Tab{ID: "tab_" + strings.ToLower(rand.Text()), ended: make(chan struct{}), turn: limit.Semaphore{
		Capacity: 1, Queue: queuedCalls, Patience: page.MaxActionTime,
		Busy: limit.Busy(retryAfter, "the tab is busy with earlier calls; wait for their replies"),
	}}
	t.key = keyOf(owner, t.ID)
	defer func() {
		if id != "" {
			return
		}
		if t.Tab != nil {
			t.Close()
		}
		leave()
	}()
	if t.Tab, err = open(); err == nil {
		err = first(t)
	}
	if err != nil && page.CodeOf(err) != page.CodeActionFailed {
		return "", err
	}
	if err := r.config.Store.PutTab(ctx, t.key, store.TabEntry{Replica: r.config.Replica.Address}, r.config.Age+remembered); err != nil {
		return "", err
	}
	t.ending, t.end = context.WithCancelCause(context.Background())
	t.idle = time.AfterFunc(r.config.Idle, func() { t.end(endedIdle) })
	r.mu.Lock()
	r.open[t.key] = t
	r.mu.Unlock()
	go r.watch(t, leave)
	return t.ID, err
}

// watch closes a tab when its time has come, and records why.
func (r *Registry) watch(t *Tab, leave func()) {
	select {
	case <-t.ending.Done():
	case <-t.Done():
		t.end(endedCrashed)
	case <-time.After(r.config.Age):
		t.end(endedOld)
	}
	t.idle.Stop()
	t.Close()
	leave()
	ctx, cancel := context.WithTimeout(context.Background(), recordTimeout)
	defer cancel()
	if err := r.config.Store.PutTab(ctx, t.key, store.TabEntry{Ending: context.Cause(t.ending).Error()}, remembered); err != nil {
		r.config.Logger.Warn("the end of a tab was not recorded", zap.Error(err))
	}
	r.mu.Lock()
	delete(r.open, t.key)
	r.mu.Unlock()
	close(t.ended)
}

// find returns a tab that is held here. Otherwise the error says what became of it, or is a *Remote.
func (r *Registry) find(ctx context.Context, owner, id string) (*Tab, error) {
	key := keyOf(owner, id)
	r.mu.Lock()
	t := r.open[key]
	r.mu.Unlock()
	if t != nil {
		return t, nil
	}
	switch entry, found, err := r.config.Store.Tab(ctx, key); {
	case err != nil:
		return nil, err
	case !found:
		return nil, page.Errorf(page.CodeNotFound, "this key has no tab with the id %.80q; open one", id)
	case entry.Ending != "":
		return nil, r.explain(ending(entry.Ending))
	case entry.Replica == "":
		return nil, r.explain(endedUnseen)
	case entry.Replica == r.config.Replica.Address || isForwarded(ctx):
		return nil, r.explain(endedStopped)
	default:
		return nil, &Remote{address: entry.Replica, tenantHeader: r.config.Replica.TenantHeader, key: owner, id: id}
	}
}

// Use gives work its turn at an owner's tab. It fails with a *Remote if another replica holds that.
func (r *Registry) Use(ctx context.Context, owner, id string, work func(*Tab) error) error {
	t, err := r.find(ctx, owner, id)
	if err != nil {
		return err
	}
	done, err := t.turn.Acquire(ctx, 1)
	if err != nil {
		return err
	}
	defer done()
	t.idle.Stop()
	defer func() {
		if t.ending.Err() == nil {
			t.idle.Reset(r.config.Idle)
		}
	}()
	if t.ending.Err() == nil {
		if err = work(t); err == nil {
			return nil
		}
	}
	select {
	case <-t.Done():
		t.end(endedCrashed)
	case <-t.ending.Done():
	default:
		return err
	}
	return r.explain(ending(context.Cause(t.ending).Error()))
}

// Close ends an owner's tab, and any call that is using it. It fails as Use does.
func (r *Registry) Close(ctx context.Context, owner, id string) error {
	t, err := r.find(ctx, owner, id)
	if err == nil {
		t.end(endedClosed)
		<-t.ended
	}
	return err
}

// Shutdown ends every tab.
func (r *Registry) Shutdown() {
	r.mu.Lock()
	open := slices.Collect(maps.Values(r.open))
	r.mu.Unlock()
	for _, t := range open {
		t.end(endedStopped)
	}
	for _, t := range open {
		<-t.ended
	}
}
