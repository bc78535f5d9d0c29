package service

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// maxNameLength is that of a file's name on common file systems.
const maxNameLength = 255

// DocumentRequest is an uploaded file, and how to read it.
type DocumentRequest struct {
	// Name makes files one page. Without it, only the same content is the same page.
	Name        string
	ContentType string
	Data        []byte
	Index       bool
	ReadOptions
}

func (r DocumentRequest) validate() error {
	switch {
	case utf8.RuneCountInString(r.Name) > maxNameLength:
		return page.Errorf(page.CodeInvalidRequest, "name is over the limit of %d characters", maxNameLength)
	case !utf8.ValidString(r.Name) || strings.ContainsFunc(r.Name, unicode.IsControl):
		return invalid("name must be UTF-8 without control characters")
	}
	return nil
}

// ReadDocument stores an uploaded file as a snapshot, perhaps indexes it, and reads it.
// A failing index is not an error: the reply says so, and the index catches up later.
func (s *Service) ReadDocument(ctx context.Context, request DocumentRequest) (ReadReply, error) {
	if err := request.validate(); err != nil {
		return ReadReply{}, err
	}
	wanted, err := selectionOf(request.ReadOptions)
	if err != nil {
		return ReadReply{}, err
	}
	loaded, err := s.uploaded(ctx, document.Upload(request.Name, request.ContentType, request.Data))
	if err != nil {
		return ReadReply{}, err
	}
	structure, err := s.analyzer.Structure(ctx, loaded.Snapshot, loaded.Document)
	if err != nil {
		return ReadReply{}, err
	}
	indexed, err := s.keepDocument(ctx, structure, request.Index)
	if err != nil {
		return ReadReply{}, err
	}
	read, err := s.selectFresh(ctx, structure, wanted)
	if err != nil {
		return ReadReply{}, err
	}
	reply, err := s.readPart(ctx, read, cursor{cursorOptions: cursorOptions(request.ReadOptions)})
	reply.Index = indexed
	return reply, err
}

// keepDocument gives the snapshot no reuse key, so that maxAgeMs never finds it.
func (s *Service) keepDocument(ctx context.Context, structure analyze.Structure, withIndex bool) (*IndexResult, error) {
	record := store.Record{Snapshot: structure.Snapshot}
	if !withIndex {
		_, err := s.save(ctx, record)
		return nil, err
	}
	target, err := s.target(ctx, &IndexOptions{})
	if err != nil {
		return nil, err
	}
	defer target.close()
	if record.Analysis, err = s.analyzer.Finish(ctx, structure, page.ModeStandard); err != nil {
		return nil, err
	}
	result, err := s.saveAndIndex(ctx, record, record.Analysis, target)
	return &result, err
}
