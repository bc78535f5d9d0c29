package crawl

import (
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const codeUnlinked = "unlinked"

// finalize ends a crawl that has no pending page, unless looking back over it finds more to do.
func (r *run) finalize(ctx context.Context) error {
	var ready bool
	var doubt string
	err := r.manager.change(ctx, r.id, func(c *change) (err error) {
		if c.isIdle() {
			doubt, err = c.review()
		}
		ready = c.isIdle()
		if c.Finalizing = ready; err != nil || !ready {
			return err
		}
		return c.notifyRemoved()
	})
	if err != nil || !ready {
		return err
	}
	if r.request.Prune && doubt == "" {
		if err := r.manager.prune(ctx, r.id, &r.request); err != nil {
			if ctx.Err() != nil || page.CodeOf(err) == page.CodeInternal {
				return err
			}
			doubt = page.Public(err).Message
		}
	}
	var ended bool
	err = r.manager.change(ctx, r.id, func(c *change) error {
		if c.Finalizing, ended = false, c.isIdle(); !ended {
			return nil
		}
		c.dropDiagnostic(codePruneSkipped)
		if c.Prune && doubt != "" {
			c.Diagnostics.Add(codePruneSkipped, "%s", doubt)
		}
		return c.end()
	})
	if ended && err == nil {
		r.manager.endRun(r.id)
	}
	return err
}

func (c *change) isIdle() bool {
	return c.Status == StatusRunning && c.Counts.Pending == 0 && !c.ReadingSitemaps
}

// review accounts for aliases and vanished pages. It returns why the crawl may
// have missed pages that exist, or "" if it was healthy and complete.
func (c *change) review() (doubt string, err error) {
	if c.URLCount > 0 { // A list has no aliases, and a page that it no longer names has not vanished.
		return c.checkSuperseded()
	}
	for _, state := range []State{StateSkipped, StateRemoved} {
		if err := c.eachItem(state, c.reviewAlias); err != nil {
			return "", err
		}
	}
	for _, state := range []State{StateFailed, StateSkipped} {
		err := c.eachItem(state, func(item *item) error {
			if item.Doubtful && doubt == "" {
				doubt = "some pages could not be read, such as " + item.URL
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	switch {
	case doubt != "" || !c.isIdle():
		return doubt, nil
	case c.Counts.kept() == 0:
		return "no page could be read", nil
	case c.Incomplete:
		return "the crawl did not see the whole site", nil
	}
	if doubt, err := c.checkSuperseded(); doubt != "" || err != nil {
		return doubt, err
	}
	return "", c.reviewVanished()
}

// checkSuperseded has a doubt if a later crawl has begun. What that added or found
// again would seem gone to one that is reopened, or slow.
func (c *change) checkSuperseded() (doubt string, err error) {
	if superseded, err := c.tx.IsSuperseded(c.ctx); superseded || err != nil {
		return "a later crawl of the site has begun", err
	}
	return "", nil
}

// reviewAlias gives a page its place back if the one that was to stand for it does not.
func (c *change) reviewAlias(item *item) error {
	if item.AliasOf == "" {
		return nil
	}
	other, err := c.item(item.AliasOf)
	if err != nil && page.CodeOf(err) != page.CodeNotFound {
		return err
	}
	if err == nil && other.State.isKept() {
		// A template that names the home page as every page's canonical one is a common mistake.
		isHome := other.Depth == 0 && scope.Family(other.address()) != scope.Family(item.address())
		if !isHome || other.TextDigest == item.TextDigest {
			return nil
		}
	}
	item.Distinct = true
	return c.again(item)
}

// reviewVanished lists the pages of earlier crawls that nothing led to this time.
// If they outnumber the rest, or a sitemap has just gone, the site may be down for maintenance, so each is asked for first.
// So are those in a folder that the start no longer leads to, since it may lead there again.
func (c *change) reviewVanished() error {
	within, err := boundsOf(c.Root, c.Request)
	if err != nil {
		return err
	}
	addresses, err := c.tx.UnseenKnownPages(c.ctx)
	if err != nil {
		return err
	}
	var vanished []*item
	for _, address := range addresses {
		item := newItem(address, 1)
		verdict := within.Judge(item.address())
		if verdict == scope.Outside {
			if item.LeftBehind, err = c.wasInside(item); err != nil {
				return err
			}
		}
		if verdict == scope.Inside || item.LeftBehind {
			vanished = append(vanished, item)
		}
	}
	suspicious := len(vanished) > c.Counts.kept() || c.LostSitemap
	for chunk := range slices.Chunk(vanished, store.MaxCrawlBatch) {
		rows := make([]store.CrawlPage, len(chunk))
		for i, item := range chunk {
			if item.Unlinked = true; !suspicious && !item.LeftBehind {
				item.State, item.Reason = StateRemoved, reasonf(codeUnlinked, "no page or sitemap leads to it any more")
			}
			rows[i] = c.count(item)
		}
		if err := c.tx.AddPages(c.ctx, rows); err != nil {
			return err
		}
	}
	return nil
}

// wasInside reports whether the crawl's patterns would admit a known page, under the root that it was kept in.
func (c *change) wasInside(item *item) (bool, error) {
	data, err := c.tx.KnownPage(c.ctx, item.PageID)
	if err != nil {
		return false, err
	}
	known, err := decode[known](data)
	if err != nil || known.Root == "" || known.Root == c.Root {
		return false, err
	}
	former, err := boundsOf(known.Root, c.Request)
	return err == nil && former.Judge(item.address()) == scope.Inside, err
}

// end completes the crawl, or fails it if it kept no page and could not read some.
func (c *change) end() error {
	if c.Counts.kept() == 0 {
		for _, state := range []State{StateFailed, StateRemoved} {
			rows, err := c.tx.Pages(c.ctx, store.CrawlPageFilter{State: string(state), Limit: 1})
			if err != nil {
				return err
			}
			if len(rows) > 0 {
				c.Error = rows[0].Reason
				c.finish(StatusFailed)
				return nil
			}
		}
		if err := c.noteAllSkipped(); err != nil {
			return err
		}
	}
	c.finish(StatusCompleted)
	return nil
}

// noteAllSkipped says why a crawl that met no fault has nothing to show.
func (c *change) noteAllSkipped() error {
	// The start's redirects come first, and explain nothing.
	rows, err := c.tx.Pages(c.ctx, store.CrawlPageFilter{State: string(StateSkipped), Limit: maxHops + 1})
	if err != nil || len(rows) == 0 {
		return err
	}
	first := slices.IndexFunc(rows, func(row store.CrawlPage) bool { return !strings.HasPrefix(row.Reason, "redirect:") })
	item, err := itemOf(rows[max(first, 0)])
	if err != nil {
		return err
	}
	c.Diagnostics.Add("nothing_indexed", "every URL was skipped, such as %.200s (%s)", item.URL, item.Reason)
	return nil
}
