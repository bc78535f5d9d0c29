package limit

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// memoryPatience lets a few of the largest pages ahead finish, and is short beside a client's timeout.
	memoryPatience = 10 * time.Second
	// memoryQueue bounds what those who wait hold unreserved: freeBytes each.
	memoryQueue = 128
	// freeBytes of a source need no reservation. Nearly every page is smaller, and so never waits behind a large one.
	freeBytes = 1 << 20
	// sourceCopies counts the bytes, their decoded form and one more copy on the way.
	sourceCopies = 3
	// A page's tree, text, analysis and stored form take at most about so much; `make bench-load` checks the sum.
	bytesPerByte, bytesPerTag = 12, 450
)

// Memory shares a limit out among requests, by estimates. A request first holds a
// source, which is a page's bytes, and then the work on it. It gives up what it
// holds of a kind before it waits for that kind, so no two can wait for each other.
type Memory struct {
	sources, work *Semaphore
	cache         int64
}

// NewMemory divides a limit: a fifth for sources, half for work and an eighth for
// caches. The rest is the program's own, and the garbage collector's headroom.
func NewMemory(limit int64) *Memory {
	busy := Busy(memoryPatience/2, "other large pages fill the memory limit of %s; retry later, or raise SB_MEMORY_LIMIT",
		humanize.IBytes(uint64(limit)))
	share := func(capacity int64) *Semaphore {
		// The reserve keeps room for small pages beside the largest.
		return &Semaphore{Capacity: capacity, Reserved: capacity / 4, Queue: memoryQueue, Patience: memoryPatience, Busy: busy}
	}
	return &Memory{sources: share(limit / 5), work: share(limit / 2), cache: limit / 8}
}

// CacheBytes is the share of the limit that caches may fill.
func (m *Memory) CacheBytes() int64 { return m.cache }

// account is what one request holds.
type account struct {
	mu           sync.Mutex
	source, work reservation
}

type reservation struct {
	from    *Semaphore
	bytes   int64
	release func()
}

type accountKey struct{}

// Track returns a context whose reservations last until done is called. In any other context they do nothing.
func (m *Memory) Track(ctx context.Context) (tracked context.Context, done func()) {
	a := &account{source: reservation{from: m.sources}, work: reservation{from: m.work}}
	tracked, cancel := context.WithCancel(context.WithValue(ctx, accountKey{}, a))
	return tracked, func() {
		cancel() // so that a straggler neither waits nor reserves
		a.mu.Lock()
		defer a.mu.Unlock()
		a.work.drop()
		a.source.drop()
	}
}

// ReserveSource waits until so many bytes may be read into memory. The work on an earlier source should be over.
func ReserveSource(ctx context.Context, size int) error {
	a, tracked := ctx.Value(accountKey{}).(*account)
	if !tracked || size <= freeBytes {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	need := int64(size) * sourceCopies
	if need > a.source.bytes {
		a.work.drop()
	}
	return a.source.raiseTo(ctx, need)
}

// ReserveWork waits until the request may use so many bytes in all, beside its source. Call it before taking a core.
func ReserveWork(ctx context.Context, size int64) error {
	a, tracked := ctx.Value(accountKey{}).(*account)
	if !tracked {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.work.raiseTo(ctx, size)
}

// ReservePage is ReserveWork for all that is done with a page, from its parse to its reply.
func ReservePage(ctx context.Context, html string) error {
	return ReserveWork(ctx, bytesPerByte*int64(len(html))+bytesPerTag*int64(strings.Count(html, "<")))
}

func (r *reservation) raiseTo(ctx context.Context, size int64) (err error) {
	if size <= r.bytes {
		return nil
	}
	r.drop()
	if r.release, err = r.from.Acquire(ctx, size); err == nil {
		r.bytes = size
	}
	return err
}

func (r *reservation) drop() {
	if r.release != nil {
		r.release()
	}
	r.bytes, r.release = 0, nil
}

// ReadAll reads at most limit bytes, and reserves them as a source. Size is
// their number, or negative if that is unknown. With an error it returns what had arrived.
func ReadAll(ctx context.Context, from io.Reader, size int64, limit int) ([]byte, error) {
	var data bytes.Buffer
	from = io.LimitReader(from, int64(limit))
	// What has no size is reserved in steps, so that a middling page does not count as the largest.
	const step = 4
	for allowed := max(min(size, int64(limit)), freeBytes); ; allowed *= step {
		if err := ReserveSource(ctx, int(min(allowed, int64(limit)))); err != nil {
			return data.Bytes(), err
		}
		if data.Len() == 0 {
			data.Grow(int(min(max(size, 0), allowed)) + bytes.MinRead)
		}
		_, err := data.ReadFrom(io.LimitReader(from, allowed+1-int64(data.Len())))
		if err != nil || int64(data.Len()) <= allowed {
			return data.Bytes(), err
		}
	}
}
