//nolint:bodyclose // Every response goes to bodyOf, which closes it.
package typesense

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/typesense/typesense-go/v3/typesense/api"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

// idsPerFilter keeps a query string under Typesense's 4,000 bytes.
const idsPerFilter = 80

// ownID guards the filter of a delete against an id that someone else put in our collection.
var ownID = regexp.MustCompile(`^[0-9a-f]+$`)

// Apply implements index.Index.
func (x *Index) Apply(ctx context.Context, changes []index.Change) error {
	batch, err := record.BatchOf(changes)
	if err != nil {
		return err
	}
	return sideBySide(batch, func(target record.Target, groups []record.Group) error {
		found, err := x.current(ctx, target.Slug)
		if err != nil {
			return err
		}
		if found.Name == "" {
			// Servers that race to here agree on the name.
			found.Name = x.nameOf(target.Slug, 0)
			if err := x.create(ctx, found.Name, target.Dimensions); err != nil {
				return err
			}
			if err := x.point(ctx, target.Slug, found.Name); err != nil {
				return err
			}
		}
		_, err = x.write(ctx, found.Name, groups)
		return err
	})
}

// sideWrites is one page's collections, with its passages.
const sideWrites = 5

func sideBySide(batch record.Batch, write func(record.Target, []record.Group) error) error {
	var writers errgroup.Group
	writers.SetLimit(sideWrites)
	for target, groups := range batch {
		writers.Go(func() error { return write(target, groups) })
	}
	return writers.Wait()
}

// write upserts the groups and then removes what else their keys held, so a page
// is never absent. It returns by how many documents the collection grew.
func (x *Index) write(ctx context.Context, name string, groups []record.Group) (growth int, err error) {
	stale, repeats := map[string]bool{}, newRepeats()
	err = x.eachUnder(ctx, name, groups, func(old *document) {
		stale[old.ID] = true
		repeats.note(old)
	})
	if err != nil {
		return 0, err
	}
	before, upserts := len(stale), &importer{index: x, collection: name}
	if slices.ContainsFunc(groups, hasVectors) {
		// Release 0.24.1 loses a vector that is updated in place.
		if err := x.remove(ctx, name, slices.Collect(maps.Keys(stale))...); err != nil {
			return 0, err
		}
		clear(stale)
	}
	err = x.guarded(ctx, name, guardIDs[groups[0].Lane], repeats, func() error {
		for _, group := range groups {
			for position := range group.Records {
				doc := documentOf(&group, position)
				delete(stale, doc.ID)
				if err := upserts.add(ctx, doc); err != nil {
					return err
				}
			}
		}
		if err := upserts.flush(ctx); err != nil {
			return err
		}
		return x.remove(ctx, name, slices.Collect(maps.Keys(stale))...)
	})
	return upserts.total - before, err
}

func hasVectors(group record.Group) bool {
	return len(group.Records) > 0 && group.Records[0].Vector != nil
}

func (x *Index) remove(ctx context.Context, name string, ids ...string) error {
	for chunk := range slices.Chunk(ids, idsPerFilter) {
		if err := check(x.api.DeleteDocuments(ctx, name, &api.DeleteDocumentsParams{FilterBy: new(anyOf("id", chunk))})); err != nil {
			return err
		}
	}
	return nil
}

// anyOf is a filter on values that we made, which need no escaping.
func anyOf(field string, values []string) string {
	return field + ":[" + strings.Join(values, ",") + "]"
}

// eachUnder visits the id and the terms of each document that the groups' keys now hold.
func (x *Index) eachUnder(ctx context.Context, name string, groups []record.Group, visit func(*document)) error {
	for chunk := range slices.Chunk(groups, idsPerFilter) {
		keys := make([]string, len(chunk))
		for i, group := range chunk {
			keys[i] = group.Digest
		}
		if err := x.export(ctx, name, anyOf("key", keys), "id,title,headings,text", visit); err != nil {
			return err
		}
	}
	return nil
}
