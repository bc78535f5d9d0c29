package crawl

import (
	"context"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/store"
)

const (
	// maxQueued is how many of a crawl's pages have a job at once, across all
	// replicas. It keeps a large crawl from standing in front of a small one.
	maxQueued = 32
	// maxTurnWait is as long as a worker should sit waiting for a host's pacing.
	maxTurnWait = 2 * time.Second
)

// change is a transaction that holds one crawl.
type change struct {
	*record
	ctx     context.Context
	tx      *store.CrawlTx
	events  []runevent.Event
	jobs    []river.JobArgs
	notices []notice
}

// change applies edit to a crawl, gives jobs to the pages that are next, and
// commits all of it or none.
func (m *Manager) change(ctx context.Context, id string, edit func(*change) error) error {
	return m.store.ChangeCrawl(ctx, id, func(tx *store.CrawlTx) error {
		record, err := decode[record](tx.Crawl.Data)
		if err != nil {
			return err
		}
		c := &change{record: record, ctx: ctx, tx: tx}
		if err := edit(c); err != nil {
			return err
		}
		return m.commit(c)
	})
}

func (m *Manager) commit(c *change) error {
	if err := c.dispatch(); err != nil {
		return err
	}
	if err := c.tellOfScrape(); err != nil {
		return err
	}
	if err := c.post(); err != nil {
		return err
	}
	now := time.Now()
	events := make([]string, len(c.events))
	for i, event := range c.events {
		events[i] = encode(event.Stamp(c.tx.Crawl.Sequence+int64(i)+1, now))
	}
	if err := c.tx.AddEvents(c.ctx, events); err != nil {
		return err
	}
	c.tx.Crawl.Status, c.tx.Crawl.Data = string(c.Status), encode(c.record)
	return m.enqueue(c.ctx, c.tx.SQL(), m.queue, c.jobs...)
}

func (c *change) run() runevent.Crawl { return runevent.Crawl(c.ID) }

func (c *change) emit(event runevent.Event) { c.events = append(c.events, event) }

func (c *change) item(pageID string) (*item, error) {
	row, err := c.tx.Page(c.ctx, pageID)
	if err != nil {
		return nil, err
	}
	return itemOf(row)
}

func (c *change) save(item *item) error { return c.tx.SavePage(c.ctx, item.row()) }

// eachItem visits the pages in a state, or in any if it is empty. The visitor may move them.
func (c *change) eachItem(state State, visit func(*item) error) error {
	return eachItem(c.ctx, c.tx.Pages, state, visit)
}

// rowReader reads one crawl's pages, within a transaction or outside any.
type rowReader func(context.Context, store.CrawlPageFilter) ([]store.CrawlPage, error)

// eachItem holds only a batch of pages at a time.
func eachItem(ctx context.Context, read rowReader, state State, visit func(*item) error) error {
	for filter := (store.CrawlPageFilter{State: string(state), Limit: store.MaxCrawlBatch}); ; {
		rows, err := read(ctx, filter)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			item, err := itemOf(row)
			if err == nil {
				err = visit(item)
			}
			if err != nil {
				return err
			}
			filter.After = row.Position
		}
	}
}

// move puts a page in a state, and keeps the counts in step.
func (c *change) move(item *item, state State, reason string) error {
	*c.Counts.of(item.State)--
	*c.Counts.of(state)++
	if item.Queued {
		c.Queued--
	}
	item.State, item.Reason, item.Queued = state, reason, false
	return c.save(item)
}

// again makes a finished page pending.
func (c *change) again(item *item) error {
	item.Before, item.Failures, item.TrustedAs = item.State, 0, nil
	return c.move(item, StatePending, "")
}

// dispatch gives jobs to waiting pages, nearest first, or to the end of the crawl.
func (c *change) dispatch() error {
	if c.Status != StatusRunning {
		return nil
	}
	if c.Counts.Pending == 0 && !c.ReadingSitemaps && !c.Finalizing {
		c.Finalizing, c.jobs = true, append(c.jobs, job{Crawl: c.ID, Step: stepFinalize})
	}
	room := min(c.window(), c.Counts.Pending) - c.Queued
	if room <= 0 {
		return nil
	}
	waiting, err := c.tx.WaitingPages(c.ctx, room)
	if err != nil {
		return err
	}
	var queued []string
	for _, row := range waiting {
		// A depth limit is exact only if each level ends before the next begins. Sitemaps add to level 1.
		awaitsSitemaps := c.ReadingSitemaps && row.Depth > 1
		if levelIsOpen := c.Queued > 0 || awaitsSitemaps; c.MaxDepth != nil && row.Depth > c.Level && levelIsOpen {
			break
		}
		c.Queued, c.Level = c.Queued+1, row.Depth
		queued, c.jobs = append(queued, row.PageID), append(c.jobs, job{Crawl: c.ID, Step: stepPage, Page: row.PageID})
	}
	return c.tx.MarkQueued(c.ctx, queued)
}

// window is how many pages may have a job: no more than the host's pacing will soon let through.
func (c *change) window() int {
	most := maxQueued
	if c.Scraping != nil && c.Scraping.Concurrency > 0 {
		most = min(most, c.Scraping.Concurrency)
	}
	if c.Delay <= 0 {
		return most
	}
	return min(max(int(maxTurnWait/c.Delay), 1), most)
}

// batcher lets the workers of one crawl share transactions: edits that arrive
// while one is being committed go into the next together.
type batcher struct {
	committing sync.Mutex
	mu         sync.Mutex
	next       *batch
}

type batch struct {
	edits []func(*change) error
	once  sync.Once
	err   error
}

// change is Manager.change for an edit that fails only when the store does,
// since it takes the rest of its batch with it.
func (r *run) change(ctx context.Context, edit func(*change) error) error {
	b := &r.batcher
	b.mu.Lock()
	if b.next == nil {
		b.next = &batch{}
	}
	joined := b.next
	joined.edits = append(joined.edits, edit)
	b.mu.Unlock()

	joined.once.Do(func() {
		b.committing.Lock()
		defer b.committing.Unlock()
		b.mu.Lock()
		b.next = nil
		b.mu.Unlock()
		joined.err = errInterrupted // What the others are told if an edit panics.
		joined.err = r.manager.change(context.WithoutCancel(ctx), r.id, func(c *change) error {
			for _, edit := range joined.edits {
				if err := edit(c); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return joined.err
}
