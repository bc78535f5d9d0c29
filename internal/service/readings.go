package service

import (
	"context"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
)

const (
	// maxReadings is more pages than a busy server's callers are in the middle of.
	maxReadings = 128
	// maxReadingBytes holds the largest page, and keeps a server with much memory from hoarding it.
	maxReadingBytes = 256 << 20
	// A reading holds its text twice, and about so many bytes for each block, and each link or pair of cells.
	bytesPerBlock, bytesPerPart = 500, 100
)

// reading is all that paging, quote checks and comparisons need of a snapshot. It is shared, so it is never changed.
type reading struct {
	// snapshot has its text, but no HTML, screenshot or requests.
	snapshot *page.Snapshot
	// analysis is that of an analyze.Structure.
	analysis *page.Analysis
	// quotable grows with the first checks of quotes.
	quotable *cite.Page
	// origin hashes the text, and so does it once.
	origin func() page.Origin
}

func readingOf(structure analyze.Structure) *reading {
	snapshot := *structure.Snapshot
	snapshot.Rendered.HTML, snapshot.Screenshot, snapshot.Network = "", nil, page.Network{}
	return &reading{
		snapshot: &snapshot, analysis: structure.Analysis, origin: sync.OnceValue(snapshot.Origin),
		quotable: cite.NewPage(cite.Document{URL: snapshot.URL(), Text: snapshot.Rendered.Text, Blocks: structure.Analysis.Blocks}),
	}
}

// bytes estimates the memory that a reading holds.
func (r *reading) bytes() int64 {
	size := 2*len(r.snapshot.Rendered.Text) + int(r.quotable.Size())
	for i := range r.analysis.Blocks {
		block := &r.analysis.Blocks[i]
		size += bytesPerBlock + bytesPerPart*(len(block.Links)+len(block.Marks))
		if table := block.Table; table != nil && len(table.Rows) > 0 {
			size += bytesPerPart / 2 * len(table.Rows) * len(table.Rows[0])
		}
	}
	return int64(size)
}

// readingKey names a snapshot, and a digest of the selection of its blocks. That is empty for the main content.
type readingKey struct{ snapshotID, selection string }

// readingCache is one Service's view of the readings. It finds none of another's.
type readingCache struct{ *readings }

// ownedKey is the key of a reading among those of all tenants.
type ownedKey struct {
	owner *readingCache
	readingKey
}

// readings keeps the readings that were used last, so that a page is analysed once
// however many parts are read. A snapshot never changes, so no entry goes stale.
type readings struct {
	maxBytes int64

	mu      sync.Mutex
	bytes   int64
	entries *simplelru.LRU[ownedKey, cachedReading]
	// making holds a channel for each reading that is being made, which is closed at the end.
	making map[ownedKey]chan struct{}
}

type cachedReading struct {
	*reading
	bytes int64
}

func newReadings(maxBytes int64) *readings {
	c := &readings{maxBytes: min(maxBytes, maxReadingBytes), making: map[ownedKey]chan struct{}{}}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ ownedKey, gone cachedReading) { c.bytes -= gone.bytes }) // the size is valid
	return c
}

// get returns the reading under a key, which one caller at a time may build. Each builds under
// its own context, so one that hangs up, or is busy, fails nobody else.
func (c *readingCache) get(ctx context.Context, key readingKey, build func() (*reading, error)) (*reading, error) {
	for {
		c.mu.Lock()
		cached, found := c.entries.Get(ownedKey{c, key})
		made, isMaking := c.making[ownedKey{c, key}]
		if !found && !isMaking {
			c.making[ownedKey{c, key}] = make(chan struct{})
		}
		c.mu.Unlock()
		if found {
			return cached.reading, nil
		}
		if !isMaking {
			return c.build(key, build)
		}
		select {
		case <-made:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *readingCache) build(key readingKey, build func() (*reading, error)) (*reading, error) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		close(c.making[ownedKey{c, key}])
		delete(c.making, ownedKey{c, key})
	}()
	built, err := build()
	if err == nil {
		c.put(key, built)
	}
	return built, err
}

// put keeps a reading, or takes note that it has grown. One that alone is over the limit is dropped.
func (c *readingCache) put(key readingKey, r *reading) {
	size := r.bytes()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(ownedKey{c, key})
	if size > c.maxBytes {
		return
	}
	c.entries.Add(ownedKey{c, key}, cachedReading{r, size})
	for c.bytes += size; c.bytes > c.maxBytes || c.entries.Len() > maxReadings; {
		c.entries.RemoveOldest()
	}
}

// forget drops the readings of a page that was deleted, or with "" those of every page.
func (c *readingCache) forget(pageID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range c.entries.Keys() {
		if cached, _ := c.entries.Peek(key); key.owner == c && (pageID == "" || cached.analysis.Envelope.PageID == pageID) {
			c.entries.Remove(key)
		}
	}
}
