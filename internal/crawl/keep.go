package crawl

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/crawl/robots"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

const reasonContent = "content: its title or main text is different"

// keepKnown is the outcome of a page whose source has not changed.
func (v *visit) keepKnown(served *reading) outcome {
	kept := *v.known
	if served.snapshot.Page.Status == http.StatusOK {
		kept.ETag, kept.LastModified = validators(served.snapshot.Page)
	}
	v.links, v.trusted = kept.Links, v.request.Render == page.RenderAuto && kept.Traits != nil
	if v.isExcludedStart() {
		return outcome{state: StateSkipped, reason: reasonExcluded}
	}
	return outcome{state: StateUnchanged, reason: "same_source: the site served what it did before", kept: &kept, fingerprint: kept.Fingerprint}
}

func (r *reading) directives() robots.Directives {
	return robots.ParseDirectives(product, r.doc.Meta["robots"], r.doc.Meta[strings.ToLower(product)], r.snapshot.Page.Headers["x-robots-tag"])
}

// keep stores and indexes a page, unless it asks not to be, is another's double, or is there already.
func (v *visit) keep(ctx context.Context, r *reading) (outcome, error) {
	snapshot := r.snapshot
	asks := r.directives()
	v.status, v.fetchedBy = snapshot.Page.Status, snapshot.Page.FetchedBy
	if !asks.NoFollow {
		v.links = r.links
	}
	if r.missed != "" || snapshot.Diagnostics.Has(page.DiagnosticWaitTimeout) || snapshot.Diagnostics.Has(page.DiagnosticPageIncomplete) {
		v.recallLinks()
	}
	kept := v.describe(r)
	switch {
	case r.missed != "" && v.lacksMostText(kept): // Before noindex, which an app's error view may set.
		return outcome{}, page.Errorf(page.CodeTargetUnreachable, "most of its text is missing, and %.200s did not load; check the site", page.PublicURL(r.missed))
	case asks.NoIndex:
		return v.leave("noindex: the page asks not to be indexed"), nil
	case v.isExcludedStart():
		return outcome{state: StateSkipped, reason: reasonExcluded}, nil
	}
	if alias, err := v.alias(ctx, r, kept); err != nil {
		return outcome{}, err
	} else if alias != nil {
		return *alias, nil
	}
	result := v.weigh(kept)
	if result.state == StateUnchanged {
		kept.IndexedAs, kept.SnapshotID, kept.Title = v.known.IndexedAs, v.known.SnapshotID, v.known.Title
		return result, nil
	}
	var analysis *page.Analysis
	err := v.manager.compute(ctx, func() (err error) {
		analysis, err = v.manager.service.Analyze(snapshot, r.doc, v.request.Mode)
		return err
	})
	if err != nil {
		return outcome{}, err
	}
	r.doc = nil // Its tree is large, and the commit may be a while.
	kept.IndexedAs, kept.SnapshotID, kept.Title = snapshot.PageID, snapshot.ID, analysis.Envelope.Title
	if err := v.manager.service.Keep(ctx, snapshot, analysis); err != nil {
		return outcome{}, err
	}
	v.manager.stall.end()
	return result, nil
}

// lacksMostText tells a shell that was never filled from a page that merely has a broken widget.
func (v *visit) lacksMostText(kept *known) bool {
	return kept.TextBytes == 0 || v.known != nil && kept.TextBytes < v.known.TextBytes/2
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
		URL: v.item.URL, Settings: v.request.settings(),
		Source: r.source, Fingerprint: fingerprint(r.doc), Static: r.static, Traits: r.traits, Links: v.links,
	}
	for _, block := range mainBlocks(r.doc) {
		kept.TextBytes += len(block.Text)
	}
	if r.source != "" {
		kept.ETag, kept.LastModified = validators(r.snapshot.Page)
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
	kept.Twin = page.Digest(append(slices.Compact(families), family, kept.Fingerprint)...)
	return kept
}

// fingerprint is a digest of what the index holds of a page, so a new date in its footer is no change.
func fingerprint(doc *segment.Document) string {
	var content strings.Builder
	for _, block := range doc.Blocks {
		if block.IsMain() {
			content.WriteString(string(block.Kind) + " " + block.Text + "\n")
		}
	}
	return page.Digest(doc.Meta["title"], doc.Meta["lang"], content.String())
}

// weigh says how a page stands to what the index holds.
func (v *visit) weigh(kept *known) outcome {
	result := outcome{state: StateChanged, kept: kept, fingerprint: kept.Fingerprint}
	switch {
	case v.known == nil || v.indexed == "":
		result.state = StateAdded
	case v.known.Fingerprint != kept.Fingerprint:
		result.reason = reasonContent
	case v.known.Settings != kept.Settings:
		result.reason = "settings: the crawl's mode or labels are different"
	case !v.isCurrent():
		result.reason = "replaced: another request had indexed the page since"
	default:
		result.state, result.reason = StateUnchanged, "same_content: its title and main text are as before"
	}
	return result
}

// alias returns the outcome of a page that another stands for, or nil. If that
// other is not kept in the end, settle comes back to this one.
func (v *visit) alias(ctx context.Context, r *reading, kept *known) (*outcome, error) {
	if v.item.Distinct {
		return nil, nil
	}
	result := func(code string, other *url.URL) *outcome {
		result := v.leave(reasonf(code, "%s stands for it", other))
		result.aliasOf, result.fingerprint = other, kept.Fingerprint
		return &result
	}
	if canonical := v.canonical(r.doc); canonical != nil {
		return result("canonical", canonical), nil
	}
	if v.known != nil {
		return nil, nil
	}
	twin, err := v.manager.store.KnownTwin(ctx, v.site, kept.Twin)
	if err != nil || twin == "" {
		return nil, err
	}
	other, err := url.Parse(twin)
	if err != nil {
		return nil, err
	}
	v.links = nil // They are the twin's, perhaps with a session id that would never end.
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
	if address, ok := within.resolve(named.String()); ok && page.IDOf(address.String()) != v.item.PageID && within.Judge(address) == scope.Inside {
		return address
	}
	return nil
}

// rootOrGuess returns the crawl's root, or what this start page makes it.
func (v *visit) rootOrGuess() string {
	if v.root != "" {
		return v.root
	}
	asked, _ := url.Parse(page.NormalizeURL(v.request.URL)) // Start has checked it.
	return scope.Root(asked, v.address, v.links).String()
}
