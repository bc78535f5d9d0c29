package crawl

import (
	"context"
	"time"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// Start stores a crawl, which any running Manager then works on, and its schedule if it has one.
// It fails with invalid_request, or destination_refused for a webhook.
func (m *Manager) Start(ctx context.Context, request Request) (Crawl, error) {
	request, err := request.complete()
	if err != nil {
		return Crawl{}, err
	}
	if err := m.checkReceiver(ctx, request.Webhook.URL); err != nil {
		return Crawl{}, err
	}
	if request.isScrape() {
		return m.startScrape(ctx, request)
	}
	sealed, err := m.seal(ctx, request)
	if err != nil {
		return Crawl{}, err
	}
	var started Crawl
	if request.Schedule == "" {
		started, err = m.launch(ctx, m.store, sealed, "")
	} else {
		started, err = m.startSchedule(ctx, sealed)
	}
	started.Diagnostics.Merge(request.advice())
	return started, err
}

// Repeat starts a crawl with the request of an earlier one, but for its schedule.
func (m *Manager) Repeat(ctx context.Context, id string) (Crawl, error) {
	request, err := m.requestOf(ctx, id)
	if err != nil {
		return Crawl{}, err
	}
	if request.Schedule = ""; request.isList() {
		request.URL = ""
	}
	if request.isScrape() {
		request.Scrape.ID = ""
	}
	return m.Start(ctx, request)
}

// crawlCreator is the store, or a transaction that holds a schedule.
type crawlCreator interface {
	CreateCrawl(ctx context.Context, crawl store.Crawl, request string, work func(*store.CrawlTx) error) error
}

func (m *Manager) launch(ctx context.Context, in crawlCreator, request *sealedRequest, scheduleID string) (Crawl, error) {
	record := &record{Crawl: Crawl{
		ID: newID(), Summary: request.summary(), ScheduleID: scheduleID, Status: StatusRunning, CreatedAt: time.Now().UTC(),
	}}
	if scrape := request.Scrape; scrape != nil {
		record.ID, record.Scraping = scrape.ID, &scrapeState{Concurrency: scrape.Concurrency}
	}
	addresses := request.URLs
	if !request.isList() {
		addresses = []string{request.URL}
	}
	first := make([]candidate, len(addresses))
	for i, address := range addresses {
		first[i].item = newItem(page.NormalizeURL(address), 0)
	}
	row := store.Crawl{ID: record.ID, Site: request.siteAs(request.Credentials), CreatedAt: record.CreatedAt}
	err := in.CreateCrawl(ctx, row, encode(request), func(tx *store.CrawlTx) error {
		c := &change{record: record, ctx: ctx, tx: tx}
		c.emit(c.run().Status(runevent.StatusRunning, c.URL, ""))
		c.noteWithheld(request.URLs...)
		if err := c.admit(first); err != nil {
			return err
		}
		return m.commit(c)
	})
	if err != nil {
		return Crawl{}, err
	}
	return record.Crawl, nil
}
