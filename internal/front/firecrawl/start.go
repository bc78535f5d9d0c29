package firecrawl

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp/syntax"

	"github.com/go-json-experiment/json"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// jobOptions are those of a crawl and of a batch.
type jobOptions struct {
	Webhook        *webhook `json:"webhook"`
	MaxConcurrency int      `json:"maxConcurrency"`
}

type batchRequest struct {
	URLs              []string `json:"urls"`
	IgnoreInvalidURLs *bool    `json:"ignoreInvalidURLs"`
	AppendToID        string   `json:"appendToId"`
	jobOptions
	scrapeOptions
}

type started struct {
	Success     bool     `json:"success"`
	ID          string   `json:"id"`
	URL         string   `json:"url"`
	InvalidURLs []string `json:"invalidURLs,omitzero"`
}

func (s server) startBatch(w http.ResponseWriter, r *http.Request) (any, error) {
	var request batchRequest
	if err := read(w, r, &request); err != nil {
		return nil, err
	}
	if request.AppendToID != "" {
		return nil, invalid("appendToId", "is not supported: a batch is fixed when it starts; start another")
	}
	valid, ignored, err := request.sortURLs()
	if err != nil {
		return nil, err
	}
	p, err := request.planJob(valid[0])
	if err != nil {
		return nil, err
	}
	ours := crawl.Request{URLs: valid, Render: cmp.Or(p.request.Render, page.RenderAlways), Scrape: &crawl.Scrape{}}
	reply, err := s.start(r, ours, request.jobOptions, storedJob{Kind: kindBatch, Scrape: request.scrapeOptions})
	reply.InvalidURLs = ignored
	return reply, err
}

// sortURLs fails unless it finds a valid one.
func (b batchRequest) sortURLs() (valid, ignored []string, _ error) {
	var first error
	for i, address := range b.URLs {
		err := crawl.CheckURL(withScheme(address))
		if err == nil {
			valid = append(valid, withScheme(address))
			continue
		}
		ignored = append(ignored, withoutPassword(address))
		if first == nil {
			first = invalid(fmt.Sprint("urls.", i), "is %.200q: %s", withoutPassword(address), err)
		}
	}
	if len(valid) == 0 || !unlessOff(b.IgnoreInvalidURLs) && first != nil {
		return nil, nil, cmp.Or[error](first, invalid("urls", "is missing or empty"))
	}
	return valid, ignored, nil
}

// planJob is plan, with the checks that the service would make only at each page.
func (o scrapeOptions) planJob(first string) (plan, error) {
	p, err := o.plan(first)
	if err != nil {
		return p, err
	}
	if p.request.NeedsBrowser() || p.request.Locale != "" {
		p.request.Render = page.RenderAlways
	}
	return p, p.request.Validate()
}

type crawlRequest struct {
	caller
	URL                    string            `json:"url"`
	Limit                  *int              `json:"limit"`
	IncludePaths           []string          `json:"includePaths"`
	ExcludePaths           []string          `json:"excludePaths"`
	MaxDiscoveryDepth      *int              `json:"maxDiscoveryDepth"`
	Sitemap                crawl.SitemapMode `json:"sitemap"`
	CrawlEntireDomain      bool              `json:"crawlEntireDomain"`
	AllowSubdomains        bool              `json:"allowSubdomains"`
	IgnoreQueryParameters  bool              `json:"ignoreQueryParameters"`
	DeduplicateSimilarURLs *bool             `json:"deduplicateSimilarURLs"`
	Delay                  *float64          `json:"delay"`
	ScrapeOptions          scrapeOptions     `json:"scrapeOptions"`
	jobOptions
	Others others `json:",inline"`
}

var unsupportedInCrawls = map[string]unsupported{
	"prompt":             {reason: noLanguageModel},
	"allowExternalLinks": whenTrue("a crawl stays on its site"),
	"ignoreRobotsTxt":    whenTrue("robots.txt is always obeyed"),
	"robotsUserAgent":    {reason: "robots.txt is read for the name SemanticBrowser"},
	"regexOnFullURL":     whenTrue("patterns are matched against the path"),
}

func (s server) startCrawl(w http.ResponseWriter, r *http.Request) (any, error) {
	var request crawlRequest
	if err := read(w, r, &request); err != nil {
		return nil, err
	}
	ours, err := request.translate()
	if err != nil {
		return nil, err
	}
	return s.start(r, ours, request.jobOptions, storedJob{Kind: kindCrawl, Scrape: request.ScrapeOptions})
}

func (c crawlRequest) translate() (crawl.Request, error) {
	p, badOptions := c.ScrapeOptions.planJob(withScheme(c.URL))
	limit, badLimit := limitOf(c.Limit)
	include, badInclude := patternsOf("includePaths", c.IncludePaths)
	exclude, badExclude := patternsOf("excludePaths", c.ExcludePaths)
	ours := crawl.Request{
		URL: withScheme(c.URL), MaxPages: limit, MaxDepth: c.MaxDiscoveryDepth, Include: include, Exclude: exclude, Sitemap: c.Sitemap,
		EntireSite: c.CrawlEntireDomain, Subdomains: c.AllowSubdomains, IgnoreQuery: c.IgnoreQueryParameters, Render: p.request.Render,
		Scrape: &crawl.Scrape{KeepsDuplicates: !unlessOff(c.DeduplicateSimilarURLs)},
	}
	if c.Delay != nil {
		if *c.Delay < 0 || *c.Delay > crawl.MaxDelay.Seconds() {
			return ours, invalid("delay", "is %g; give 0 to %g seconds", *c.Delay, crawl.MaxDelay.Seconds())
		}
		ours.DelayMs = new(int(*c.Delay * 1000))
	}
	return ours, cmp.Or(c.Others.refuse(unsupportedInCrawls, unsupportedEverywhere), within("scrapeOptions", badOptions), badLimit, badInclude, badExclude)
}

// limitOf returns zero for the default.
func limitOf(limit *int) (int, error) {
	switch {
	case limit == nil:
		return 0, nil
	case *limit < 1:
		return 0, invalid("limit", "is %d; give 1 or more", *limit)
	}
	return *limit, nil
}

// patternsOf turns expressions that are sought in a path into ours, which also see the query.
func patternsOf(field string, expressions []string) ([]string, error) {
	patterns := make([]string, len(expressions))
	for i, expression := range expressions {
		parsed, err := syntax.Parse(expression, syntax.Perl)
		if err == nil {
			endAtQuery(parsed)
			patterns[i] = `^[^?]*(?:` + parsed.String() + `)`
			_, err = scope.New(&url.URL{}, patterns[i:i+1], nil)
		}
		if err != nil {
			return nil, invalid(fmt.Sprint(field, ".", i), "is %.200q; give a short regular expression without lookarounds, such as ^/blog/.*", expression)
		}
	}
	return patterns, nil
}

// endAtQuery keeps an expression's "." within the path, and has its "$" mean the path's end.
func endAtQuery(expression *syntax.Regexp) {
	for _, part := range expression.Sub {
		endAtQuery(part)
	}
	if source, isBound := map[syntax.Op]string{syntax.OpEndText: `(?:\?|$)`, syntax.OpAnyCharNotNL: `[^?]`}[expression.Op]; isBound {
		replacement, _ := syntax.Parse(source, syntax.Perl) // both are valid
		*expression = *replacement
	}
}

const idempotencyHeader = "X-Idempotency-Key"

// start completes a request by what crawls and batches have in common.
func (s server) start(r *http.Request, ours crawl.Request, options jobOptions, stored storedJob) (_ started, err error) {
	if options.MaxConcurrency < 0 {
		return started{}, invalid("maxConcurrency", "is %d; give 1 or more", options.MaxConcurrency)
	}
	if hook := options.Webhook; hook != nil {
		if ours.Webhook, err = hook.translate(); err != nil {
			return started{}, within("webhook", err)
		}
		stored.Metadata, stored.Secret = hook.Metadata, service.CallerDigest(r.Context())
	}
	ours.Headers, ours.Scrape.Concurrency = stored.Scrape.Headers, options.MaxConcurrency
	if ours.Scrape.Options, err = json.Marshal(stored); err != nil {
		return started{}, err
	}
	if key := r.Header.Get(idempotencyHeader); key != "" {
		ours.Scrape.ID = page.Digest(idempotencyHeader, key)
	}
	job, err := s.Crawls.Start(r.Context(), ours)
	if id := ours.Scrape.ID; err != nil && id != "" {
		if _, missing := s.Crawls.Job(r.Context(), id); missing == nil {
			err = page.Errorf(codeConflict, "this %s has already started the job %s", idempotencyHeader, id)
		}
	}
	return started{Success: true, ID: job.ID, URL: ownURL(r, r.URL.Path+"/"+job.ID, nil)}, err
}

// ownURL returns an address on this server, as the caller reaches it.
func ownURL(r *http.Request, path string, query url.Values) string {
	address := url.URL{Scheme: "http", Host: r.Host, Path: path, RawQuery: query.Encode()}
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		address.Scheme = "https"
	}
	return address.String()
}
