package crawl

import (
	"context"
	"errors"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// Document is a page of a crawl as Markdown.
type Document struct {
	URL        string `json:"url"`
	PageID     string `json:"pageId"`
	SnapshotID string `json:"snapshotId"`
	Title      string `json:"title"`
	Markdown   string `json:"markdown"`
	// Error says why there is no Markdown.
	Error string `json:"error,omitempty"`
}

// EachDocument visits the pages that a crawl has kept so far, in the order of
// their discovery, until the visitor fails. It holds one at a time.
func (m *Manager) EachDocument(ctx context.Context, id string, visit func(Document) error) error {
	// It has to wait for its turn: a reply that has begun cannot be refused as busy.
	ctx = limit.WithPriority(ctx, limit.Background)
	return m.EachPage(ctx, id, func(p Page) error {
		if !p.State.isKept() {
			return nil
		}
		document, err := m.documentOf(ctx, p)
		if err != nil {
			return err
		}
		return visit(document)
	})
}

func (m *Manager) documentOf(ctx context.Context, p Page) (_ Document, err error) {
	ctx, done := m.memory.Track(ctx)
	defer done()
	document := Document{URL: p.URL, PageID: p.PageID, SnapshotID: p.SnapshotID, Title: p.Title}
	switch document.Markdown, err = m.service.Markdown(ctx, p.SnapshotID); {
	case page.CodeOf(err) == page.CodeNotFound:
		document.Error = "the snapshot was deleted, or has expired; crawl again"
	case errors.Is(err, store.ErrDamaged):
		document.Error = page.Public(err).Message
	case err != nil:
		return Document{}, err
	}
	return document, nil
}
