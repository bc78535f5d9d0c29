package service

import (
	"context"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/receipt"
)

// citeBytesPerByte is what a check allocates for a byte of the page's text: its normal forms, with an offset for each character.
const citeBytesPerByte = 32

// CitationsRequest has exactly one of SnapshotID and PageID.
type CitationsRequest struct {
	SnapshotID string   `json:"snapshotId,omitempty"`
	PageID     string   `json:"pageId,omitempty"`
	Quotes     []string `json:"quotes"`
	// Receipt asks for one with each verified quote.
	Receipt bool `json:"receipt,omitempty"`
}

// CitationsReply has a result for each quote, and names the snapshot that was checked.
type CitationsReply struct {
	SnapshotID string        `json:"snapshotId"`
	PageID     string        `json:"pageId"`
	URL        string        `json:"url,omitempty"`
	Source     page.Origin   `json:"source"`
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
	reply := CitationsReply{SnapshotID: snapshot.ID, PageID: snapshot.PageID, URL: snapshot.URL(), Source: read.origin()}
	if reply.Results, err = s.checkQuotes(ctx, read, request.Quotes); err != nil || !request.Receipt {
		return reply, err
	}
	return reply, s.addReceipts(ctx, reply, request.Quotes)
}

func (s *Service) checkQuotes(ctx context.Context, read *reading, quotes []string) ([]cite.Result, error) {
	release, err := s.compute(ctx, "cite", citeBytesPerByte*len(read.snapshot.Rendered.Text))
	if err != nil {
		return nil, err
	}
	defer release()
	defer s.keepGrown(read)
	return read.quotable.Check(ctx, quotes)
}

// keepGrown has the cache count what a check has added to a reading.
func (s *Service) keepGrown(read *reading) {
	s.readingCache.put(readingKey{snapshotID: read.snapshot.ID}, read)
}

func (s *Service) addReceipts(ctx context.Context, reply CitationsReply, quotes []string) error {
	sign, err := s.notary.Signer(ctx)
	for i := 0; i < len(quotes) && err == nil; i++ {
		if result := &reply.Results[i]; result.Verified {
			first := result.Occurrences[0]
			result.Receipt, err = sign(receipt.Receipt{
				IssuedAt: time.Now().Unix(), Quote: quotes[i], Match: result.Match, SnapshotID: reply.SnapshotID, Source: reply.Source,
				Text: first.Text, Span: first.Span, Skipped: first.Skipped, Struck: first.Struck, Page: first.Page, OCR: first.OCR,
			})
		}
	}
	return err
}

// Notary holds the keys of receipts.
func (s *Service) Notary() *receipt.Notary { return s.notary }
