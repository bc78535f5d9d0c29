// Package limit bounds the work in hand: cores, memory, tabs and visits to a
// host. Requests go before crawls, tenants take turns, and every wait ends with its caller.
package limit

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

// Semaphore shares out a resource by weight, priority and tenant. Set its fields before the first use.
type Semaphore struct {
	Capacity int64
	// Reserved is the part of Capacity that only the foreground may take, and no one tenant.
	Reserved int64
	// Queue is how many requests of one tenant may wait, and Patience for how long.
	Queue    int
	Patience time.Duration
	// Busy is the error of a request that is turned away.
	Busy *page.Error
	// Beside is set for a resource whose work takes the cores without asking for them, as the browser's does.
	Beside *CPU
	// Seconds, if set, counts by tenant for how long the resource was held.
	Seconds *prometheus.CounterVec

	mu      sync.Mutex
	held    [priorities]int64
	waiting [priorities][]*waiter
	// shares has those of the tenants that are active.
	shares map[string]*share
	turns  uint64
}

type waiter struct {
	weight     int64
	share      *share
	admitted   chan struct{}
	admittedAt time.Time
}

// Acquire waits until a weight is free, and holds it until release is called. Light work may pass
// heavy work that does not fit. A weight above what crawls may hold counts as that much, so any work can run.
func (s *Semaphore) Acquire(ctx context.Context, weight int64) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	priority := PriorityOf(ctx)
	w := &waiter{weight: min(weight, s.shared()), admitted: make(chan struct{})}
	if !s.join(priority, tenant.Of(ctx), w) {
		return nil, s.Busy
	}
	release = sync.OnceFunc(func() { s.leave(priority, w) })
	for {
		var expired <-chan time.Time
		if priority == Foreground {
			expired = time.After(s.Patience)
		}
		select {
		case <-w.admitted:
			return release, nil
		case <-ctx.Done():
			release()
			return nil, ctx.Err()
		case <-expired:
			if s.waitsForRequests(w) {
				release()
				return nil, s.Busy
			}
		}
	}
}

// Load returns the weight that is held, and the number of those who wait.
func (s *Semaphore) Load() (held int64, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, queue := range s.waiting {
		waiting += len(queue)
	}
	return s.total(), waiting
}

// isWanted reports whether all but the reserve is held by more than idle work.
func (s *Semaphore) isWanted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[Foreground]+s.held[Background] >= s.shared()
}

func (s *Semaphore) shared() int64 { return max(s.Capacity-s.Reserved, 1) }

func (s *Semaphore) total() int64 { return s.held[Foreground] + s.held[Background] + s.held[Idle] }

func (s *Semaphore) join(priority Priority, name string, w *waiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.share = s.shareOf(name)
	w.share.join(priority)
	s.waiting[priority] = append(s.waiting[priority], w)
	s.admit()
	if priority == Foreground && s.overflows(w) {
		s.waiting[priority] = s.waiting[priority][:len(s.waiting[priority])-1]
		w.share.leave(priority)
		return false
	}
	return true
}

// overflows reports whether the request that joined last has to queue, and finds no room.
func (s *Semaphore) overflows(last *waiter) bool {
	queued := s.queuedForRequests()
	all := len(queued)
	own := slices.DeleteFunc(queued, func(w *waiter) bool { return w.share != last.share })
	return slices.Contains(own, last) && (len(own) > s.Queue || all > fullQueues*s.Queue)
}

// queuedForRequests lists the requests that would wait even if no crawl ran.
func (s *Semaphore) queuedForRequests() (queued []*waiter) {
	held, passed, most := s.held[Foreground], map[*share]int64{}, s.tenantLimit()
	for _, w := range s.waiting[Foreground] {
		if held+w.weight <= s.Capacity && w.share.allows(Foreground, passed[w.share], w.weight, most(w.share)) {
			held += w.weight
			passed[w.share] += w.weight
		} else {
			queued = append(queued, w)
		}
	}
	return queued
}

func (s *Semaphore) waitsForRequests(w *waiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.queuedForRequests(), w)
}

// leave takes a waiter out of the queue, or gives back what it holds.
func (s *Semaphore) leave(priority Priority, w *waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.waiting[priority], w); i >= 0 {
		s.waiting[priority] = slices.Delete(s.waiting[priority], i, i+1)
	} else {
		s.held[priority] -= w.weight
		w.share.held[priority] -= w.weight
		if s.Seconds != nil {
			s.Seconds.WithLabelValues(cmp.Or(w.share.name, tenant.Default)).Add(time.Since(w.admittedAt).Seconds())
		}
	}
	w.share.leave(priority)
	s.admit()
}

// admit lets in all that fits, but nothing while a higher priority waits within its tenant's share.
func (s *Semaphore) admit() {
	most := s.tenantLimit()
	for priority := range Priority(priorities) {
		isDue := func(w *waiter) bool { return w.share.allows(priority, 0, w.weight, most(w.share)) }
		for {
			next := -1
			for i, w := range s.waiting[priority] {
				if isDue(w) && s.fits(priority, w.weight) && (next < 0 || w.share.goesBefore(s.waiting[priority][next].share)) {
					next = i
				}
			}
			if next < 0 {
				break
			}
			w := s.waiting[priority][next]
			s.waiting[priority] = slices.Delete(s.waiting[priority], next, next+1)
			s.held[priority] += w.weight
			w.share.held[priority] += w.weight
			s.turns++
			w.admittedAt, w.share.turn = time.Now(), s.turns
			close(w.admitted)
		}
		if slices.ContainsFunc(s.waiting[priority], isDue) {
			return
		}
	}
}

func (s *Semaphore) fits(priority Priority, weight int64) bool {
	total := s.total() + weight
	switch priority {
	case Foreground:
		return total <= s.Capacity
	case Background:
		return total <= s.Capacity && total-s.held[Foreground] <= s.shared()
	default:
		return total <= s.shared()
	}
}

// Busy returns the error for a request that should come back later.
func Busy(retryAfter time.Duration, format string, args ...any) *page.Error {
	err := page.Errorf(page.CodeBusy, format, args...)
	err.RetryAfter = retryAfter
	return err
}
