package firecrawl

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// The kinds of job, as a webhook's messages name them.
const kindCrawl, kindBatch = "crawl", "batch_scrape"

// storedJob is what a job needs of its request, on whichever replica and after whatever restart.
type storedJob struct {
	Kind   string        `json:"kind"`
	Scrape scrapeOptions `json:"scrape"`
	// Metadata is sent back in each of the webhook's messages, and Secret signs them.
	Metadata map[string]jsontext.Value `json:"metadata,omitzero"`
	Secret   string                    `json:"secret,omitzero"`
}

// Scraper lets crawls make this API's documents and messages.
func Scraper(pages *service.Service) crawl.Scraper {
	return func(options []byte) (_ crawl.Scraping, err error) {
		job := scraping{pages: pages}
		if err := json.Unmarshal(options, &job.storedJob); err != nil {
			return nil, err
		}
		job.plan, err = job.Scrape.plan("")
		return job, err
	}
}

type scraping struct {
	storedJob
	plan  plan
	pages *service.Service
}

func (s scraping) Visit() page.Visit { return s.plan.request.Visit }

func (s scraping) Document(ctx context.Context, read crawl.ScrapedPage) ([]byte, error) {
	request := s.plan.request
	request.Visit = read.Visit
	if read.Snapshot.Page.FetchedBy == page.FetchedByHTTP {
		request.Render = page.RenderNever // It stands in for no later scrape, which may need the browser.
	}
	if tracking := request.Tracking; tracking != nil {
		request.Tracking = &service.Tracking{Tag: tracking.Tag, Before: read.Began}
	}
	scraped, err := s.pages.ScrapeCaptured(ctx, read.Structure, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(s.plan.document(read.Address, scraped), encoding)
}

type webhook struct {
	URL      string                    `json:"url"`
	Headers  map[string]string         `json:"headers"`
	Metadata map[string]jsontext.Value `json:"metadata"`
	Events   []string                  `json:"events"`
	Others   others                    `json:",inline"`
}

func (w *webhook) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	type object webhook
	return shorthand(from, &w.URL, (*object)(w))
}

var eventNames = map[crawl.Stage]string{
	crawl.StageStarted: "started", crawl.StagePage: "page", crawl.StageCompleted: "completed", crawl.StageFailed: "failed",
}

func (w *webhook) translate() (crawl.Webhook, error) {
	ours := crawl.Webhook{URL: w.URL, Headers: w.Headers}
	names := slices.Sorted(maps.Values(eventNames))
	for i, event := range w.Events {
		if !slices.Contains(names, event) {
			return ours, invalid(fmt.Sprint("events.", i), "is %.40q; give one of %s", event, strings.Join(names, ", "))
		}
	}
	for stage, name := range eventNames {
		if len(w.Events) == 0 || slices.Contains(w.Events, name) {
			ours.Events = append(ours.Events, string(stage))
		}
	}
	slices.Sort(ours.Events)
	return ours, w.Others.refuse()
}

type message struct {
	Success bool   `json:"success"`
	Type    string `json:"type"`
	ID      string `json:"id"`
	// WebhookID tells a message that is sent twice.
	WebhookID string                    `json:"webhookId"`
	Data      []jsontext.Value          `json:"data"`
	Metadata  map[string]jsontext.Value `json:"metadata"`
	Error     string                    `json:"error,omitzero"`
}

func (s scraping) Message(news crawl.News) (body []byte, header http.Header, err error) {
	told := message{
		Success: news.Error == "", Type: s.Kind + "." + eventNames[news.Stage], ID: news.JobID, WebhookID: news.ID,
		Metadata: s.Metadata, Error: inTheirWords.Replace(news.Error),
	}
	if news.Document != nil {
		told.Data = []jsontext.Value{news.Document}
	}
	if body, err = json.Marshal(told, encoding); err != nil || s.Secret == "" {
		return body, nil, err
	}
	mac := hmac.New(sha256.New, []byte(s.Secret))
	mac.Write(body)
	return body, http.Header{"X-Firecrawl-Signature": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}, nil
}
