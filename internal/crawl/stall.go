package crawl

import (
	"errors"
	"sync"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// stallMemory outlasts the rest between two attempts to write.
const stallMemory = 3 * maxSnooze

// stall remembers that the store's disk is full. It is kept in memory, as the store could not take it.
type stall struct {
	mu         sync.Mutex
	cause      string
	met, tried time.Time
}

// note records err if it is a full disk, and reports whether it was.
func (s *stall) note(err error) bool {
	if !errors.Is(err, store.ErrDiskFull) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cause, s.met = page.Public(err).Message, time.Now()
	return true
}

// end follows a page that found room.
func (s *stall) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.met = time.Time{}
}

// admits reports whether a page may be tried. During a stall one is now and then, which spares the site the rest.
func (s *stall) admits() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.met) < stallMemory && time.Since(s.tried) < maxSnooze {
		return false
	}
	s.tried = time.Now()
	return true
}

// explain gives a running crawl the cause of a stall as its error.
func (s *stall) explain(crawl Crawl) Crawl {
	s.mu.Lock()
	defer s.mu.Unlock()
	if crawl.Status == StatusRunning && time.Since(s.met) < stallMemory {
		crawl.Error = s.cause
	}
	return crawl
}
