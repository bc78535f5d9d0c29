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

// DocumentRequest is an uploaded file, and how to read it.
type DocumentRequest struct {
	Name, ContentType string
	Data              []byte
	Index             bool
	ReadOptions
}

// ReadDocument stores an uploaded file, and reads it.
func (s *Service) ReadDocument(ctx context.Context, request DocumentRequest) (ReadReply, error) {
	id, err := s.StoreDocument(ctx, document.Upload(request.Name, request.ContentType, request.Data))
	if err != nil {
		return ReadReply{}, err
	}
	return s.Read(ctx, ReadRequest{SnapshotID: id, ReadOptions: request.ReadOptions})
}
