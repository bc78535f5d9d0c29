// Package index defines the search documents, the queries, and the interface
// that the embedded index and Typesense share. An index holds nothing that the
// store cannot give it again.
package index

import (
	"context"
	"iter"
	"regexp"

	"semantic-browser/internal/page"
)

// Index is a search back end. It is safe for concurrent use, but Applies that run at
// once on one collection must be in different lanes and change different keys. A back
// end that cannot be reached fails with page.CodeIndexUnavailable. A collection that
// was never written to is empty.
type Index interface {
	// Apply makes the changes, and creates each collection that they name, even
	// if it stays empty, so that only a lost one is Missing. When it returns
	// they are durable and searchable. After a failure it is safe to repeat.
	Apply(ctx context.Context, changes []Change) error
	// Rebuild fills new copies of the collections from batches, and only then
	// puts them in place of the old. Searches work meanwhile, but
	// callers hold Apply back. Changes to other collections are ignored.
	Rebuild(ctx context.Context, collections []Collection, batches iter.Seq2[[]Change, error]) error
	// Missing returns those of the collections that must be written anew: they
	// are absent, or were damaged or of an outdated layout and have been discarded.
	Missing(ctx context.Context, collections []Collection) ([]Collection, error)
	// Holdings says what a collection holds under each key that has any documents.
	Holdings(ctx context.Context, collection Collection) (map[string]Holding, error)

	// Page returns one page, or fails with page.CodeNotFound.
	Page(ctx context.Context, collection, id string) (PageDoc, error)
	SearchPages(ctx context.Context, query Query) (Results[PageDoc], error)
	SearchSegments(ctx context.Context, query Query) (Results[SegmentDoc], error)
	SearchEntities(ctx context.Context, query Query) (Results[EntityDoc], error)
	SearchTables(ctx context.Context, query Query) (Results[TableDoc], error)

	// Ping reports whether the back end can serve.
	Ping(ctx context.Context) error
	Close() error
}

// Kind is a kind of document, and the name of its default collection.
type Kind string

// The kinds of document.
const (
	Pages    Kind = "pages"
	Segments Kind = "segments"
	Entities Kind = "entities"
	Tables   Kind = "tables"
)

// Vectors is the kind of the one collection that holds the vectors of all others.
const Vectors Kind = "vectors"

// Kinds lists the kinds of document that can be searched for.
var Kinds = []Kind{Pages, Segments, Entities, Tables}

// Collection holds documents of one kind. Two kinds may share a name.
type Collection struct {
	Kind Kind
	// Name may be any string. Empty, it is the kind's name.
	Name string
	// Dimensions is the length of the vectors in a collection of them.
	Dimensions int
}

// plainName is safe in any file system, case-blind or not, and in a URL.
var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// Slug names the collection in a back end: "pages" for the default collection
// of pages, "pages_docs" for one named "docs", and "pages__" and a digest for
// a name that is not plain. No two collections share a slug, and none holds a dot.
func (c Collection) Slug() string {
	kind := string(c.Kind)
	switch {
	case c.Name == "" || c.Name == kind:
		return kind
	case plainName.MatchString(c.Name):
		return kind + "_" + c.Name
	default:
		return kind + "__" + page.Digest(c.Name)
	}
}

// Change replaces all that a collection holds under one key.
type Change struct {
	Collection Collection
	// Key is a page id, or an entity id in a collection of entities.
	Key string
	// Documents of the collection's kind take the key's place; none removes it.
	// Those of other kinds are ignored.
	Documents Documents
	// Lane is the same for all the changes of one Apply.
	Lane Lane
}

// Lane lets small pages pass large ones: a write never waits for one in another lane.
type Lane int

// The lanes.
const (
	SmallLane Lane = iota
	LargeLane

	Lanes = iota
)
