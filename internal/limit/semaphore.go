// Package limit bounds the work in hand: cores, memory, tabs and visits to a
// host. Requests go before crawls, and every wait ends with its caller.
package limit

import (
	"context"
	"slices"
	"sync"
	"time"

	"semantic-browser/internal/page"
)

// Priority says who goes first. It travels in a context, so that the same code serves all of them.
type Priority int

// The priorities, highest first.
const (
	// Foreground is a caller's request. It waits only so long, and then fails with busy.
	Foreground Priority = iota
	// Background is a crawl. It waits for as long as it takes, and never makes a request busy.
	Background
	// Idle runs only on what the others leave free.
	Idle

	priorities = iota
)

type priorityKey struct{}

// WithPriority marks the work of ctx. Unmarked work is Foreground.
func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

// PriorityOf returns the priority of the work of ctx.
func PriorityOf(ctx context.Context) Priority {
	priority, _ := ctx.Value(priorityKey{}).(Priority)
	return priority
}

// Semaphore shares out a resource by weight and priority. Set its fields before the first use.
type Semaphore struct {
	Capacity int64
	// Reserved is the part of Capacity that only the foreground may take.
	Reserved int64
	// Queue is how many requests may wait, and Patience for how long.
	Queue    int
	Patience time.Duration
	// Busy is the error of a request that is turned away.
	Busy *page.Error

	mu      sync.Mutex
	held    [priorities]int64
	waiting [priorities][]*waiter
}

type waiter struct {
	weight   int64
	admitted chan struct{}
}

// Acquire waits until a weight is free, and holds it until release is called. Light work may pass
// heavy work that does not fit. A weight above what crawls may hold counts as that much, so any work can run.
func (s *Semaphore) Acquire(ctx context.Context, weight int64) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	priority := PriorityOf(ctx)
	w := &waiter{weight: min(weight, s.shared()), admitted: make(chan struct{})}
	if !s.join(priority, w) {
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

func (s *Semaphore) join(priority Priority, w *waiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[priority] = append(s.waiting[priority], w)
	s.admit()
	if priority == Foreground && slices.Index(s.queuedForRequests(), w) >= s.Queue {
		s.waiting[priority] = s.waiting[priority][:len(s.waiting[priority])-1]
		return false
	}
	return true
}

// queuedForRequests lists the requests that would wait even if no crawl ran.
func (s *Semaphore) queuedForRequests() (queued []*waiter) {
	held := s.held[Foreground]
	for _, w := range s.waiting[Foreground] {
		if held+w.weight <= s.Capacity {
			held += w.weight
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
	}
	s.admit()
}

// admit lets in all that fits, but nothing while a higher priority waits.
func (s *Semaphore) admit() {
	for priority := range Priority(priorities) {
		s.waiting[priority] = slices.DeleteFunc(s.waiting[priority], func(w *waiter) bool {
			if !s.fits(priority, w.weight) {
				return false
			}
			s.held[priority] += w.weight
			close(w.admitted)
			return true
		})
		if len(s.waiting[priority]) > 0 {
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
