package crawl

import (
	"hash/maphash"
	"net/url"
	"slices"
	"sync"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// candidate is a URL that belongs in a crawl, unless it is there already.
type candidate struct {
	*item
	// free is set for one that does not count towards MaxPages.
	free bool
}

// bounds is a crawl's root and scope.
type bounds struct {
	root *url.URL
	*scope.Scope
	ignoresQuery bool
}

func boundsOf(root string, request Request) (bounds, error) {
	parsed, err := url.Parse(root)
	if err != nil {
		return bounds{}, err
	}
	within, err := scope.New(parsed, request.Include, request.Exclude)
	if err != nil {
		return bounds{}, err
	}
	within.Subdomains = request.Subdomains
	return bounds{root: parsed, Scope: within, ignoresQuery: request.IgnoreQuery}, nil
}

// resolve normalises a link, and spells one to the crawl's own site as the root does.
func (b bounds) resolve(link string) (*url.URL, bool) {
	address, err := page.ParseURL(page.NormalizeURL(link))
	if err != nil {
		return nil, false
	}
	if scope.Site(address) == scope.Site(b.root) {
		address.Scheme, address.Host = b.root.Scheme, b.root.Host
	}
	if b.ignoresQuery {
		address.RawQuery = ""
	}
	return address, true
}

// candidates returns the links that belong in the crawl and may be new to it.
// Those of a sitemap come from no page.
func (r *run) candidates(within bounds, from *item, links []string) []candidate {
	var found []candidate
	for _, link := range links {
		if r.seen.has(link) {
			continue
		}
		if address, ok := within.resolve(link); ok && within.Judge(address) != scope.Outside {
			found = append(found, r.candidate(within, from, address))
		}
	}
	return found
}

func (r *run) candidate(within bounds, from *item, address *url.URL) candidate {
	found := candidate{item: newItem(address.String(), 1)}
	var trap string
	if from != nil {
		if found.Depth = from.Depth + 1; r.request.MaxDepth == nil {
			found.Streak = scope.Streak(from.address(), from.Streak, address)
		}
		trap = scope.Trap(address, found.Streak)
	}
	switch verdict := within.Judge(address); {
	case verdict == scope.Excluded:
		found.skip(reasonExcluded)
	case verdict == scope.Asset:
		found.skip(reasonf(string(page.CodeUnsupportedContent), "a file of this kind holds no text that can be read"))
	case verdict == scope.Auxiliary:
		found.skip(reasonf(string(errAuxiliary.Code), "%s", errAuxiliary.Message))
	case trap != "":
		found.skip(reasonf(codeLinkTrap, "%s", trap))
	case r.endsSession(within, address):
		found.skip("logout: it seems to end the session; name it in an include pattern to read it")
	default:
		// Its visit makes no request, and tells whether it was indexed before.
		found.free = r.isKnownDisallowed(address)
	}
	return found
}

const (
	codeLinkTrap   = "link_trap"
	codeMaxPages   = "max_pages"
	reasonExcluded = "excluded: the include and exclude patterns leave it out"
)

func (c *candidate) skip(reason string) { c.State, c.Reason, c.free = StateSkipped, reason, true }

// admit adds the candidates that are new, within the crawl's limits.
func (c *change) admit(candidates []candidate) error {
	for chunk := range slices.Chunk(candidates, store.MaxCrawlBatch) {
		ids := make([]string, len(chunk))
		for i, candidate := range chunk {
			ids[i] = candidate.PageID
		}
		present, err := c.tx.PresentPages(c.ctx, ids)
		if err != nil {
			return err
		}
		var rows []store.CrawlPage
		for _, candidate := range chunk {
			if present[candidate.PageID] {
				continue
			}
			present[candidate.PageID] = true
			if err := c.limitVariants(&candidate, rows); err != nil {
				return err
			}
			if c.hasRoomFor(candidate) {
				rows = append(rows, c.count(candidate.item))
			}
		}
		if err := c.tx.AddPages(c.ctx, rows); err != nil {
			return err
		}
	}
	return nil
}

// limitVariants skips a link to one more combination of a page's filters.
func (c *change) limitVariants(candidate *candidate, unsaved []store.CrawlPage) error {
	if candidate.free || candidate.Streak == 0 || !scope.IsVariant(candidate.address()) {
		return nil
	}
	family := candidate.row().VariantOf
	variants, err := c.tx.CountVariants(c.ctx, family)
	for _, row := range unsaved {
		if row.VariantOf == family {
			variants++
		}
	}
	if variants >= scope.MaxVariants {
		candidate.skip(reasonf(codeLinkTrap,
			"the page has over %d combinations of parameters; set maxDepth to follow more", scope.MaxVariants))
	}
	return err
}

func (c *change) hasRoomFor(candidate candidate) bool {
	tooDeep := c.MaxDepth != nil && candidate.Depth > *c.MaxDepth
	switch {
	case candidate.Hops > 0: // It takes the place of the address that redirected.
		return true
	case candidate.free && tooDeep:
	case candidate.free && c.Listed >= max(c.MaxPages, DefaultMaxPages):
		c.noteGap("too_many_skipped", "only the first %d URLs that were skipped unvisited are listed", c.Listed)
	case candidate.free:
		c.Listed++
		return true
	case tooDeep:
		c.noteGap("max_depth", "links beyond maxDepth %d were not followed", *c.MaxDepth)
	case c.Admitted >= c.MaxPages:
		c.noteGap(codeMaxPages, "the site has more pages than maxPages, %d", c.MaxPages)
	default:
		c.Admitted++
		return true
	}
	return false
}

// count enters a new page in the counts, and returns its row.
func (c *change) count(item *item) store.CrawlPage {
	c.Counts.Total++
	*c.Counts.of(item.State)++
	item.Position = c.Counts.Total
	if item.State != StatePending {
		c.emit(c.run().PageDone(item.attempt(""), item.result()))
	}
	return item.row()
}

func (i *item) attempt(worker string) runevent.Attempt {
	return runevent.Attempt{PageID: i.PageID, URL: i.URL, Number: max(i.Attempts, 1), Worker: worker}
}

func (i *item) result() runevent.Result {
	return runevent.Result{Outcome: string(i.State), Detail: i.Reason, SnapshotID: i.SnapshotID, Title: i.Title}
}

// maxSeen holds the links of a large site in about two megabytes.
const maxSeen = 100_000

var seenSeed = maphash.MakeSeed()

// seenSet remembers the links that this process has put to the store, which
// spares it the menu of every page. It may forget.
type seenSet struct {
	mu     sync.RWMutex
	hashes map[uint64]struct{}
}

func (s *seenSet) has(link string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, ok := s.hashes[maphash.String(seenSeed, link)]
	return ok
}

func (s *seenSet) add(links ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hashes == nil || len(s.hashes) > maxSeen {
		s.hashes = map[uint64]struct{}{}
	}
	for _, link := range links {
		s.hashes[maphash.String(seenSeed, link)] = struct{}{}
	}
}
