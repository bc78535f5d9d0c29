// Package chromium renders pages in a pool of Chromium tabs. Each page, or series of pages,
// gets a browser context and an egress proxy of its own, so nothing passes between callers.
package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"semantic-browser/internal/browse/chromium/launcher"
	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/contract"
)

const (
	// DefaultQueue is about what the default pool clears within maxQueueWait on real sites.
	DefaultQueue = 64
	// maxQueueWait is the read timeout of common proxies; a caller has left by then.
	maxQueueWait = 60 * time.Second
	// defaultRecycleAfter makes a relaunch cost under 1% of the pages that it serves.
	defaultRecycleAfter = 500
	// defaultPageMemory is twice the script heap's limit.
	defaultPageMemory = 1 << 30
)

// DefaultSize is the default number of pages at once: twice the cores, since a
// page mostly waits for its site, and within what 4 GB of memory holds.
func DefaultSize() int { return min(max(2*runtime.GOMAXPROCS(0), 4), 16) }

// Config sets a Pool up. Zero values are defaults, except for Queue.
type Config struct {
	ChromePath string
	// Size is the number of pages at once, and Queue the number that may wait: with 0, none.
	Size, Queue int
	// RecycleAfter is the number of pages after which a browser is replaced.
	RecycleAfter int
	// PageMemory is the number of bytes at which a page's renderer is killed, on Linux.
	PageMemory int
	// CPU shows which tenants need the cores, so that another's flood of pages leaves them room.
	CPU     *limit.CPU
	Guard   *egress.Guard
	Logger  *zap.Logger
	Metrics prometheus.Registerer
}

// Stats is the load on a Pool.
type Stats struct {
	Capacity int `json:"capacity"`
	InUse    int `json:"inUse"`
	Queued   int `json:"queued"`
}

// Pool renders pages. It is safe for concurrent use.
type Pool struct {
	guard      *egress.Guard
	tabs       *limit.Semaphore
	supervisor *supervisor
	metrics    *metrics
	// series is nil unless visits share tabs.
	series *series
}

// New returns a Pool. The browser starts when it is first needed.
func New(config Config) (*Pool, error) {
	if min(config.Size, config.Queue, config.RecycleAfter, config.PageMemory) < 0 {
		return nil, fmt.Errorf("the browser pool's size (%d), queue (%d) and limits cannot be negative", config.Size, config.Queue)
	}
	config.Size = cmp.Or(config.Size, DefaultSize())
	config.RecycleAfter = cmp.Or(config.RecycleAfter, defaultRecycleAfter)
	config.PageMemory = cmp.Or(config.PageMemory, defaultPageMemory)
	config.Logger = cmp.Or(config.Logger, zap.NewNop())
	if config.Guard == nil {
		config.Guard = egress.New(egress.Config{})
	}
	pool := &Pool{guard: config.Guard, tabs: newTabLimit(config.Size, config.Queue)}
	pool.tabs.Beside = config.CPU
	pool.tabs.Seconds = limit.NewTenantSeconds(config.Metrics, "sb_tenant_browser_seconds_total", "Time for which a tenant's pages held a tab of the pool.")
	pool.metrics = newMetrics(config.Metrics, pool.Stats)
	pool.supervisor = newSupervisor(config, pool.metrics)
	return pool, nil
}

// Through returns the same Pool, whose pages go out by another guard.
func (p *Pool) Through(guard *egress.Guard) *Pool {
	other := *p
	other.guard = guard
	return &other
}

// newTabLimit keeps one tab from crawls, so that slow ones cannot make a caller wait.
func newTabLimit(size, queue int) *limit.Semaphore {
	// A page takes about a second, and half the queue should clear first.
	retryAfter := time.Duration(max(queue/size/2, 1)) * time.Second
	return &limit.Semaphore{
		Capacity: int64(size), Reserved: 1, Queue: queue, Patience: maxQueueWait,
		Busy: limit.Busy(retryAfter,
			"all %d browser tabs are in use and the queue is full; retry later, or raise SB_POOL_SIZE or SB_QUEUE_SIZE", size),
	}
}

// FindChrome returns the path of an installed browser, the headless shell first.
func FindChrome() (string, error) { return launcher.Find() }

// Warm starts the browser and readies a tab, so that the first page does not wait for them.
func (p *Pool) Warm(ctx context.Context) error { return p.supervisor.warm(ctx) }

// Ping starts the browser if need be, and fails unless it answers.
func (p *Pool) Ping(ctx context.Context) error { return p.supervisor.ping(ctx) }

// Stats returns the load at this moment.
func (p *Pool) Stats() Stats {
	inUse, queued := p.tabs.Load()
	return Stats{Capacity: int(p.tabs.Capacity), InUse: int(inUse), Queued: queued}
}

// Close ends the browser, and with it the pages in flight. It returns when no process or profile is left.
func (p *Pool) Close() error {
	p.supervisor.close()
	return nil
}

// Capture renders a valid visit and fills a snapshot's Page, Rendered.HTML, Network,
// Diagnostics and Screenshot. The site's status is data, not an error. It fails
// with invalid_request, busy, destination_refused, target_unreachable, timeout,
// too_large, unsupported_content or browser_crashed, or with the error of ctx.
func (p *Pool) Capture(ctx context.Context, visit page.Visit) (*page.Snapshot, error) {
	return run(ctx, p, visit, (*session).snapshot)
}

// Inspect renders a page and returns its elements that have a data-testid. It fails as Capture does.
func (p *Pool) Inspect(ctx context.Context, visit page.Visit) (contract.Page, error) {
	return run(ctx, p, visit, (*session).inspect)
}

// run loads a page in a blank tab, and returns what read makes of it.
func run[T any](ctx context.Context, p *Pool, visit page.Visit, read func(*session, context.Context) (T, error)) (result T, err error) {
	defer func() { p.metrics.countPage(err) }()
	plan, err := newPlan(visit)
	if err != nil {
		return result, err
	}
	plan.lineage = p.series.lineageOf(plan)
	lap := p.metrics.stopwatch()
	release, err := p.tabs.Acquire(ctx, 1)
	if err != nil {
		return result, err
	}
	defer release()
	lap(stageQueue)

	session, err := p.open(ctx, plan)
	if err != nil {
		return result, err
	}
	defer func() {
		if plan.sharesTab() && err == nil {
			p.supervisor.keep(session.tab, plan.lineage, session.wipe)
		} else {
			p.supervisor.release(session.tab)
		}
	}()
	lap(stageTab)

	session.lap = lap
	return drive(ctx, session, read)
}

// open tries another tab when a kept one could not be wiped, or a spare is dead after a crash that nobody saw.
func (p *Pool) open(ctx context.Context, plan *plan) (*session, error) {
	var failure error
	attempts := make([]lineage, maxSpares+1)
	if plan.sharesTab() {
		attempts = slices.Insert(attempts, 0, plan.lineage)
	}
	for _, of := range attempts {
		tab, err := p.supervisor.acquire(ctx, of)
		if err == nil {
			session := newSession(tab, p.guard, plan)
			if err = session.prepare(ctx); err == nil {
				return session, nil
			}
			p.supervisor.release(tab)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, final := errors.AsType[*page.Error](err); final {
			return nil, err
		}
		failure = err
	}
	return nil, page.Errorf(page.CodeBrowserCrashed, "the browser could not open a tab; try again, and see the server's log").Because(failure)
}

// sleep waits, unless ctx ends first.
func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
