package store

import (
	"context"

	"semantic-browser/internal/page"
)

// CrawlPage is one URL of a crawl. Data is its owner's JSON.
type CrawlPage struct {
	PageID          string
	Position, Depth int
	// Queued is set while the page has a job. A page waits for one if its State is "pending".
	Queued                         bool
	State, Reason, VariantOf, Data string
}

// CrawlPageFilter selects pages in the order of their positions.
type CrawlPageFilter struct {
	// State is empty for any.
	State string
	// After is a position.
	After, Limit, Offset int
}

const crawlPageFields = `page_id, position, depth, queued, state, reason, variant_of, data`

func crawlPageColumns(p *CrawlPage) []any {
	return []any{&p.PageID, &p.Position, &p.Depth, &p.Queued, &p.State, &p.Reason, &p.VariantOf, &p.Data}
}

func selectCrawlPages(ctx context.Context, db querier, id, clauses string, args ...any) ([]CrawlPage, error) {
	return selectAll(ctx, db, crawlPageColumns,
		`SELECT `+crawlPageFields+` FROM crawl_pages WHERE crawl_id = $1 `+clauses, append([]any{id}, args...)...)
}

func filterCrawlPages(ctx context.Context, db querier, id string, filter CrawlPageFilter) ([]CrawlPage, error) {
	return selectCrawlPages(ctx, db, id, `AND position > $2 AND $3 IN ('', state) ORDER BY position LIMIT $4 OFFSET $5`,
		filter.After, filter.State, filter.Limit, filter.Offset)
}

// CrawlPages returns the pages of a crawl that a filter selects.
func (s *Store) CrawlPages(ctx context.Context, id string, filter CrawlPageFilter) ([]CrawlPage, error) {
	return filterCrawlPages(ctx, s.reader, id, filter)
}

// Pages returns the pages that a filter selects.
func (t *CrawlTx) Pages(ctx context.Context, filter CrawlPageFilter) ([]CrawlPage, error) {
	return filterCrawlPages(ctx, t.tx, t.Crawl.ID, filter)
}

// Page returns one page, or fails with not_found.
func (t *CrawlTx) Page(ctx context.Context, pageID string) (CrawlPage, error) {
	pages, err := selectCrawlPages(ctx, t.tx, t.Crawl.ID, `AND page_id = $2`, storable(pageID))
	if err != nil {
		return CrawlPage{}, err
	}
	if len(pages) == 0 {
		return CrawlPage{}, page.Errorf(page.CodeNotFound, "the crawl has no such page; its pages route lists them")
	}
	return pages[0], nil
}

// WaitingPages returns the pending pages that have no job, nearest to the start first.
func (t *CrawlTx) WaitingPages(ctx context.Context, limit int) ([]CrawlPage, error) {
	return selectCrawlPages(ctx, t.tx, t.Crawl.ID, `AND state = 'pending' AND NOT queued ORDER BY depth, position LIMIT $2`, limit)
}

// PresentPages returns those of some pages that the crawl has.
func (t *CrawlTx) PresentPages(ctx context.Context, pageIDs []string) (map[string]bool, error) {
	clause, args := among(t.Crawl.ID, pageIDs)
	ids, err := selectAll(ctx, t.tx, oneColumn[string], `SELECT page_id FROM crawl_pages WHERE crawl_id = $1`+clause, args...)
	present := make(map[string]bool, len(ids))
	for _, id := range ids {
		present[id] = true
	}
	return present, err
}

// CountVariants counts the pages with a VariantOf.
func (t *CrawlTx) CountVariants(ctx context.Context, variantOf string) (count int, err error) {
	err = t.tx.QueryRowContext(ctx, `SELECT count(*) FROM crawl_pages WHERE crawl_id = $1 AND variant_of = $2 AND variant_of <> ''`,
		t.Crawl.ID, variantOf).Scan(&count)
	return count, err
}

// AddPages adds pages that the crawl lacks.
func (t *CrawlTx) AddPages(ctx context.Context, pages []CrawlPage) error {
	return insertRows(ctx, t, `crawl_pages (crawl_id, `+crawlPageFields+`)`, pages, func(p CrawlPage) []any {
		return []any{p.PageID, p.Position, p.Depth, p.Queued, p.State, storable(p.Reason), p.VariantOf, p.Data}
	})
}

// SavePage saves a page's Queued, State, Reason and Data.
func (t *CrawlTx) SavePage(ctx context.Context, p CrawlPage) error {
	return t.exec(ctx, `UPDATE crawl_pages SET queued = $3, state = $4, reason = $5, data = $6 WHERE crawl_id = $1 AND page_id = $2`,
		p.PageID, p.Queued, p.State, storable(p.Reason), p.Data)
}

// MarkQueued records that some pages have jobs.
func (t *CrawlTx) MarkQueued(ctx context.Context, pageIDs []string) error {
	if len(pageIDs) == 0 {
		return nil
	}
	clause, args := among(t.Crawl.ID, pageIDs)
	_, err := t.tx.ExecContext(ctx, `UPDATE crawl_pages SET queued = TRUE WHERE crawl_id = $1`+clause, args...)
	return err
}

// MovePages puts all the pages of one state in another, without jobs.
func (t *CrawlTx) MovePages(ctx context.Context, from, to, reason string) error {
	return t.exec(ctx, `UPDATE crawl_pages SET state = $3, reason = $4, queued = FALSE WHERE crawl_id = $1 AND state = $2`, from, to, reason)
}
