package crawl

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/crawl/autorender"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

// maxSpotCheckBytes spares the browser a huge page when a small one tells as much.
const maxSpotCheckBytes = 128 << 10

// examine notes what decides whether a page that was served needs the browser.
func (v *visit) examine(served *reading) {
	served.group = new(autorender.GroupOf(v.address, served.Document))
	isRoute := v.address.Fragment != "" && !served.group.IsInert()
	served.shell = isRoute || browse.Page{Snapshot: served.Snapshot, Document: served.Document}.LooksUnrendered()
}

// tryTrust takes a page as it was served, on the model's word, if it may.
func (v *visit) tryTrust(served *reading) bool {
	neededBrowser := v.known != nil && !v.known.Static
	if served.shell || neededBrowser || !v.model.Trusts(*served.group) || v.isSpotCheck(served) {
		return false
	}
	served.static, v.trustedAs = true, served.group
	return true
}

func (v *visit) isSpotCheck(served *reading) bool {
	return autorender.IsSpotCheck(v.item.Position) && len(served.Snapshot.Rendered.HTML) <= maxSpotCheckBytes &&
		!served.group.IsInert() && v.item.Before == ""
}

// isProbe reports whether rendering a page would help to decide about its group. A shell speaks only for itself.
func (v *visit) isProbe(served *reading) bool {
	return !served.shell && !v.model.Trusts(*served.group) && !v.model.Distrusts(*served.group)
}

// readUnproven keeps the better reading of a page that plain HTTP may not be enough for.
func (v *visit) readUnproven(ctx context.Context, served *reading) (outcome, error) {
	ctx, done := v.manager.memory.Track(ctx)
	defer done()
	chosen, refusal, err := v.choose(ctx, served)
	switch {
	case err != nil:
		return outcome{}, err
	case refusal != nil:
		return *refusal, nil
	}
	return v.keep(ctx, chosen)
}

// choose returns the reading to keep, or else the outcome of a page that the browser did not find there.
func (v *visit) choose(ctx context.Context, served *reading) (*reading, *outcome, error) {
	if !v.isProbe(served) {
		return v.readBothWays(ctx, served)
	}
	if err := v.probes.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	release := sync.OnceFunc(func() { v.probes.Release(1) })
	defer release()
	// Other pages may have decided it meanwhile.
	record, err := v.manager.record(ctx, v.id)
	if err != nil {
		return nil, nil, err
	}
	if v.model = record.Model; !v.isProbe(served) {
		release()
	}
	if v.tryTrust(served) {
		return served, nil, nil
	}
	return v.readBothWays(ctx, served)
}

func (v *visit) readBothWays(ctx context.Context, served *reading) (*reading, *outcome, error) {
	rendered, err := v.render(ctx)
	var refusal *outcome
	if err == nil {
		refusal = v.refusal(rendered.Snapshot)
	}
	switch {
	case err == nil && refusal == nil:
	case ctx.Err() == nil && served.group.IsInert():
		// Nothing on the page can add to it, so it is whole without the browser.
		served.Snapshot.Diagnostics.Add(page.DiagnosticNotRendered,
			"the browser could not load the page, so text that its styles hide may be present")
		return served, nil, nil
	case err != nil, refusal.state == StateFailed:
		return nil, refusal, err
	}
	chosen, err := v.compare(ctx, served, rendered, refusal == nil)
	return chosen, refusal, err
}

// compare tells the model whether the browser mattered, and returns the reading to keep.
func (v *visit) compare(ctx context.Context, served, rendered *reading, samePage bool) (*reading, error) {
	for _, r := range []*reading{rendered, served} {
		if err := v.classify(ctx, r); err != nil {
			return nil, err
		}
	}
	// A menu that scripts build, or take away, still leads somewhere.
	added := slices.DeleteFunc(slices.Clone(rendered.links), isAmong(served.links))
	served.links = append(served.links, added...)
	rendered.links, rendered.source, served.missed = served.links, served.source, rendered.missed

	same := samePage && served.directives() == rendered.directives() &&
		autorender.Same(served.Document.Blocks, rendered.Document.Blocks)
	chosen := rendered
	if same {
		chosen = served
	}
	switch {
	case served.shell, v.model.Distrusts(*served.group), same && !v.isConclusive(rendered, added):
		return chosen, nil
	}
	served.static = same
	return chosen, v.change(ctx, func(c *change) error { return c.learn(*served.group, same) })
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
func (v *visit) isConclusive(rendered *reading, addedLinks []string) bool {
	conclusive := rendered.missed == "" && !rendered.Snapshot.Diagnostics.Has(page.DiagnosticWaitTimeout)
	for _, link := range addedLinks {
		if v.isOnSite(link) && !v.seen.has(link) {
			conclusive = false
		}
	}
	for _, request := range rendered.Snapshot.Network.Requests {
		if key := "data " + request.URL; isData(request) && v.isOnSite(request.URL) {
			conclusive = conclusive && v.seen.has(key)
			v.seen.add(key)
		}
	}
	return conclusive
}

func isData(request page.Request) bool {
	return slices.Contains([]string{"XHR", "Fetch"}, request.Type) && request.Method == http.MethodGet
}

func (v *visit) isOnSite(link string) bool {
	address, err := page.ParseURL(link)
	return err == nil && scope.Site(address) == scope.Site(v.address)
}

// learn teaches the model, and reads again what was taken on its word if that was wrong.
func (c *change) learn(group autorender.Group, same bool) error {
	// A worker may get here after its crawl was canceled, and then nothing would read the pages.
	if c.Status != StatusRunning {
		return nil
	}
	if revoked := c.Model.Record(group, same); !revoked {
		return nil
	}
	return c.eachItem("", func(item *item) error {
		if item.State == StatePending || !c.wasTrustedWrongly(item) {
			return nil
		}
		c.Diagnostics.Add("spot_check_failed",
			"a page that looked static was not, so the pages like it that were taken without the browser were read again")
		return c.again(item)
	})
}

func (c *change) wasTrustedWrongly(item *item) bool {
	return item.TrustedAs != nil && !c.Model.Trusts(*item.TrustedAs)
}

// inheritModel starts from what the site's last crawl learnt.
func (v *visit) inheritModel(ctx context.Context) error {
	last, err := v.manager.lastCompleted(ctx, v.site)
	if err != nil {
		return err
	}
	return v.change(ctx, func(c *change) error {
		if c.Model.Since.IsZero() {
			c.Model = last.Model.Next(time.Now())
		}
		v.model = c.Model
		return nil
	})
}
