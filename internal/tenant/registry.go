package tenant

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/page"
)

// maxOpen bounds the memory and files of tenants that are all at work at once.
const maxOpen = 256

// ErrErased is the failure of work for a tenant that is being erased.
var ErrErased = page.Errorf(page.CodeForbidden, "this tenant is being erased; ask the server's operator")

// Parts are all that is open of one tenant.
type Parts interface {
	// NextWork returns when the tenant next has something to do without being called.
	NextWork(ctx context.Context) (time.Time, error)
	// InUse reports whether closing would lose something that only this process has, or cut its upkeep short.
	InUse() bool
	Close() error
}

// Ledger is the record of tenants that all processes share. A process holds a lease on each tenant that it has open.
type Ledger interface {
	// AddTenant records a tenant, unless it is known.
	AddTenant(ctx context.Context, name string) error
	// LeaseTenant takes or renews a lease. It reports false if the tenant is erased, or is being.
	LeaseTenant(ctx context.Context, name, holder string, term time.Duration, wakeAt time.Time) (bool, error)
	ReleaseTenant(ctx context.Context, name, holder string, wakeAt time.Time) error
	// DueTenants lists those whose time to wake has come, or whose holder has died.
	DueTenants(ctx context.Context) ([]string, error)
}

// Config sets a Registry up.
type Config[P Parts] struct {
	Ledger Ledger
	// Open opens a tenant's parts. Its context lasts until they are to be closed.
	Open func(ctx context.Context, name string) (P, error)
	// Wake has the tenants that are due opened, so that their work gets done.
	Wake   bool
	Logger *zap.Logger
}

// Registry opens tenants when they are called, and closes those that are idle. It is safe for concurrent use.
type Registry[P Parts] struct {
	config Config[P]
	holder string
	// alive ends at Close, which then waits for running.
	alive   context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	entries map[string]*entry[P]
}

// entry is a tenant that is opening, open or closing.
type entry[P Parts] struct {
	name string
	// isWoken says that its own work opened it, and no caller.
	isWoken bool
	// Parts and err may be read once opened is closed.
	parts          P
	err            error
	opened, closed chan struct{}
	// alive ends when the tenant is to be closed. It takes no new caller then.
	alive context.Context
	stop  context.CancelCauseFunc

	// The Registry's mutex guards these.
	callers  int
	lastUsed time.Time
}

// NewRegistry returns a Registry that has nothing open. Close it.
func NewRegistry[P Parts](config Config[P]) *Registry[P] {
	r := &Registry[P]{config: config, holder: rand.Text(), entries: map[string]*entry[P]{}}
	r.alive, r.stop = context.WithCancel(context.Background())
	if config.Wake {
		r.running.Go(r.wakeDue)
		r.running.Go(r.trimMemory)
	}
	return r
}

// Use lends work a tenant's parts, which are created if need be. Its context ends, by ErrErased, if the tenant is erased.
func (r *Registry[P]) Use(ctx context.Context, name string, work func(context.Context, P) error) error {
	if err := CheckName(name); err != nil {
		return err
	}
	e, err := r.enter(ctx, name)
	if err != nil {
		return err
	}
	defer r.leave(e, true)
	select {
	case <-e.opened:
	case <-ctx.Done():
		return ctx.Err()
	}
	if e.err != nil {
		return e.err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(e.alive, func() { cancel(context.Cause(e.alive)) })()
	return work(ctx, e.parts)
}

// EachOpen lends visit the parts of each open tenant, without keeping any from growing idle.
func (r *Registry[P]) EachOpen(visit func(P)) {
	var open []*entry[P]
	r.mu.Lock()
	for _, e := range r.entries {
		if isClosed(e.opened) && e.err == nil && e.alive.Err() == nil {
			e.callers++
			open = append(open, e)
		}
	}
	r.mu.Unlock()
	for _, e := range open {
		defer r.leave(e, false)
		visit(e.parts)
	}
}

// Len returns how many tenants are open.
func (r *Registry[P]) Len() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.entries)
}

// Close closes every tenant, as soon as its callers have left.
func (r *Registry[P]) Close() error {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.running.Wait()
	return nil
}

// enter counts a caller in. It waits for a tenant that is closing, and then opens it anew.
func (r *Registry[P]) enter(ctx context.Context, name string) (*entry[P], error) {
	for {
		r.mu.Lock()
		e, err := r.entryOf(name)
		isAlive := err == nil && e.alive.Err() == nil
		if isAlive {
			e.callers++
		}
		r.mu.Unlock()
		if err != nil || isAlive {
			return e, err
		}
		if Erased(e.alive) {
			return nil, ErrErased
		}
		select {
		case <-e.closed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *Registry[P]) leave(e *entry[P], used bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e.callers--; used {
		e.lastUsed = time.Now()
	}
}

// entryOf begins to open a tenant that has no entry. The caller holds the mutex.
func (r *Registry[P]) entryOf(name string) (*entry[P], error) {
	switch e := r.entries[name]; {
	case r.alive.Err() != nil:
		return nil, page.Errorf(page.CodeBusy, "the server is stopping; try again")
	case e != nil:
		return e, nil
	case len(r.entries) >= maxOpen:
		busy := page.Errorf(page.CodeBusy, "%d tenants are at work on this server; retry later, or add replicas", maxOpen)
		busy.RetryAfter = briefIdle
		return nil, busy
	}
	e := &entry[P]{name: name}
	r.add(e)
	return e, nil
}

// add begins to open an entry's tenant. The caller holds the mutex.
func (r *Registry[P]) add(e *entry[P]) {
	e.opened, e.closed, e.lastUsed = make(chan struct{}), make(chan struct{}), time.Now()
	e.alive, e.stop = context.WithCancelCause(With(r.alive, e.name))
	r.entries[e.name] = e
	r.running.Go(func() { r.hold(e) })
}

func (r *Registry[P]) remove(e *entry[P]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.entries, e.name)
	close(e.closed)
}

// Erased reports whether ctx ended because its tenant is being erased.
func Erased(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrErased) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
