package crawl

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"go.uber.org/zap"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/seal"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// Config is what a Manager needs. It shares each part with the requests for single pages, which go first.
type Config struct {
	// Loader's user agent should name SemanticBrowser, which is what robots.txt is read for.
	Loader   *browse.Loader
	Analyzer *analyze.Analyzer
	Memory   *limit.Memory
	Service  Service
	Store    *store.Store
	Logger   *zap.Logger
	// Scraper is needed for jobs.
	Scraper Scraper
	// Guard is the way out for webhooks.
	Guard *egress.Guard
	// Box seals credentials. The default has a key that Store keeps.
	Box *seal.Box
}

// Manager starts crawls, reports on them, and works on them while Run runs.
// Managers that share a store share their crawls.
type Manager struct {
	loader   *browse.Loader
	analyzer *analyze.Analyzer
	memory   *limit.Memory
	service  Service
	store    *store.Store
	scraper  Scraper
	guard    *egress.Guard
	box      *seal.Box
	logger   *zap.Logger
	// retryLogger is for faults of work that is tried again, which recur until they are mended.
	retryLogger *zap.Logger

	replica, queue string
	river          *river.Client[*sql.Tx]
	workerNames    chan string
	working        atomic.Int32
	// runs holds a *run for each crawl that this process works on.
	runs  sync.Map
	views viewCache
	stall stall
	maps  *limit.Semaphore
}

// New prepares the job queue's tables, and returns a Manager that does no work yet.
func New(ctx context.Context, config Config) (*Manager, error) {
	m := &Manager{
		loader:      config.Loader,
		analyzer:    config.Analyzer,
		memory:      config.Memory,
		service:     config.Service,
		store:       config.Store,
		scraper:     config.Scraper,
		guard:       config.Guard,
		box:         cmp.Or(config.Box, seal.New("", config.Store)),
		logger:      cmp.Or(config.Logger, zap.NewNop()),
		replica:     newID()[:8],
		queue:       store.SharedQueue,
		workerNames: make(chan string, workers),
		maps:        newMapLimiter(),
	}
	m.retryLogger = withoutRepeats(m.logger)
	for i := range workers {
		m.workerNames <- fmt.Sprintf("%s-%02d", m.replica, i+1)
	}
	driver, err := m.store.JobDriver(ctx)
	if err == nil {
		m.river, err = m.newRiver(driver)
	}
	if err != nil {
		return nil, fmt.Errorf("open the job queue: %w", err)
	}
	return m, nil
}

// Isolate has the Manager work only on the crawls that it starts, and no other
// work on those unless this one dies. Call it before Start and Run.
func (m *Manager) Isolate() { m.queue = m.replica }

func newID() string { return strings.ToLower(rand.Text()) }

// Get returns a crawl, or fails with not_found.
func (m *Manager) Get(ctx context.Context, id string) (Crawl, error) {
	record, err := m.record(ctx, id)
	if err != nil {
		return Crawl{}, err
	}
	return m.stall.explain(record.Crawl), nil
}

func (m *Manager) record(ctx context.Context, id string) (*record, error) {
	row, err := m.store.Crawl(ctx, id)
	if err != nil {
		return nil, err
	}
	return decode[record](row.Data)
}

// lastCompleted returns a site's newest completed crawl, or an empty one.
func (m *Manager) lastCompleted(ctx context.Context, site string) (*record, error) {
	row, err := m.store.LatestCrawl(ctx, site, string(StatusCompleted))
	if page.CodeOf(err) == page.CodeNotFound {
		return &record{}, nil
	} else if err != nil {
		return nil, err
	}
	return decode[record](row.Data)
}

// List returns crawls, newest first. A limit of 0 means MaxListed.
func (m *Manager) List(ctx context.Context, limit, offset int) (List, error) {
	rows, total, err := m.store.Crawls(ctx, listLimit(limit), max(offset, 0))
	if err != nil {
		return List{}, err
	}
	list := List{Crawls: make([]Crawl, len(rows)), Total: total}
	for i, row := range rows {
		crawl, err := decode[Crawl](row.Data)
		if err != nil {
			return List{}, err
		}
		list.Crawls[i] = m.stall.explain(*crawl)
	}
	return list, nil
}

// Pages returns what became of a crawl's URLs.
func (m *Manager) Pages(ctx context.Context, id string, filter PageFilter) (PageList, error) {
	crawl, err := m.Get(ctx, id)
	if err != nil {
		return PageList{}, err
	}
	total := &crawl.Counts.Total
	if filter.State != "" {
		if total = crawl.Counts.of(filter.State); total == nil {
			return PageList{}, page.Errorf(page.CodeInvalidRequest,
				"state is %.20q; give pending, added, changed, unchanged, removed, skipped or failed", filter.State)
		}
	}
	rows, err := m.store.CrawlPages(ctx, id, store.CrawlPageFilter{
		State: string(filter.State), Limit: listLimit(filter.Limit), Offset: max(filter.Offset, 0),
	})
	if err != nil {
		return PageList{}, err
	}
	list := PageList{Pages: make([]Page, len(rows)), Total: *total}
	for i, row := range rows {
		item, err := itemOf(row)
		if err != nil {
			return PageList{}, err
		}
		list.Pages[i] = item.Page
	}
	return list, nil
}

// EachPage visits what became of every URL of a crawl, until the visitor fails.
func (m *Manager) EachPage(ctx context.Context, id string, visit func(Page) error) error {
	read := func(ctx context.Context, filter store.CrawlPageFilter) ([]store.CrawlPage, error) {
		return m.store.CrawlPages(ctx, id, filter)
	}
	return eachItem(ctx, read, "", func(item *item) error { return visit(item.Page) })
}

func listLimit(limit int) int {
	if limit <= 0 {
		return MaxListed
	}
	return min(limit, MaxListed)
}

// Cancel stops a crawl, and skips its pending pages. One that has ended stays as it is.
func (m *Manager) Cancel(ctx context.Context, id string) (Crawl, error) {
	return m.stop(ctx, id, StatusCanceled, "")
}

func (m *Manager) stop(ctx context.Context, id string, status Status, cause string) (Crawl, error) {
	var crawl *Crawl
	err := m.change(ctx, id, func(c *change) error {
		if crawl = &c.Crawl; c.Status != StatusRunning {
			return nil
		}
		c.Counts.Skipped, c.Counts.Pending, c.Queued, c.Error = c.Counts.Skipped+c.Counts.Pending, 0, 0, cause
		c.finish(status)
		return c.tx.MovePages(ctx, string(StatePending), string(StateSkipped), reasonf("canceled", "%s", cmp.Or(cause, "the crawl was canceled first")))
	})
	if err != nil {
		return Crawl{}, err
	}
	m.endRun(id)
	return *crawl, nil
}

func (c *change) finish(status Status) {
	c.Status, c.FinishedAt = status, time.Now().UTC()
	c.emit(c.run().Exported(runevent.Export{
		ID: c.ID + "-pages", Title: "Results by URL", MIMEType: "application/json", Route: "/v1/crawls/" + c.ID + "/export",
	}))
	c.emit(c.run().Status(runevent.Status(status), c.URL, cmp.Or(c.Error, c.Counts.String())))
	c.notifyEnd()
}

// String lists the counts of the final states.
func (c Counts) String() string {
	return fmt.Sprintf("%d added, %d changed, %d unchanged, %d removed, %d skipped, %d failed",
		c.Added, c.Changed, c.Unchanged, c.Removed, c.Skipped, c.Failed)
}
