package typesense

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/typesense/typesense-go/v3/typesense/api"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

const (
	// importBytes keeps one import to a second or two of the server's time.
	importBytes = 2 << 20
	// importBatch is how many documents the server indexes at once. Its default
	// of 40 is much slower, and 1,000 would hold searches up.
	importBatch = 250
	// idsPerFilter keeps a query string under Typesense's 4,000 bytes.
	idsPerFilter = 80
)

// ownID guards the filter of a delete against an id that someone else put in our collection.
var ownID = regexp.MustCompile(`^[0-9a-f]+$`)

// Apply implements index.Index.
func (x *Index) Apply(ctx context.Context, changes []index.Change) error {
	batch, err := record.Batches(changes)
	if err != nil {
		return err
	}
	return sideBySide(batch, func(slug string, groups []record.Group) error {
		target, err := x.current(ctx, slug)
		if err != nil {
			return err
		}
		if target.Name == "" {
			if !record.AddsRecords(groups) {
				return nil
			}
			// Servers that race to here agree on the name.
			target.Name = nameOf(slug, 0)
			if err := x.create(ctx, target.Name); err != nil {
				return err
			}
			if err := x.point(ctx, slug, target.Name); err != nil {
				return err
			}
		}
		_, err = x.write(ctx, target.Name, groups)
		return err
	})
}

func sideBySide(batch map[string][]record.Group, write func(slug string, groups []record.Group) error) error {
	var writers errgroup.Group
	writers.SetLimit(len(index.Kinds))
	for slug, groups := range batch {
		writers.Go(func() error { return write(slug, groups) })
	}
	return writers.Wait()
}

// write upserts the groups and then removes what else their keys held, so a page
// is never absent. It returns by how many documents the collection grew.
func (x *Index) write(ctx context.Context, name string, groups []record.Group) (growth int, err error) {
	stale, err := x.idsUnder(ctx, name, groups)
	if err != nil {
		return 0, err
	}
	growth = -len(stale)
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, group := range groups {
		for position := range group.Records {
			doc := documentOf(&group.Records[position], group.Digest, position)
			if err := encoder.Encode(doc); err != nil {
				return 0, err
			}
			delete(stale, doc.ID)
			growth++
			if lines.Len() >= importBytes {
				if err := x.upsert(ctx, name, lines.Bytes()); err != nil {
					return 0, err
				}
				lines = bytes.Buffer{} // The transport may still hold the old bytes.
			}
		}
	}
	if err := x.upsert(ctx, name, lines.Bytes()); err != nil {
		return 0, err
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(stale)), idsPerFilter) {
		if err := check(x.api.DeleteDocuments(ctx, name, &api.DeleteDocumentsParams{FilterBy: new(anyOf("id", ids))})); err != nil {
			return 0, err
		}
	}
	return growth, nil
}

// anyOf is a filter on values that we made, and that are therefore hex digits.
func anyOf(field string, values []string) string {
	return field + ":[" + strings.Join(values, ",") + "]"
}

// idsUnder returns the ids of the documents that the groups' keys now hold.
func (x *Index) idsUnder(ctx context.Context, name string, groups []record.Group) (map[string]bool, error) {
	ids := map[string]bool{}
	for chunk := range slices.Chunk(groups, idsPerFilter) {
		keys := make([]string, len(chunk))
		for i, group := range chunk {
			keys[i] = group.Digest
		}
		body, err := bodyOf(x.api.ExportDocuments(ctx, name, &api.ExportDocumentsParams{
			FilterBy: new(anyOf("key", keys)), IncludeFields: new("id"),
		}))
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(bytes.TrimSpace(body)) {
			var doc document
			if err := json.Unmarshal(line, &doc); err != nil || !ownID.MatchString(doc.ID) {
				return nil, garbled(fmt.Errorf("export gave the line %.100q", line))
			}
			ids[doc.ID] = true
		}
	}
	return ids, nil
}

// upsert imports lines of JSON. Typesense answers 200 even if every one fails.
func (x *Index) upsert(ctx context.Context, name string, lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	params := &api.ImportDocumentsParams{Action: new(api.Upsert), BatchSize: new(importBatch)}
	body, err := bodyOf(x.api.ImportDocumentsWithBody(ctx, name, params, "text/plain", bytes.NewReader(lines)))
	if err != nil {
		return err
	}
	succeeded := 0
	for line := range bytes.Lines(bytes.TrimSpace(body)) {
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
	if sent := bytes.Count(lines, []byte("\n")); succeeded != sent {
		return garbled(fmt.Errorf("import answered for %d of %d documents", succeeded, sent))
	}
	return nil
}
