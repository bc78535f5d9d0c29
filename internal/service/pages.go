package service

import (
	"context"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/read/diff"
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
	return Changes{From: earlier.SnapshotID, To: later.SnapshotID, Changes: diff.Blocks(before.Blocks, after.Blocks)}, nil
}

// CitationsRequest has exactly one of SnapshotID and PageID.
type CitationsRequest struct {
	SnapshotID string   `json:"snapshotId,omitempty"`
	PageID     string   `json:"pageId,omitempty"`
	Quotes     []string `json:"quotes"`
}

// CitationsReply has a result for each quote, and names the snapshot that was checked.
type CitationsReply struct {
	SnapshotID string        `json:"snapshotId"`
	PageID     string        `json:"pageId"`
	URL        string        `json:"url,omitempty"`
	Results    []cite.Result `json:"results"`
}

// Citations checks quotes against a stored snapshot.
func (s *Service) Citations(ctx context.Context, request CitationsRequest) (CitationsReply, error) {
	if countGiven(request.SnapshotID != "", request.PageID != "") != 1 {
		return CitationsReply{}, invalid("give exactly one of snapshotId and pageId")
	}
	capture, snapshot, err := s.find(ctx, request.SnapshotID+request.PageID)
	if err != nil {
		return CitationsReply{}, err
	}
	analysis, err := s.analysisOf(ctx, capture, page.ModeQuick)
	if err != nil {
		return CitationsReply{}, err
	}
	defer s.computing("cite")()
	results, err := cite.Check(cite.Document{URL: snapshot.URL(), Text: snapshot.Rendered.Text, Blocks: analysis.Blocks}, request.Quotes)
	return CitationsReply{SnapshotID: snapshot.ID, PageID: snapshot.PageID, URL: snapshot.URL(), Results: results}, err
}
