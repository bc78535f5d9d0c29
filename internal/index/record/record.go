// Package record is the part of search that both back ends share. It flattens
// the four kinds of document into one kind of record, and queries into one kind
// of request, so that a back end has only to store records and find them.
package record

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// Layout versions what is written: the records, their terms, and each back
// end's schema. Raising it makes every collection Missing, and so rebuilt.
const Layout = 1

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
	// Source is the document's JSON.
	Source json.RawMessage
}

// Group is all the records under one key.
type Group struct {
	// Digest stands for the key, in 32 hex digits.
	Digest  string
	Records []Record
}

// KeyDigest returns the Digest of a key's group.
func KeyDigest(key string) string { return page.Digest(key) }

// Batches flattens changes into groups, by the slug of their collection. Of two
// changes to one key, the later counts.
func Batches(changes []index.Change) (map[string][]Group, error) {
	batches := map[string][]Group{}
	seen := map[[2]string]bool{}
	for _, change := range slices.Backward(changes) {
		slug := change.Collection.Slug()
		if seen[[2]string{slug, change.Key}] {
			continue
		}
		seen[[2]string{slug, change.Key}] = true
		records, err := recordsOf(change.Collection.Kind, &change.Documents)
		if err != nil {
			return nil, err
		}
		batches[slug] = append(batches[slug], Group{Digest: KeyDigest(change.Key), Records: records})
	}
	return batches, nil
}

// EachBatch flattens and writes batches of changes until they end, fail or are cancelled.
func EachBatch(ctx context.Context, batches iter.Seq2[[]index.Change, error], write func(map[string][]Group) error) error {
	for changes, err := range batches {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		batch, err := Batches(changes)
		if err != nil {
			return err
		}
		if err := write(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func recordsOf(kind index.Kind, documents *index.Documents) ([]Record, error) {
	switch kind {
	case index.Pages:
		return flatten(documents.Pages, pageRecord)
	case index.Segments:
		return flatten(documents.Segments, segmentRecord)
	case index.Entities:
		return flatten(documents.Entities, entityRecord)
	case index.Tables:
		return flatten(documents.Tables, tableRecord)
	default:
		return nil, fmt.Errorf("index: no kind of document is called %q", kind)
	}
}

func flatten[Doc any](documents []Doc, describe func(*Doc) Record) ([]Record, error) {
	records := make([]Record, len(documents))
	for i := range documents {
		source, err := json.Marshal(&documents[i])
		if err != nil {
			return nil, fmt.Errorf("index: encode a document: %w", err)
		}
		records[i] = describe(&documents[i])
		records[i].Source = source
	}
	return records, nil
}

func pageRecord(doc *index.PageDoc) Record {
	return Record{
		Priority: doc.FetchedAt, Tags: originTags(&doc.Origin),
		Title: doc.Title, Headings: doc.Headings, Text: doc.Body,
	}
}

func segmentRecord(doc *index.SegmentDoc) Record {
	record := Record{
		Priority: doc.FetchedAt, Tags: append(originTags(&doc.Origin), Tag{FieldKind, string(doc.Kind)}),
		Text: doc.Text, Context: doc.Title + "\n" + doc.PathHint,
	}
	if doc.Kind == page.KindHeading {
		record.Title, record.Text = doc.Text, ""
	}
	for _, id := range doc.Entities {
		record.Tags = append(record.Tags, mentionTag(id))
	}
	for _, name := range doc.EntityNames {
		record.Tags = append(record.Tags, mentionTag(name), Tag{FieldEntity, name})
	}
	return record
}

func entityRecord(doc *index.EntityDoc) Record {
	const mentionBits = 28 // Pages count first, and the sum stays exact in a JSON number.
	record := Record{
		Priority: int64(doc.PageCount)<<mentionBits + int64(min(doc.Mentions, 1<<mentionBits-1)),
		Tags:     []Tag{{FieldType, string(doc.Type)}, mentionTag(doc.ID), mentionTag(doc.Name)},
		Title:    doc.Name, Text: strings.Join(doc.Aliases, "\n"),
	}
	for _, alias := range doc.Aliases {
		record.Tags = append(record.Tags, mentionTag(alias))
	}
	return record
}

func tableRecord(doc *index.TableDoc) Record {
	return Record{
		Priority: doc.FetchedAt, Tags: originTags(&doc.Origin),
		Title: doc.Caption, Headings: strings.Join(doc.Columns, "\n"),
		Text:    strings.Join(slices.Concat(doc.Columns, slices.Concat(doc.Rows...)), "\n"),
		Context: doc.Title + "\n" + doc.PathHint,
	}
}
