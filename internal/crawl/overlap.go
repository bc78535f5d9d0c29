package crawl

import (
	"context"
	"slices"

	"semantic-browser/internal/page"
)

// Crawls from different starts may reach the same page, of which the index holds one
// reading. It bears the labels of all of them, and each replaces only its own.

// overlap is what the crawls of other sites know of a page in the same collections.
type overlap []*known

func (m *Manager) overlapOf(ctx context.Context, request *Request, pageID string) (overlap, error) {
	if !request.Index.IsEnabled() {
		return nil, nil
	}
	rows, err := m.store.KnownElsewhere(ctx, request.site(), pageID)
	if err != nil {
		return nil, err
	}
	var others overlap
	for _, row := range rows {
		other, err := decode[known](row)
		if err != nil {
			return nil, err
		}
		if other.Index == request.Index.Name() {
			others = append(others, other)
		}
	}
	return others, nil
}

func (o overlap) labels() (labels []string) {
	for _, other := range o {
		labels = append(labels, other.Labels...)
	}
	return labels
}

// unionOf returns each label of some lists once, in order.
func unionOf(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func without(labels, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(unwanted, label) })
}

// ownLabels returns those that a crawl gave a page. Earlier releases noted them only in the snapshot.
func (m *Manager) ownLabels(ctx context.Context, kept *known) ([]string, error) {
	if kept.Mode != "" {
		return kept.Labels, nil
	}
	snapshot, err := m.service.StoredSnapshot(ctx, kept.SnapshotID)
	if page.CodeOf(err) == page.CodeNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return snapshot.Labels, nil
}

// labelsFor returns the labels that a page is to be indexed with.
func (v *visit) labelsFor(ctx context.Context, pageID string) ([]string, error) {
	held, err := v.manager.service.IndexedLabels(ctx, pageID, v.request.Index)
	if err != nil {
		return nil, err
	}
	if v.known != nil && len(held) > 0 {
		own, err := v.manager.ownLabels(ctx, v.known)
		if err != nil {
			return nil, err
		}
		held = without(held, own)
	}
	others, err := v.manager.overlapOf(ctx, &v.request, v.item.PageID)
	return unionOf(held, others.labels(), v.request.Labels), err
}

// shareLabels follows the record of a page that was indexed. If two crawls indexed
// it at once, the second to get here finds the other, and mends what the first lost.
func (v *visit) shareLabels(ctx context.Context, kept *known) error {
	others, err := v.manager.overlapOf(ctx, &v.request, v.item.PageID)
	if err != nil || len(others) == 0 {
		return err
	}
	ctx, done := v.manager.memory.Track(ctx)
	defer done()
	return v.manager.service.Relabel(ctx, kept.IndexedAs, v.request.Index, func(held []string) []string {
		return unionOf(held, others.labels(), v.request.Labels)
	})
}

// adoptIndexed takes another crawl's reading for this one's own, if it serves as well.
// Otherwise the two would replace each other's for ever.
func (v *visit) adoptIndexed(ctx context.Context) error {
	others, err := v.manager.overlapOf(ctx, &v.request, v.item.PageID)
	isAsGood := func(other *known) bool {
		return other.SnapshotID == v.indexed && other.Content == v.known.Content && other.Reader == v.known.Reader && other.Mode == v.request.Mode
	}
	if err != nil || !slices.ContainsFunc(others, isAsGood) {
		return err
	}
	held, err := v.manager.service.IndexedLabels(ctx, v.known.IndexedAs, v.request.Index)
	if err == nil && len(without(v.request.Labels, held)) == 0 {
		v.known.SnapshotID = v.indexed
	}
	return err
}

// leaveToOthers takes only this crawl's labels off a page that it no longer
// reaches, if another crawl does. It reports whether one does.
func (m *Manager) leaveToOthers(ctx context.Context, request *Request, pageID string, kept *known) (bool, error) {
	others, err := m.overlapOf(ctx, request, pageID)
	if err != nil || len(others) == 0 {
		return false, err
	}
	own, err := m.ownLabels(ctx, kept)
	if err != nil {
		return false, err
	}
	return true, m.service.Relabel(ctx, kept.IndexedAs, request.Index, func(held []string) []string {
		return unionOf(without(held, own), others.labels())
	})
}
