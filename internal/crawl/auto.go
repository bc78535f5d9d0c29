package crawl

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"semantic-browser/internal/crawl/likeness"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

// maxSpotCheckBytes spares the browser a huge page when a small one tells as much.
const maxSpotCheckBytes = 128 << 10

// readEitherWay keeps a page as it was served if the model trusts its kind, and
// otherwise asks the browser, and teaches the model the answer.
func (v *visit) readEitherWay(ctx context.Context, served *reading) (outcome, error) {
	release := func() {}
	v.findTraits(ctx, served)
	if !v.model.Trusts(served.traits) && !v.model.Distrusts(served.traits) {
		if err := v.probes.Acquire(ctx, 1); err != nil {
			return outcome{}, err
		}
		release = sync.OnceFunc(func() { v.probes.Release(1) })
		defer release()
		if err := v.refreshModel(ctx, served); err != nil {
			return outcome{}, err
		}
	}
	if v.trusted = v.isTrusted(served); v.trusted {
		release()
		served.static = true
		return v.keep(ctx, served)
	}
	if v.model.Distrusts(served.traits) {
		release()
	}

	rendered, err := v.render(ctx)
	if ctx.Err() == nil && likeness.IsInert(served.traits) && (err != nil || v.refusal(rendered.snapshot) != nil) {
		// Nothing on the page can add to it, so it is whole without the browser.
		served.snapshot.Diagnostics.Add("not_rendered", "the browser could not load the page, so text that its styles hide may be present")
		return v.keep(ctx, served)
	} else if err != nil {
		return outcome{}, err
	}
	refusal := v.refusal(rendered.snapshot)
	if refusal != nil && refusal.state == StateFailed {
		return *refusal, nil
	}
	chosen, err := v.compare(ctx, served, rendered, refusal == nil)
	release()
	switch {
	case err != nil:
		return outcome{}, err
	case refusal != nil:
		return *refusal, nil
	}
	return v.keep(ctx, chosen)
}

// refreshModel catches up with what other pages have taught.
func (v *visit) refreshModel(ctx context.Context, served *reading) error {
	record, err := v.manager.record(ctx, v.id)
	if err != nil {
		return err
	}
	v.model, v.epoch = record.Model, record.Epoch
	v.findTraits(ctx, served)
	return nil
}

func (v *visit) isTrusted(served *reading) bool {
	neededBrowser := v.known != nil && !v.known.Static
	spotCheck := likeness.IsSpotCheck(v.item.Position) && len(served.snapshot.Rendered.HTML) <= maxSpotCheckBytes &&
		!likeness.IsInert(served.traits) && v.item.Before == ""
	return v.model.Trusts(served.traits) && !neededBrowser && !spotCheck
}

// compare tells the model whether the browser mattered, and returns the reading to keep.
func (v *visit) compare(ctx context.Context, served, rendered *reading, samePage bool) (*reading, error) {
	// A menu that scripts build, or take away, still leads somewhere.
	added := slices.DeleteFunc(slices.Clone(rendered.links), isAmong(served.links))
	served.links = append(served.links, added...)
	rendered.links, served.missed = served.links, rendered.missed

	if !samePage || served.directives() != rendered.directives() || !likeness.Same(served.doc.Blocks, rendered.doc.Blocks) {
		return rendered, v.change(ctx, func(c *change) error { return c.differ(served.traits) })
	}
	if v.model.Distrusts(served.traits) || rendered.missed != "" || !v.isConclusive(rendered.snapshot, added) {
		return served, nil
	}
	served.static = true
	sources := v.newSources(ctx, rendered.snapshot)
	return served, v.change(ctx, func(c *change) error {
		c.Model.Agree(served.traits)
		for address, digest := range sources {
			c.Model.AddSource(address, digest)
		}
		return nil
	})
}

func isAmong(links []string) func(string) bool {
	sorted := slices.Sorted(slices.Values(links))
	return func(link string) bool {
		_, found := slices.BinarySearch(sorted, link)
		return found
	}
}

// isConclusive reports whether a page that read the same says anything about its
// siblings. It does not if it was cut short, or if its scripts found links or
// asked for data that are its own: a sibling's might hold content.
func (v *visit) isConclusive(rendered *page.Snapshot, addedLinks []string) bool {
	conclusive := !rendered.Diagnostics.Has(page.DiagnosticWaitTimeout)
	for _, link := range addedLinks {
		conclusive = conclusive && (!v.isOnSite(link) || v.seen.has(link))
	}
	for _, request := range rendered.Network.Requests {
		if key := "data " + request.URL; isData(request) && v.isOnSite(request.URL) {
			conclusive = conclusive && v.seen.has(key)
			v.seen.add(key)
		}
	}
	return conclusive
}

func isData(request page.Request) bool {
	return (request.Type == "XHR" || request.Type == "Fetch") && request.Method == http.MethodGet
}

func (v *visit) isOnSite(link string) bool {
	address, err := page.ParseURL(link)
	return err == nil && scope.Site(address) == scope.Site(v.address)
}

// differ teaches the model, and reads again what was taken on its word if that was wrong.
func (c *change) differ(traits []string) error {
	// A worker may get here after its crawl was canceled, and then nothing would read the pages.
	if c.Status != StatusRunning || !c.Model.Differ(traits) {
		return nil
	}
	c.Epoch++
	c.Diagnostics.Add("spot_check_failed", "a page that looked static was not, so the pages taken without the browser were read again")
	return c.eachItem("", func(item *item) error {
		if item.Trusted && item.State != StatePending {
			return c.again(item)
		}
		return nil
	})
}
