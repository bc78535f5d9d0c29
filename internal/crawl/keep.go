package crawl

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/crawl/robots"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/service"
)

const (
	reasonContent    = "content: its title or content is different"
	reasonSameSource = "same_source: the site served what it did before"
)

// keepKnown is the outcome of a page whose source has not changed.
func (v *visit) keepKnown(served *reading) outcome {
	kept := *v.known
	if served.Snapshot.Page.Status == http.StatusOK {
		kept.ETag, kept.LastModified = validators(served.Snapshot.Page)
	}
	v.links = kept.Links
	if v.request.Render == page.RenderAuto {
		v.trustedAs = kept.Group
	}
	if v.isExcludedStart() {
		return outcome{state: StateSkipped, reason: reasonExcluded}
	}
	return outcome{state: StateUnchanged, reason: reasonSameSource, kept: &kept, textDigest: kept.TextDigest}
}

func (r *reading) directives() robots.Directives { return directivesOf(r.Snapshot) }

func directivesOf(snapshot *page.Snapshot) robots.Directives {
	meta, headers := snapshot.Rendered.Meta, snapshot.Page.Headers
	return robots.ParseDirectives(product, meta["robots"], meta[strings.ToLower(product)], headers["x-robots-tag"])
}

func (r *reading) isPartial() bool {
	diagnostics := r.Snapshot.Diagnostics
	return r.missed != "" || diagnostics.Has(page.DiagnosticWaitTimeout) || diagnostics.Has(page.DiagnosticPageIncomplete)
}

// keep stores and indexes a page, unless it asks not to be, is a duplicate, or is there already.
func (v *visit) keep(ctx context.Context, r *reading) (outcome, error) {
	if err := v.classify(ctx, r); err != nil {
		return outcome{}, err
	}
	asks := r.directives()
	v.status, v.fetchedBy = r.Snapshot.Page.Status, r.Snapshot.Page.FetchedBy
	if !asks.NoFollow {
		v.links = r.links
	}
	if r.isPartial() {
		v.recallLinks()
	}
	kept := v.describe(r)
	switch {
	case r.missed != "" && v.lacksMostText(kept): // Before noindex, which an app's error view may set.
		return outcome{}, page.Errorf(page.CodeTargetUnreachable,
			"most of its text is missing, and %.200s did not load; check the site", page.PublicURL(r.missed))
	case asks.NoIndex && !v.request.isScrape():
		return v.leave("noindex: the page asks not to be indexed"), nil
	case v.isExcludedStart():
		return outcome{state: StateSkipped, reason: reasonExcluded}, nil
	}
	if alias, err := v.alias(ctx, r, kept); err != nil {
		return outcome{}, err
	} else if alias != nil {
		return *alias, nil
	}
	result, err := v.stateOf(ctx, r, kept)
	if err != nil {
		return outcome{}, err
	}
	if result.state == StateUnchanged && !v.isRenderedSinceUpgrade(r) {
		kept.IndexedAs, kept.SnapshotID, kept.Title = v.known.IndexedAs, v.known.SnapshotID, v.known.Title
		return result, nil
	}
	kept.IndexedAs, kept.SnapshotID, kept.Title = r.Snapshot.PageID, r.Snapshot.ID, r.Analysis.Envelope.Title
	if v.request.isScrape() {
		return result, v.scrape(ctx, r)
	}
	return result, v.index(ctx, r)
}

func (v *visit) index(ctx context.Context, r *reading) error {
	analysis, err := v.manager.analyzer.Finish(ctx, r.Structure, v.request.Mode)
	if err != nil {
		return err
	}
	unrendered := v.request.Render == page.RenderNever && browse.Page{Snapshot: r.Snapshot, Document: r.Document}.LooksUnrendered()
	r.Document = nil // Its tree is large, and the commit may be a while.
	if r.Snapshot.Labels, err = v.labelsFor(ctx, r.Snapshot.PageID); err != nil {
		return err
	}
	analysis.Envelope.Labels = r.Snapshot.Labels
	crawled := service.Crawled{Visit: v.visitOf(v.item.URL), Snapshot: r.Snapshot, Analysis: analysis, Unrendered: unrendered}
	if err := v.manager.service.Keep(ctx, crawled, v.request.Index); err != nil {
		return err
	}
	v.stored = true
	v.manager.stall.end()
	return nil
}

// lacksMostText tells a shell that was never filled from a page that merely has a broken widget.
func (v *visit) lacksMostText(kept *known) bool {
	if kept.TextBytes == 0 {
		return true
	}
	return v.known != nil && kept.TextBytes < v.known.TextBytes/2
}

// isExcludedStart reports whether this is a start page that is read only for its links.
func (v *visit) isExcludedStart() bool {
	if v.item.Depth > 0 {
		return false
	}
	within, err := scope.New(v.address, v.request.Include, v.request.Exclude)
	return err == nil && within.Judge(v.address) == scope.Excluded
}

func (v *visit) describe(r *reading) *known {
	kept := &known{
		URL: v.item.URL, Settings: v.request.settings(), Reader: v.reader,
		Content: diff.Fingerprint(r.Analysis), Static: r.static, Group: r.group, Links: v.links, Routes: routesOf(r),
	}
	kept.TextDigest, kept.TextBytes = digestText(r.Document)
	if !r.isRendered() {
		kept.Source = r.source
		kept.ETag, kept.LastModified = validators(r.Snapshot.Page)
	}
	// Pages of a list may have the same words around different links.
	family := scope.Family(v.address)
	families := []string{family}
	for _, link := range r.links {
		if address, err := url.Parse(link); err == nil {
			families = append(families, scope.Family(address))
		}
	}
	slices.Sort(families)
	kept.DuplicateKey = page.Digest(append(slices.Compact(families), family, kept.TextDigest)...)
	return kept
}

// digestText returns a digest of a page's title and main text, and the size of that text.
// It leaves out the links, in which each spelling of a page may have its own session id.
func digestText(doc *segment.Document) (digest string, size int) {
	var content strings.Builder
	for _, block := range doc.Blocks {
		if block.IsMain() {
			content.WriteString(string(block.Kind) + " " + block.Text + "\n")
			size += len(block.Text)
		}
	}
	return page.Digest(doc.Meta["title"], doc.Meta["lang"], content.String()), size
}

// stateOf says how a page stands to what the index holds.
func (v *visit) stateOf(ctx context.Context, r *reading, kept *known) (outcome, error) {
	result := outcome{state: StateChanged, kept: kept, textDigest: kept.TextDigest}
	if v.known == nil || v.indexed == "" {
		result.state = StateAdded
		return result, nil
	}
	changed, err := v.hasChanged(ctx, r, kept)
	switch {
	case changed:
		result.reason = reasonContent
	case v.known.Settings != kept.Settings:
		result.reason = "settings: the crawl's mode or labels are different"
	case !v.isCurrent():
		result.reason = "replaced: another request had indexed the page since"
	default:
		result.state, result.reason = StateUnchanged, "same_content: its title and content are as before"
	}
	return result, err
}

// hasChanged reads the stored snapshot only where the digests cannot tell, as after an upgrade.
func (v *visit) hasChanged(ctx context.Context, r *reading, kept *known) (bool, error) {
	isSameSource := kept.Source != "" && kept.Source == v.known.Source
	if isSameSource || kept.Content == v.known.Content || v.isRenderedSinceUpgrade(r) {
		return false, nil
	}
	return v.manager.service.Changed(ctx, v.known.SnapshotID, r.Snapshot, r.Analysis)
}

// isRenderedSinceUpgrade reports whether a page is served as before, and an earlier release kept
// it so where this one needs the browser. The better reading is stored, but the site did not change.
func (v *visit) isRenderedSinceUpgrade(r *reading) bool {
	return r.isRendered() && v.known.Reader != v.reader && r.source != "" && r.source == v.known.Source
}

// alias returns the outcome of a page that another stands for, or nil. If that
// other is not kept in the end, finalize comes back to this one.
func (v *visit) alias(ctx context.Context, r *reading, kept *known) (*outcome, error) {
	if v.item.Distinct || v.request.isList() || v.request.isScrape() && v.request.Scrape.KeepsDuplicates {
		return nil, nil
	}
	result := func(code string, other *url.URL) *outcome {
		result := v.leave(reasonf(code, "%s stands for it", other))
		result.aliasOf, result.textDigest = other, kept.TextDigest
		return &result
	}
	if canonical := v.canonical(r.Document); canonical != nil && !v.request.isScrape() {
		return result("canonical", canonical), nil
	}
	if v.known != nil {
		return nil, nil
	}
	original, err := v.manager.store.KnownDuplicate(ctx, v.site, kept.DuplicateKey)
	if err != nil || original == "" {
		return nil, err
	}
	other, err := url.Parse(original)
	if err != nil {
		return nil, err
	}
	v.links = nil // They are the original's, perhaps with a session id that would never end.
	return result("duplicate", other), nil
}

// canonical returns the other page of the crawl that a page names as its canonical one, or nil.
func (v *visit) canonical(doc *segment.Document) *url.URL {
	named, err := v.address.Parse(doc.Meta["canonical"])
	if err != nil || page.IDOf(named.String()) == v.item.PageID {
		return nil
	}
	within, err := v.within(v.rootOrGuess())
	if err != nil {
		return nil
	}
	address, ok := within.resolve(named.String())
	if ok && page.IDOf(address.String()) != v.item.PageID && within.Judge(address) == scope.Inside {
		return address
	}
	return nil
}

// rootOrGuess returns the crawl's root, or what this start page makes it.
func (v *visit) rootOrGuess() string {
	if v.root != "" {
		return v.root
	}
	return v.request.rootOf(v.address, v.links)
}
