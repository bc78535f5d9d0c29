package service

import (
	"context"

	"semantic-browser/internal/read/cite"
)

// citeBytesPerByte is what a check allocates for a byte of the page's text: its normal forms, with an offset for each character.
const citeBytesPerByte = 32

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
	capture, err := s.store.Find(ctx, request.SnapshotID+request.PageID)
	if err != nil {
		return CitationsReply{}, err
	}
	read, err := s.readingOf(ctx, capture)
	if err != nil {
		return CitationsReply{}, err
	}
	snapshot := read.snapshot
	release, err := s.compute(ctx, "cite", citeBytesPerByte*len(snapshot.Rendered.Text))
	if err != nil {
		return CitationsReply{}, err
	}
	defer release()
	results, err := read.quotable.Check(ctx, request.Quotes)
	s.readingCache.put(readingKey{snapshotID: snapshot.ID}, read)
	return CitationsReply{SnapshotID: snapshot.ID, PageID: snapshot.PageID, URL: snapshot.URL(), Results: results}, err
}
