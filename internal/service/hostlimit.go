package service

import (
	"net/url"
	"sync"
	"time"

	"semantic-browser/internal/page"
)

// hostRetryAfter is about how long one page takes.
const hostRetryAfter = 2 * time.Second

// hostLimit keeps one slow site from taking the whole pool and queue.
type hostLimit struct {
	most   int
	mu     sync.Mutex
	visits map[string]int
}

func newHostLimit(most int) *hostLimit { return &hostLimit{most: most, visits: map[string]int{}} }

// enter counts a visit to an address until leave is called, or fails with busy.
func (h *hostLimit) enter(address string) (leave func(), err error) {
	normal, err := url.Parse(page.NormalizeURL(address))
	if err != nil || h.most == 0 {
		return func() {}, nil // the loader refuses a bad address
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.visits[normal.Host] >= h.most {
		busy := page.Errorf(page.CodeBusy, "%d pages of %s are being loaded already; try again shortly, or raise SB_HOST_CONCURRENCY",
			h.most, normal.Host)
		busy.RetryAfter = hostRetryAfter
		return nil, busy
	}
	h.visits[normal.Host]++
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.visits[normal.Host]--; h.visits[normal.Host] == 0 {
			delete(h.visits, normal.Host)
		}
	}, nil
}
