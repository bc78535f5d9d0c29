package chromium

import (
	"context"
	"slices"
	"sync"
	"time"

	"semantic-browser/internal/page"
)

// maxQueueWait is the read timeout of common proxies; a caller has left by then.
const maxQueueWait = 60 * time.Second

type priority int

const (
	foreground priority = iota
	background
)

// gate admits so many pages at once: the foreground first, and each rank in order of arrival.
type gate struct {
	size, queue int

	mu      sync.Mutex
	running [2]int
	waiting [2][]chan struct{}
}

func newGate(size, queue int) *gate { return &gate{size: size, queue: queue} }

func (g *gate) enter(ctx context.Context, rank priority) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	admitted, ok := g.join(rank)
	if !ok {
		return g.errBusy()
	}
	var expired <-chan time.Time
	if rank == foreground {
		expired = time.After(maxQueueWait)
	}
	select {
	case <-admitted:
		return nil
	case <-expired:
		g.withdraw(rank, admitted)
		return g.errBusy()
	case <-ctx.Done():
		g.withdraw(rank, admitted)
		return ctx.Err()
	}
}

func (g *gate) join(rank priority) (admitted chan struct{}, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if rank == foreground && g.inUse() == g.size && len(g.waiting[foreground]) >= g.queue {
		return nil, false
	}
	admitted = make(chan struct{})
	g.waiting[rank] = append(g.waiting[rank], admitted)
	g.admit()
	return admitted, true
}

// withdraw takes a caller out of the queue, or gives back the place that it got just then.
func (g *gate) withdraw(rank priority, admitted chan struct{}) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.Index(g.waiting[rank], admitted); i >= 0 {
		g.waiting[rank] = slices.Delete(g.waiting[rank], i, i+1)
		return
	}
	g.running[rank]--
	g.admit()
}

func (g *gate) leave(rank priority) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.running[rank]--
	g.admit()
}

// admit keeps one place from the background, so that slow crawls cannot make a caller wait.
func (g *gate) admit() {
	for rank, most := range [2]int{foreground: g.size, background: max(g.size-1, 1)} {
		for len(g.waiting[rank]) > 0 && g.inUse() < g.size && g.running[rank] < most {
			close(g.waiting[rank][0])
			g.waiting[rank] = g.waiting[rank][1:]
			g.running[rank]++
		}
	}
}

func (g *gate) inUse() int { return g.running[foreground] + g.running[background] }

func (g *gate) stats() Stats {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Stats{Capacity: g.size, InUse: g.inUse(), Queued: len(g.waiting[foreground]) + len(g.waiting[background])}
}

func (g *gate) errBusy() error {
	err := page.Errorf(page.CodeBusy, "all %d browser tabs are in use and the queue is full; retry later, or raise SB_POOL_SIZE or SB_QUEUE_SIZE", g.size)
	// A page takes about a second, and half the queue should clear first.
	err.RetryAfter = time.Duration(max(g.queue/g.size/2, 1)) * time.Second
	return err
}
