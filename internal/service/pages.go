package service

import (
	"context"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// StoredSnapshot returns a snapshot by its id, or a page's latest by the page's.
func (s *Service) StoredSnapshot(ctx context.Context, id string) (*page.Snapshot, error) {
	_, snapshot, err := s.find(ctx, id)
	return snapshot, err
}

// DeletePage removes a page from the store and the index.
func (s *Service) DeletePage(ctx context.Context, pageID string) error {
	if err := s.store.DeletePage(ctx, pageID); err != nil {
		return err
	}
	s.readingCache.forget(pageID)
	s.CatchUp(ctx)
	return nil
}

// History lists some of a page's snapshots, newest first.
type History struct {
	Total int             `json:"total"`
	Items []store.Capture `json:"items"`
}

// History returns a window on a page's snapshots.
func (s *Service) History(ctx context.Context, pageID string, limit, offset int) (History, error) {
	items, total, err := s.store.History(ctx, pageID, limit, offset)
	if err == nil && total == 0 {
		err = page.Errorf(page.CodeNotFound, "no stored page has the id %.80q", pageID)
	}
	return History{Total: total, Items: items}, err
}
