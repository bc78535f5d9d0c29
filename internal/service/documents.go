package service

import (
	"context"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/store"
)

// StoreDocument stores a file of any readable type as a snapshot, and returns its id.
func (s *Service) StoreDocument(ctx context.Context, source document.Source) (string, error) {
	converted, err := document.ToHTML(ctx, source)
	if err != nil {
		return "", err
	}
	loaded, err := s.posted(ctx, "", converted.ContentType, converted.HTML)
	if err != nil {
		return "", err
	}
	snapshot := loaded.Snapshot
	snapshot.Diagnostics.Merge(converted.Diagnostics)
	_, err = s.save(ctx, store.Record{Snapshot: snapshot})
	return snapshot.ID, err
}
