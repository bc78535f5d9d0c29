// Package record is the part of search that both back ends share. It flattens
// the four kinds of document into one kind of record, and queries into one kind
// of request, so that a back end has only to store records and find them.
package record

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// Layout versions what is written: the records, their terms, and each back
// end's schema. Raising it makes every collection Missing, and so rebuilt.
const Layout = 2

// How many times a word counts in a record's Title and Headings, against once in its Text.
const (
	TitleWeight    = 3
	HeadingsWeight = 1
)

// Record is a document as a back end sees it.
type Record struct {
	// Priority orders equally good hits, highest first. After it come the key's
	// Digest and the record's position under that key.
	Priority int64
	Tags     []Tag
	// Title, Headings and Text are searched.
	Title, Headings, Text string
	// Context, the page's title and the heading trail, lifts a hit but never makes one.
	Context string
	// Language is that of the texts.
	Language string
	// Address is the page's URL, spelt as a request's URLPrefix is.
	Address string
	// Vector is set in a collection of vectors, whose records have no texts.
	Vector index.Vector
	// Source is the document's JSON.
	Source json.RawMessage
}

// Group is all the records under one key.
type Group struct {
	// Digest stands for the key, in 32 hex digits.
	Digest  string
	Head    Head
	Lane    index.Lane
	Records []Record
}

// Head sums up a group that has records, so that a collection can be listed without reading them.
type Head struct {
	Key        string `json:"key"`
	SnapshotID string `json:"snapshotId,omitempty"`
	Version    uint32 `json:"version"`
	// Records is how many a back end has of the group.
	Records int `json:"-"`
}

// Ref names one record of one version of a group.
type Ref struct {
	Digest   string
	Version  uint32
	Position int
}

// Target is a collection as a back end keeps it.
type Target struct {
	Slug string
	// Dimensions is zero unless its records have vectors.
	Dimensions int
}

// TargetsOf returns what a back end keeps for the collections. One of segments has its passages beside it.
func TargetsOf(collections ...index.Collection) (targets []Target) {
	for _, collection := range collections {
		targets = append(targets, Target{collection.Slug(), collection.Dimensions})
		if collection.Kind == index.Segments {
			targets = append(targets, Target{Slug: passagesOf(collection.Slug())})
		}
	}
	return targets
}

func passagesOf(slug string) string { return "passages_" + slug }

// Missing returns the collections of which a back end lacks any target.
func Missing(collections []index.Collection, has func(slug string) (bool, error)) (missing []index.Collection, _ error) {
	for _, collection := range collections {
		whole := true
		for _, target := range TargetsOf(collection) {
			present, err := has(target.Slug)
			if err != nil {
				return nil, err
			}
			whole = whole && present
		}
		if !whole {
			missing = append(missing, collection)
		}
	}
	return missing, nil
}

// Batch is the groups to write to each target.
type Batch map[Target][]Group

// KeyDigest returns the Digest of a key's group.
func KeyDigest(key string) string { return page.Digest(key) }

// BatchOf flattens changes. Of two changes to one key, the later counts.
func BatchOf(changes []index.Change) (Batch, error) {
	batch := Batch{}
	seen := map[[2]string]bool{}
	for _, change := range slices.Backward(changes) {
		place := [2]string{change.Collection.Slug(), change.Key}
		if seen[place] {
			continue
		}
		seen[place] = true
		lists, err := recordsOf(change.Collection.Kind, &change.Documents)
		if err != nil {
			return nil, err
		}
		holding := change.Documents.Holding(change.Collection.Kind)
		for i, target := range TargetsOf(change.Collection) {
			batch[target] = append(batch[target], Group{
				Digest: KeyDigest(change.Key), Lane: change.Lane, Records: lists[i],
				Head: Head{Key: change.Key, SnapshotID: holding.SnapshotID, Version: holding.Version},
			})
		}
	}
	return batch, nil
}

// EachBatch flattens and writes batches of changes until they end, fail or are cancelled.
func EachBatch(ctx context.Context, batches iter.Seq2[[]index.Change, error], write func(Batch) error) error {
	for changes, err := range batches {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		batch, err := BatchOf(changes)
		if err != nil {
			return err
		}
		if err := write(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}
