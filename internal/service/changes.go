package service

import (
	"context"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/store"
)

// Changes says how a page's blocks differ between two snapshots.
type Changes struct {
	From string `json:"from"`
	To   string `json:"to"`
	diff.Changes
}

// Changes compares two snapshots of a page. To defaults to the latest, and from
// to the one before it. A first snapshot is compared with itself.
func (s *Service) Changes(ctx context.Context, pageID, from, to string) (Changes, error) {
	ofPage := func(id string) (store.Capture, error) {
		capture, err := s.store.Find(ctx, id)
		if err == nil && capture.PageID != pageID {
			err = page.Errorf(page.CodeNotFound, "page %.80q has no snapshot %.80q", pageID, id)
		}
		return capture, err
	}
	if to == "" {
		to = pageID
	}
	later, err := ofPage(to)
	if err != nil {
		return Changes{}, err
	}
	var earlier store.Capture
	var found bool
	if from != "" {
		earlier, err = ofPage(from)
	} else if earlier, found, err = s.store.Before(ctx, later); !found {
		earlier = later
	}
	if err != nil {
		return Changes{}, err
	}
	before, err := s.analysisOf(ctx, earlier, page.ModeQuick)
	if err != nil {
		return Changes{}, err
	}
	after, err := s.analysisOf(ctx, later, page.ModeQuick)
	if err != nil {
		return Changes{}, err
	}
	return Changes{From: earlier.SnapshotID, To: later.SnapshotID, Changes: diff.Compare(before, after)}, nil
}
