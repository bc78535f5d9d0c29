package service

import (
	"context"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
)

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
