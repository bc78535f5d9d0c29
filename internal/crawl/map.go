package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

const (
	// defaultMapLimit holds most sites, and maxMapLimit keeps the reply, and what is held for it, to tens of megabytes.
	defaultMapLimit, maxMapLimit = 5000, 100_000
	// defaultMapTimeout is within the half minute after which common clients and gateways give up.
	defaultMapTimeout = 20 * time.Second
	// mapWindow is how many pages are read before their links are listed, which keeps the order the same each time.
	mapWindow = 8
	// maxMaps at once share the hosts and cores that crawls may use.
	maxMaps = 8
)

// MapRequest asks for a site's URLs. A field that a Request has too means the same.
type MapRequest struct {
	URL   string `json:"url"`
	Limit int    `json:"limit,omitempty"`
	// Search keeps the pages whose address or title holds each of its words.
	Search    string `json:"search,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty"`

	MaxDepth    *int              `json:"maxDepth,omitempty"`
	Include     []string          `json:"include,omitempty"`
	Exclude     []string          `json:"exclude,omitempty"`
	Sitemap     SitemapMode       `json:"sitemap,omitempty"`
	Subdomains  bool              `json:"subdomains,omitempty"`
	EntireSite  bool              `json:"entireSite,omitempty"`
	IgnoreQuery bool              `json:"ignoreQuery,omitempty"`
	Headers     map[string]string `json:"headers,omitempty"`
	Cookies     []page.Cookie     `json:"cookies,omitempty"`
	Render      page.Render       `json:"render,omitempty"`
	DelayMs     *int              `json:"delayMs,omitempty"`
}

// SiteMap lists a site's URLs in the order of their discovery.
type SiteMap struct {
	URLs []string `json:"urls"`
	// Titles holds, by URL, those of the pages that were read for their links.
	Titles      map[string]string `json:"titles"`
	Diagnostics page.Diagnostics  `json:"diagnostics,omitempty"`
}

func newMapLimiter() *limit.Semaphore {
	return &limit.Semaphore{
		Capacity: maxMaps, Queue: maxMaps, Patience: defaultMapTimeout,
		Busy: limit.Busy(defaultMapTimeout, "%d sites are being mapped; try again later", maxMaps),
	}
}

// Map lists the URLs that a crawl would visit, as far as it can find them in its time. It stores no page.
func (m *Manager) Map(ctx context.Context, r MapRequest) (SiteMap, error) {
	if r.Limit < 0 || r.Limit > maxMapLimit {
		return SiteMap{}, invalid("limit is %d; give 1 to %d", r.Limit, maxMapLimit)
	}
	request, err := Request{
		URL: r.URL, MaxDepth: r.MaxDepth, Include: r.Include, Exclude: r.Exclude, Sitemap: r.Sitemap, Subdomains: r.Subdomains,
		EntireSite: r.EntireSite, IgnoreQuery: r.IgnoreQuery, Headers: r.Headers, Cookies: r.Cookies, Render: r.Render, DelayMs: r.DelayMs,
	}.complete()
	if err != nil {
		return SiteMap{}, err
	}
	release, err := m.maps.Acquire(ctx, 1)
	if err != nil {
		return SiteMap{}, err
	}
	defer release()

	timeout := cmp.Or(page.WaitOf(max(r.TimeoutMs, 0)), defaultMapTimeout)
	timed, cancel := context.WithTimeout(limit.WithPriority(ctx, limit.Background), timeout)
	defer cancel()
	mapper := &mapper{
		run:   &run{manager: m, request: request},
		limit: cmp.Or(r.Limit, defaultMapLimit), words: strings.Fields(strings.ToLower(r.Search)), met: map[string]bool{},
	}
	if err := mapper.begin(timed); err != nil {
		if timed.Err() != nil && ctx.Err() == nil {
			err = page.Errorf(page.CodeTimeout, "the start page did not load within %s; raise timeoutMs", timeout)
		}
		return SiteMap{}, err
	}
	if unread := mapper.explore(timed); unread > 0 {
		mapper.diagnostics.Add("map_incomplete", "after %s the links of %d pages were still unread; raise timeoutMs, or crawl the site", timeout, unread)
	}
	return mapper.result(), ctx.Err()
}

// mapper walks a site in memory, by the rules and with the manners of a crawl.
type mapper struct {
	*run
	limit  int
	words  []string
	within bounds

	// found holds the pages in the order of their discovery. One that proves to be none is moved to another State.
	found []*item
	// met holds their ids, and listed counts those that the reply would list.
	met         map[string]bool
	listed      int
	diagnostics page.Diagnostics
}

// begin reads the start, which decides the scope, and then the sitemaps.
func (m *mapper) begin(ctx context.Context) error {
	start := m.glance(ctx, m.request.URL)
	if start.err != nil {
		return start.err
	}
	var err error
	if m.within, err = boundsOf(m.request.rootOf(start.address, start.links), m.request); err != nil {
		return err
	}
	first := newItem(start.address.String(), 0)
	first.Title = start.title
	if !start.isPage() || m.within.Judge(start.address) == scope.Excluded {
		first.State = StateSkipped
	}
	m.add(first)
	m.noteFailure(first, start)
	if m.request.readsSitemaps() {
		for listed := range m.sitemaps(ctx, m.within.root) {
			listed.explain(&m.diagnostics)
			if m.admit(ctx, nil, listed.pages); m.isFull() {
				break
			}
		}
	}
	if m.request.followsLinks() {
		m.admit(ctx, first, start.links)
	}
	return nil
}

// explore follows links, and returns how many pages it left unread.
func (m *mapper) explore(ctx context.Context) (unread int) {
	for next := 1; m.request.followsLinks() && !m.isFull(); {
		var window []*item
		for ; next < len(m.found) && len(window) < mapWindow; next++ {
			switch {
			case !m.mayLeadOn(m.found[next]):
			case ctx.Err() != nil:
				unread++
			default:
				window = append(window, m.found[next])
			}
		}
		if len(window) == 0 {
			break
		}
		glances := make([]glance, len(window))
		var group sync.WaitGroup
		for i, item := range window {
			group.Go(func() { glances[i] = m.glance(ctx, item.URL) })
		}
		group.Wait()
		for i, item := range window {
			if glances[i].err != nil && ctx.Err() != nil {
				unread++
			} else {
				m.take(ctx, item, glances[i])
			}
		}
	}
	return unread
}

// mayLeadOn spares the download of a document, such as a PDF, and of a page whose links would be too deep.
func (m *mapper) mayLeadOn(item *item) bool {
	format, isKnown := document.ByName(item.address().Path)
	isDocument := isKnown && !strings.Contains(format.MediaType, "html")
	return item.State == StatePending && !isDocument && (m.request.MaxDepth == nil || item.Depth < *m.request.MaxDepth)
}

// take notes what a page turned out to be, and admits its links.
func (m *mapper) take(ctx context.Context, item *item, seen glance) {
	m.noteFailure(item, seen)
	m.listed -= m.weight(item)
	moved := seen.err == nil && page.IDOf(seen.address.String()) != item.PageID
	if item.Title = seen.title; moved || !seen.isPage() {
		item.State = StateSkipped
	}
	m.listed += m.weight(item)
	if moved {
		seen.links = []string{seen.address.String()}
	}
	m.admit(ctx, item, seen.links)
}

func (m *mapper) noteFailure(item *item, seen glance) {
	const code = "page_failed"
	if cause := seen.failure(); cause != "" && !m.diagnostics.Has(code) && (seen.isPage() || item.Depth == 0) {
		m.diagnostics.Add(code, "the links of some pages could not be read, such as %.200s: %s", item.URL, cause)
	}
}

// admit adds the links that a crawl would visit.
func (m *mapper) admit(ctx context.Context, from *item, links []string) {
	for _, found := range m.candidates(m.within, from, links) {
		tooDeep := m.request.MaxDepth != nil && found.Depth > *m.request.MaxDepth
		if found.State == StatePending && !tooDeep && !m.met[found.PageID] && !m.isFull() && !errors.Is(m.checkRobots(ctx, found.address()), errDisallowed) {
			m.add(found.item)
		}
	}
	m.seen.add(links...)
}

func (m *mapper) add(item *item) {
	m.found, m.met[item.PageID] = append(m.found, item), true
	m.listed += m.weight(item)
}

// weight is 1 for a page that belongs in the reply, and otherwise 0.
func (m *mapper) weight(item *item) int {
	text := strings.ToLower(item.URL + " " + item.address().Path + " " + item.Title)
	if item.State != StatePending || slices.ContainsFunc(m.words, func(word string) bool { return !strings.Contains(text, word) }) {
		return 0
	}
	return 1
}

// isFull needs one page more than the limit, which shows that the list is cut.
func (m *mapper) isFull() bool { return m.listed > m.limit || len(m.found) > maxMapLimit }

func (m *mapper) result() SiteMap {
	result := SiteMap{URLs: []string{}, Titles: map[string]string{}, Diagnostics: m.diagnostics}
	for _, item := range m.found {
		if m.weight(item) == 0 || len(result.URLs) == m.limit {
			continue
		}
		if result.URLs = append(result.URLs, item.URL); item.Title != "" {
			result.Titles[item.URL] = item.Title
		}
	}
	if m.isFull() {
		result.Diagnostics.Add("map_truncated", "the site has more than these %d URLs; raise limit, or narrow the scope", len(result.URLs))
	}
	return result
}
