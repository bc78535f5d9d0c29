package browse

import (
	"cmp"
	"context"
	"net/url"
	"sync"
	"time"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

const (
	// requestsPerHost leaves half of the browser's default queue to other hosts.
	requestsPerHost = chromium.DefaultQueue / 2
	// crawlLoadsPerHost is fewer connections than a browser opens to a host.
	crawlLoadsPerHost = 4
	// hostRetryAfter is about how long one page takes.
	hostRetryAfter = 2 * time.Second
)

// hostLimiter keeps one slow site from taking the whole pool and queue, and crawls from
// flooding a site. A request past its limit is busy at once. Crawls are counted apart, and wait.
type hostLimiter struct {
	configured int

	mu    sync.Mutex
	hosts map[hostKey]*hostSlots
}

type hostKey struct {
	host     string
	priority limit.Priority
}

type hostSlots struct {
	limit.Semaphore
	// users counts those who hold a slot or wait for one. The last one out forgets the host.
	users int
}

func newHostLimiter(configured int) *hostLimiter {
	return &hostLimiter{configured: configured, hosts: map[hostKey]*hostSlots{}}
}

// acquire holds a slot at a valid address's host until release is called.
func (h *hostLimiter) acquire(ctx context.Context, address string) (release func(), err error) {
	normal, err := url.Parse(page.NormalizeURL(address))
	if err != nil {
		return nil, page.Errorf(page.CodeInvalidRequest, "the url is malformed").Because(err)
	}
	key := hostKey{normal.Host, limit.PriorityOf(ctx)}
	releaseSlot, err := h.join(key).Acquire(ctx, 1)
	if err != nil {
		h.leave(key)
		return nil, err
	}
	return func() {
		releaseSlot()
		h.leave(key)
	}, nil
}

func (h *hostLimiter) join(key hostKey) *hostSlots {
	h.mu.Lock()
	defer h.mu.Unlock()
	slots := h.hosts[key]
	if slots == nil {
		capacity := cmp.Or(h.configured, requestsPerHost)
		if key.priority != limit.Foreground {
			capacity = cmp.Or(h.configured, crawlLoadsPerHost)
		}
		slots = &hostSlots{Semaphore: limit.Semaphore{Capacity: int64(capacity), Busy: limit.Busy(hostRetryAfter,
			"%d pages of %s are being loaded already; try again shortly, or raise SB_HOST_CONCURRENCY", capacity, key.host)}}
		h.hosts[key] = slots
	}
	slots.users++
	return slots
}

func (h *hostLimiter) leave(key hostKey) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.hosts[key].users--; h.hosts[key].users == 0 {
		delete(h.hosts, key)
	}
}
