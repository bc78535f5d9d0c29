package crawl

import (
	"context"
	"strings"

	"semantic-browser/internal/store"
)

const codePruneSkipped = "prune_skipped"

// Prune takes the removed pages of a crawl that has ended out of the index, on the caller's word.
func (m *Manager) Prune(ctx context.Context, id string) (Crawl, error) {
	err := m.change(ctx, id, func(c *change) error {
		superseded, err := c.tx.IsSuperseded(ctx)
		switch {
		case c.Status == StatusRunning:
			return invalid("the crawl is still running; prune it when it has ended")
		case superseded:
			return invalid("a later crawl of the site has begun, and the pages may be back; prune that one")
		}
		return err
	})
	if err != nil {
		return Crawl{}, err
	}
	request, err := m.requestOf(ctx, id)
	if err == nil {
		err = m.prune(ctx, id, &request)
	}
	if err != nil {
		return Crawl{}, err
	}
	return m.Get(ctx, id)
}

// prune takes a crawl's removed pages out of the index, and then forgets them.
func (m *Manager) prune(ctx context.Context, id string, request *Request) error {
	for {
		pages, err := m.store.KnownPagesIn(ctx, id, string(StateRemoved), store.MaxCrawlBatch)
		if err != nil || len(pages) == 0 {
			return err
		}
		var ids, indexedAs []string
		for _, row := range pages {
			kept, err := decode[known](row.Data)
			isLeft := false
			if err == nil && strings.HasPrefix(row.Reason, codeUnlinked) {
				isLeft, err = m.leaveToOthers(ctx, request, row.PageID, kept)
			}
			if err != nil {
				return err
			}
			if ids = append(ids, row.PageID); !isLeft {
				indexedAs = append(indexedAs, kept.IndexedAs)
			}
		}
		if err := m.service.Unindex(ctx, indexedAs, request.Index); err != nil {
			return err
		}
		err = m.change(ctx, id, func(c *change) error {
			forgotten, err := c.tx.ForgetPages(ctx, ids)
			c.Pruned += forgotten
			c.dropDiagnostic(codePruneSkipped)
			return err
		})
		if err != nil {
			return err
		}
	}
}
