package store

import "context"

// KnownPage is what a site's crawls remember of a page that they indexed. Data is its owner's JSON.
type KnownPage struct{ PageID, URL, DuplicateKey, Data string }

// KnownPage returns the Data of a site's page, or "".
func (s *Store) KnownPage(ctx context.Context, site, pageID string) (string, error) {
	return knownPage(ctx, s.reader, site, pageID)
}

// KnownPage is Store.KnownPage for the crawl's site.
func (t *CrawlTx) KnownPage(ctx context.Context, pageID string) (string, error) {
	return knownPage(ctx, t.tx, t.Crawl.Site, pageID)
}

func knownPage(ctx context.Context, db querier, site, pageID string) (string, error) {
	return firstText(ctx, db, `SELECT data FROM crawl_known_pages WHERE site = $1 AND page_id = $2`, site, pageID)
}

// KnownElsewhere returns the Data that other sites have of a page.
func (s *Store) KnownElsewhere(ctx context.Context, site, pageID string) ([]string, error) {
	return selectAll(ctx, s.reader, oneColumn[string], `SELECT data FROM crawl_known_pages WHERE page_id = $2 AND site <> $1`, site, pageID)
}

// KnownDuplicate returns the URL of a site's page with a DuplicateKey, or "".
func (s *Store) KnownDuplicate(ctx context.Context, site, key string) (string, error) {
	return firstText(ctx, s.reader, `SELECT url FROM crawl_known_pages WHERE site = $1 AND twin = $2 LIMIT 1`, site, key)
}

func firstText(ctx context.Context, db querier, query string, args ...any) (string, error) {
	texts, err := selectAll(ctx, db, oneColumn[string], query, args...)
	if len(texts) == 0 {
		return "", err
	}
	return texts[0], err
}

// ListedPage is a known page, and the reason for its state in a crawl.
type ListedPage struct{ PageID, Reason, Data string }

// KnownPagesIn returns some of the known pages that a crawl has in a state.
func (s *Store) KnownPagesIn(ctx context.Context, crawlID, state string, limit int) ([]ListedPage, error) {
	return selectAll(ctx, s.reader, func(p *ListedPage) []any { return []any{&p.PageID, &p.Reason, &p.Data} },
		`SELECT known.page_id, listed.reason, known.data
		FROM crawls JOIN crawl_pages AS listed ON listed.crawl_id = crawls.id
		JOIN crawl_known_pages AS known ON known.site = crawls.site AND known.page_id = listed.page_id
		WHERE crawls.id = $1 AND listed.state = $2 LIMIT $3`, crawlID, state, limit)
}

// SaveKnownPage remembers a page for the crawl's site.
func (t *CrawlTx) SaveKnownPage(ctx context.Context, p KnownPage) error {
	_, err := t.tx.ExecContext(ctx, `INSERT INTO crawl_known_pages (site, page_id, url, twin, data) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (site, page_id) DO UPDATE SET twin = $4, data = $5`, t.Crawl.Site, p.PageID, storable(p.URL), p.DuplicateKey, p.Data)
	return err
}

// UnseenKnownPages returns the URLs of the site's known pages that the crawl lacks.
func (t *CrawlTx) UnseenKnownPages(ctx context.Context) ([]string, error) {
	return selectAll(ctx, t.tx, oneColumn[string], `SELECT url FROM crawl_known_pages AS known WHERE site = $1
		AND NOT EXISTS (SELECT 1 FROM crawl_pages WHERE crawl_id = $2 AND page_id = known.page_id) ORDER BY url`, t.Crawl.Site, t.Crawl.ID)
}

// ForgetPages forgets some of the site's pages, and returns how many it had known.
func (t *CrawlTx) ForgetPages(ctx context.Context, pageIDs []string) (int, error) {
	clause, args := among(t.Crawl.Site, pageIDs)
	ids, err := selectAll(ctx, t.tx, oneColumn[string], `DELETE FROM crawl_known_pages WHERE site = $1`+clause+` RETURNING page_id`, args...)
	return len(ids), err
}
