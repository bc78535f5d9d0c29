package typesense

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/typesense/typesense-go/v3/typesense/api"
)

const (
	// importBytes keeps one import to a second or two of the server's time.
	importBytes = 2 << 20
	// importBatch is how many documents the server indexes at once. Its default
	// of 40 is much slower, and 1,000 would hold searches up.
	importBatch = 250
)

// importer sends documents to a collection in batches.
type importer struct {
	index      *Index
	collection string
	// lines are the documents not yet sent, as JSON Lines.
	lines          []byte
	pending, total int
}

func (m *importer) add(ctx context.Context, doc document) error {
	line, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	m.lines = append(append(m.lines, line...), '\n')
	m.pending++
	m.total++
	if len(m.lines) < importBytes {
		return nil
	}
	return m.flush(ctx)
}

func (m *importer) flush(ctx context.Context) error {
	if m.pending == 0 {
		return nil
	}
	lines, sent := bytes.NewReader(m.lines), m.pending
	m.lines, m.pending = nil, 0
	// Upsert, because a request that is tried again may have succeeded.
	params := &api.ImportDocumentsParams{Action: new(api.Upsert), BatchSize: new(importBatch)}
	reply, err := bodyOf(m.index.api.ImportDocumentsWithBody(ctx, m.collection, params, "text/plain", lines))
	if err != nil {
		return err
	}
	return checkImport(reply, sent)
}

// checkImport reads each line of a reply, as Typesense answers 200 even if every document fails.
func checkImport(reply []byte, sent int) error {
	succeeded := 0
	for line := range bytes.Lines(bytes.TrimSpace(reply)) {
		var result struct {
			Success bool   `json:"success"`
			Code    int    `json:"code"`
			Error   string `json:"error"`
		}
		if err := json.Unmarshal(line, &result); err != nil {
			return garbled(err)
		}
		if !result.Success {
			return refused(result.Code, result.Error)
		}
		succeeded++
	}
	if succeeded != sent {
		return garbled(fmt.Errorf("import answered for %d of %d documents", succeeded, sent))
	}
	return nil
}
