//nolint:bodyclose // Every response goes to bodyOf, which closes it.
package typesense

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/typesense/typesense-go/v3/typesense/api"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/page"
)

// A prefixed slug is an alias of a collection named "<alias>.v<layout>.<generation>".
// Collections named otherwise are not ours, and are never written or dropped.
var versionedName = regexp.MustCompile(`^([a-z0-9_.-]+)\.v([0-9]+)\.[0-9]+$`)

func (x *Index) nameOf(slug string, generation int64) string {
	return fmt.Sprintf("%s.v%d.%d", x.prefix+slug, record.Layout, generation)
}

// collection is what the server says of one. Its zero value is one that does not exist.
type collection struct {
	Name      string `json:"name"`
	Documents int    `json:"num_documents"`
}

func (c collection) belongsTo(alias string) bool {
	parts := versionedName.FindStringSubmatch(c.Name)
	return parts != nil && parts[1] == alias
}

func (c collection) isCurrent() bool {
	parts := versionedName.FindStringSubmatch(c.Name)
	return parts != nil && parts[2] == strconv.Itoa(record.Layout)
}

// locate returns the collection that a slug leads to.
func (x *Index) locate(ctx context.Context, slug string) (collection, error) {
	found, err := decode[collection](x.api.GetCollection(ctx, x.prefix+slug))
	if err != nil {
		return collection{}, unless(http.StatusNotFound, err)
	}
	if !found.belongsTo(x.prefix + slug) {
		return collection{}, page.Errorf(page.CodeIndexUnavailable,
			"Typesense has a collection or alias %q that another program made; remove it, or name another collection", x.prefix+slug)
	}
	return found, nil
}

// current is locate, but discards a collection of another layout.
func (x *Index) current(ctx context.Context, slug string) (collection, error) {
	found, err := x.locate(ctx, slug)
	if err != nil || found.Name == "" || found.isCurrent() {
		return found, err
	}
	return collection{}, x.drop(ctx, found.Name)
}

// create succeeds if the collection exists: its name holds the layout, and so the schema.
func (x *Index) create(ctx context.Context, name string, dimensions int) error {
	return unless(http.StatusConflict, check(x.api.CreateCollection(ctx, schemaOf(name, dimensions))))
}

func (x *Index) point(ctx context.Context, slug, name string) error {
	return check(x.api.UpsertAlias(ctx, x.prefix+slug, api.UpsertAliasJSONRequestBody{CollectionName: name}))
}

func (x *Index) drop(ctx context.Context, name string) error {
	return unless(http.StatusNotFound, check(x.api.DeleteCollection(ctx, name)))
}

// Missing implements index.Index.
func (x *Index) Missing(ctx context.Context, collections []index.Collection) ([]index.Collection, error) {
	return record.Missing(collections, func(slug string) (bool, error) {
		found, err := x.current(ctx, slug)
		return found.Name != "", err
	})
}

// Rebuild implements index.Index.
func (x *Index) Rebuild(ctx context.Context, collections []index.Collection, batches iter.Seq2[[]index.Change, error]) (err error) {
	drafts := map[string]*collection{}
	defer func() {
		for _, draft := range drafts {
			// If the server is gone, the next rebuild sweeps the draft away.
			err = errors.Join(err, x.drop(context.WithoutCancel(ctx), draft.Name))
		}
	}()
	generation := time.Now().UnixMicro()
	for _, target := range record.TargetsOf(collections...) {
		slug := target.Slug
		if _, err := x.locate(ctx, slug); err != nil {
			return err
		}
		drafts[slug] = &collection{Name: x.nameOf(slug, generation)}
		if err := x.create(ctx, drafts[slug].Name, target.Dimensions); err != nil {
			return err
		}
	}
	err = record.EachBatch(ctx, batches, func(batch record.Batch) error {
		return sideBySide(batch, func(target record.Target, groups []record.Group) error {
			draft := drafts[target.Slug]
			if draft == nil {
				return nil
			}
			growth, err := x.write(ctx, draft.Name, groups)
			draft.Documents += growth
			return err
		})
	})
	if err != nil {
		return err
	}
	return x.publish(ctx, drafts)
}

// publish checks that the drafts are whole, and only then puts each in the place
// of its slug's older collections. It takes those that it publishes out of drafts.
func (x *Index) publish(ctx context.Context, drafts map[string]*collection) error {
	existing, err := decode[[]collection](x.api.GetCollections(ctx))
	if err != nil {
		return err
	}
	sizes := map[string]int{}
	for _, found := range existing {
		sizes[found.Name] = found.Documents
	}
	for slug, draft := range drafts {
		if size, exists := sizes[draft.Name]; !exists || size != draft.Documents {
			return page.Errorf(page.CodeIndexUnavailable,
				"the new copy of %s holds %d of %d documents, so the old one stays; run reindex again", slug, size, draft.Documents)
		}
	}
	for slug, draft := range drafts {
		delete(drafts, slug) // Even a failed request may have moved the alias.
		if err := x.point(ctx, slug, draft.Name); err != nil {
			return err
		}
		for _, old := range existing {
			if old.belongsTo(x.prefix+slug) && old.Name != draft.Name {
				if err := x.drop(ctx, old.Name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
