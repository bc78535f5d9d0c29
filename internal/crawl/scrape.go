package crawl

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

// Scrape makes a crawl a job that gives a document for each page. A job stands alone: it is compared
// with no other crawl and indexes nothing, so it also takes the pages that ask not to be indexed.
type Scrape struct {
	// ID is the job's, or empty for a random one.
	ID string `json:"id"`
	// Options are the Scraper's own, and are stored sealed.
	Options []byte `json:"options"`
	// Concurrency bounds the pages in hand, unless it is zero.
	Concurrency int `json:"concurrency,omitempty"`
	// KeepsDuplicates takes each spelling of an address for a page of its own.
	KeepsDuplicates bool `json:"keepsDuplicates,omitempty"`
}

// Scraper reads the Options of a job.
type Scraper func(options []byte) (Scraping, error)

// Scraping is the part of a job that its front end does.
type Scraping interface {
	// Visit holds what each page's visit has beside its address and credentials.
	Visit() page.Visit
	// Document stores a page's snapshot, and returns its result.
	Document(ctx context.Context, scraped ScrapedPage) ([]byte, error)
	// Message returns what to send to the webhook.
	Message(news News) (body []byte, header http.Header, err error)
}

// ScrapedPage is a page that a job has read.
type ScrapedPage struct {
	analyze.Structure
	// Address is spelt as the caller did, if it was in the request.
	Address string
	Visit   page.Visit
	// Began is when the job did.
	Began time.Time
}

// Stage is what a job's webhook is told of.
type Stage string

// The stages. A job's Webhook.Events must name those that it wants.
const (
	StageStarted   Stage = "job.started"
	StagePage      Stage = "job.page"
	StageCompleted Stage = "job.completed"
	StageFailed    Stage = "job.failed"
)

// News is one message to a job's webhook.
type News struct {
	// ID is the same at each attempt.
	ID, JobID string
	Stage     Stage
	// Document is set for a page that was read, and Error for a page or a job that failed.
	Document []byte
	Error    string
}

// scrapeState is what a job's record holds beyond a crawl's.
type scrapeState struct {
	Concurrency int `json:"concurrency,omitempty"`
	// LastResult is the position of the newest.
	LastResult int64 `json:"lastResult,omitempty"`
}

func (r *Request) isScrape() bool { return r.Scrape != nil }

// isBatch reports whether each page is read as if it had been asked for alone.
func (r *Request) isBatch() bool { return r.isScrape() && r.isList() }

func (r *Request) eventTypes() []string {
	if r.isScrape() {
		return []string{string(StageStarted), string(StagePage), string(StageCompleted), string(StageFailed)}
	}
	return noticeTypes
}

func (m *Manager) startScrape(ctx context.Context, request Request) (Crawl, error) {
	scrape := *request.Scrape
	scrape.ID = cmp.Or(scrape.ID, newID())
	request.Scrape, request.Index = &scrape, service.IndexOptions{Enabled: new(false)}
	sealed, err := m.seal(ctx, request)
	if err != nil {
		return Crawl{}, err
	}
	sealed.Scrape = &scrape // For launch alone: it is in no JSON.
	return m.launch(ctx, m.store, sealed, "")
}

// scrapeRun is what the workers of one process share of a job.
type scrapeRun struct {
	Scraping
	began time.Time
	// spellings holds the request's addresses by their normal form.
	spellings map[string]string
}

// isListed reports whether a batch names an address, and so lets it have the credentials.
func (r *run) isListed(address string) bool {
	return r.request.isBatch() && r.scraping.spellings[address] != ""
}

// openScrape returns nil for a crawl that is no job.
func (m *Manager) openScrape(request Request, began time.Time) (*scrapeRun, error) {
	if !request.isScrape() {
		return nil, nil
	}
	scraping, err := m.scraper(request.Scrape.Options)
	opened := &scrapeRun{Scraping: scraping, began: began, spellings: map[string]string{page.NormalizeURL(request.URL): request.URL}}
	for _, address := range slices.Backward(request.URLs) {
		opened.spellings[page.NormalizeURL(address)] = address
	}
	return opened, err
}

// browserVisit is the page's visit, with what a job has the browser do.
func (v *visit) browserVisit() page.Visit {
	visit := v.visitOf(v.item.URL)
	if v.scraping != nil {
		each := v.scraping.Visit()
		visit.Wait, visit.Actions, visit.Viewport, visit.Locale = each.Wait, each.Actions, each.Viewport, each.Locale
	}
	return visit
}

// scrape takes the place of index.
func (v *visit) scrape(ctx context.Context, r *reading) error {
	address := cmp.Or(v.scraping.spellings[v.item.URL], v.item.URL)
	document, err := v.scraping.Document(ctx, ScrapedPage{Structure: r.Structure, Address: address, Visit: v.browserVisit(), Began: v.scraping.began})
	if err != nil {
		return err
	}
	v.result = store.NewResult(r.Snapshot.ID, document)
	v.manager.stall.end()
	return nil
}

// saveResult keeps a job's results, and its webhook, in step with a page's final state.
func (v *visit) saveResult(c *change, item *item) error {
	if c.Scraping == nil {
		return nil
	}
	told := &pageNotice{CrawlID: c.ID, URL: item.URL}
	switch {
	case v.result != nil:
		told.SnapshotID = item.SnapshotID
		c.notify(notice{Type: string(StagePage), Page: told})
		c.Scraping.LastResult++
		return c.tx.SaveResult(c.ctx, item.PageID, c.Scraping.LastResult, v.result)
	case item.Reason == reasonExcluded && item.Before == "":
		c.Admitted-- // A start that is read only for its links takes no page from the job's limit.
	case item.State == StateFailed:
		told.Reason = item.Reason
		c.notify(notice{Type: string(StagePage), Page: told})
	}
	if item.Before.isKept() && !item.State.isKept() {
		return c.tx.DeleteResult(c.ctx, item.PageID)
	}
	return nil
}

// tellOfScrape notes a job's start and end, by the status that it had before the transaction.
func (c *change) tellOfScrape() error {
	if c.Scraping == nil || c.tx.Crawl.Status == string(c.Status) {
		return nil
	}
	stage := map[Status]Stage{StatusRunning: StageStarted, StatusCompleted: StageCompleted, StatusFailed: StageFailed}[c.Status]
	c.notify(notice{Type: string(stage), Crawl: &Crawl{ID: c.ID, Error: c.Error}})
	if c.Status == StatusRunning {
		return nil
	}
	return c.tx.ForgetSite(c.ctx) // No later crawl is compared with it.
}

func (m *Manager) scrapeMessage(ctx context.Context, request *Request, n *notice) (body []byte, header http.Header, err error) {
	scraping, err := m.scraper(request.Scrape.Options)
	if err != nil {
		return nil, nil, err
	}
	news := News{ID: n.ID, JobID: request.Scrape.ID, Stage: Stage(n.Type)}
	switch {
	case n.Page == nil:
		news.Error = n.Crawl.Error
	case n.Page.SnapshotID == "":
		news.Error = n.Page.URL + ": " + n.Page.Reason
	default:
		if news.Document, err = m.store.ResultOf(ctx, n.Page.SnapshotID); err != nil {
			return nil, nil, err
		} else if news.Document == nil {
			news.Error = n.Page.URL + ": it has been read again, or deleted, since"
		}
	}
	return scraping.Message(news)
}
