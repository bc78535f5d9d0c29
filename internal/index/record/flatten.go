package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// The sources of records. Each holds what a hit shows, and what is needed to choose its passage.
type (
	pageSource struct {
		index.PageDoc
		Passages []linkedPassage `json:"passages,omitempty"`
	}
	linkedPassage struct {
		index.Passage
		Link string `json:"link,omitempty"`
	}

	segmentSource struct {
		index.SegmentDoc
		// InPassage is the position of the first passage that holds any of the block.
		InPassage int `json:"inPassage"`
	}

	tableSource struct {
		index.TableDoc
		Layout index.TableLayout `json:"layout"`
	}

	passageSource struct {
		index.Passage
		Context  string       `json:"context,omitempty"`
		Subjects []string     `json:"subjects,omitempty"`
		Language string       `json:"lang,omitempty"`
		English  bool         `json:"english,omitempty"`
		Parts    []partSource `json:"parts"`
	}
	partSource struct {
		Segment int  `json:"segment"`
		Start   int  `json:"start"`
		End     int  `json:"end"`
		Label   bool `json:"label,omitempty"`
		// Kind and Mentions are the filters in which the block may differ from its neighbours.
		Kind     page.Kind `json:"kind"`
		Mentions []string  `json:"mentions,omitempty"`
	}

	// vectorSource says what a vector stands for.
	vectorSource struct {
		Version uint32    `json:"version"`
		Passage int       `json:"passage"`
		Table   int       `json:"table,omitempty"`
		Span    page.Span `json:"span"`
	}
)

// recordsOf returns the records of each of a collection's targets.
func recordsOf(kind index.Kind, documents *index.Documents) ([][]Record, error) {
	f := &flattener{Documents: documents}
	var lists [][]Record
	switch kind {
	case index.Pages:
		lists = [][]Record{f.pages()}
	case index.Segments:
		lists = [][]Record{f.segments(), f.passages()}
	case index.Entities:
		lists = [][]Record{f.entities()}
	case index.Tables:
		lists = [][]Record{f.tables()}
	case index.Vectors:
		lists = [][]Record{f.vectors()}
	default:
		return nil, fmt.Errorf("index: no kind of document is called %q", kind)
	}
	return lists, f.err
}

// flattener keeps its first error.
type flattener struct {
	*index.Documents
	err error
}

func (f *flattener) encode(source any) json.RawMessage {
	encoded, err := json.Marshal(source)
	if f.err == nil && err != nil {
		f.err = fmt.Errorf("index: encode a document: %w", err)
	}
	return encoded
}

func originOf(documents *index.Documents) *index.Origin {
	if len(documents.Pages) == 0 {
		return &index.Origin{}
	}
	return &documents.Pages[0].Origin
}

// pageRecord has what all the records of a page share. Appending to its tags copies them.
func pageRecord(documents *index.Documents) Record {
	origin := originOf(documents)
	return Record{
		Priority: origin.FetchedAt, Tags: slices.Clip(originTags(origin)), Language: origin.Lang, Address: addressOf(origin.URL),
	}
}

func (f *flattener) pages() (records []Record) {
	for _, doc := range f.Pages {
		source := pageSource{PageDoc: doc}
		for _, passage := range f.Passages {
			source.Passages = append(source.Passages, linkedPassage{passage.Passage, fragmentOf(passage.Link)})
		}
		if len(f.Passages) > 0 {
			source.Link, _, _ = strings.Cut(f.Passages[0].Link, "#")
		}
		record := pageRecord(f.Documents)
		record.Title, record.Headings, record.Text, record.Source = doc.Title, doc.Headings, doc.Body, f.encode(&source)
		records = append(records, record)
	}
	return records
}

// fragmentOf spares each of a page's passages its address.
func fragmentOf(link string) string {
	address, _, _ := strings.Cut(link, "#")
	return link[len(address):]
}

func (f *flattener) segments() []Record {
	firstPassages := make([]int, len(f.Segments))
	for position, passage := range slices.Backward(f.Passages) {
		for _, part := range passage.Parts {
			firstPassages[part.Segment] = position
		}
	}
	shared, records := pageRecord(f.Documents), make([]Record, len(f.Segments))
	for i, doc := range f.Segments {
		record := shared
		record.Tags = append(record.Tags, segmentTags(&doc)...)
		for _, name := range doc.EntityNames {
			record.Tags = append(record.Tags, Tag{FieldEntity, name})
		}
		record.Text, record.Context = doc.Text, doc.Title+"\n"+doc.PathHint
		if doc.Kind == page.KindHeading {
			record.Title, record.Text = doc.Text, ""
		}
		record.Source = f.encode(&segmentSource{doc, firstPassages[i]})
		records[i] = record
	}
	return records
}

// segmentTags are the filters that only segments have.
func segmentTags(doc *index.SegmentDoc) []Tag {
	tags := []Tag{{FieldKind, string(doc.Kind)}}
	for _, idOrName := range slices.Concat(doc.Entities, doc.EntityNames) {
		tags = append(tags, mentionTag(idOrName))
	}
	return tags
}

// maxPartMentions stops each piece of a long table from repeating the mentions of the whole.
const maxPartMentions = 32

func partsOf(documents *index.Documents, passage *index.PassageDoc) (parts []partSource, tags []Tag) {
	for _, part := range passage.Parts {
		doc := documents.Segments[part.Segment]
		doc.Entities, doc.EntityNames = cut(doc.Entities, 0, maxPartMentions), cut(doc.EntityNames, 0, maxPartMentions)
		source := partSource{Segment: part.Segment, Start: part.Start, End: part.End, Label: part.Label, Kind: doc.Kind}
		for _, tag := range segmentTags(&doc) {
			if tags = append(tags, tag); tag.Field == fieldMention {
				source.Mentions = append(source.Mentions, tag.Value)
			}
		}
		parts = append(parts, source)
	}
	return parts, tags
}

// passes reports whether the block passes the filters that only segments have.
func (p *partSource) passes(filters []Tag) bool {
	return !slices.ContainsFunc(filters, func(tag Tag) bool {
		switch tag.Field {
		case FieldKind:
			return tag.Value != string(p.Kind)
		case fieldMention:
			return !slices.Contains(p.Mentions, tag.Value)
		default:
			return false
		}
	})
}

func (f *flattener) passages() []Record {
	shared, records := pageRecord(f.Documents), make([]Record, len(f.Passages))
	for i := range f.Passages {
		passage, record := &f.Passages[i], shared
		parts, tags := partsOf(f.Documents, passage)
		record.Tags, record.Text = append(record.Tags, tags...), passage.Content()
		record.Source = f.encode(&passageSource{
			Passage: passage.Passage, Context: passage.Context, Subjects: passage.Subjects,
			Language: shared.Language, English: f.English, Parts: parts,
		})
		records[i] = record
	}
	return records
}

func (f *flattener) entities() []Record {
	const mentionBits = 28 // Pages count first, and the sum stays exact in a JSON number.
	records := make([]Record, len(f.Entities))
	for i, doc := range f.Entities {
		records[i] = Record{
			Priority: int64(doc.PageCount)<<mentionBits + int64(min(doc.Mentions, 1<<mentionBits-1)),
			Tags:     []Tag{{FieldType, string(doc.Type)}, mentionTag(doc.ID), mentionTag(doc.Name)},
			Title:    doc.Name, Text: strings.Join(doc.Aliases, "\n"), Source: f.encode(&doc),
		}
		for _, alias := range doc.Aliases {
			records[i].Tags = append(records[i].Tags, mentionTag(alias))
		}
	}
	return records
}

func (f *flattener) tables() []Record {
	shared, records := pageRecord(f.Documents), make([]Record, len(f.Tables))
	for i, doc := range f.Tables {
		record := shared
		record.Title, record.Headings = doc.Caption, strings.Join(doc.Columns, "\n")
		record.Text = strings.Join(slices.Concat(doc.Columns, slices.Concat(doc.Rows...)), "\n")
		record.Context, record.Source = doc.Title+"\n"+doc.PathHint, f.encode(&tableSource{doc, doc.Layout})
		records[i] = record
	}
	return records
}

func (f *flattener) vectors() (records []Record) {
	for _, embedding := range f.Embeddings {
		documents := embedding.Documents
		if len(embedding.Vectors) != len(documents.Passages) {
			f.err = errors.New("index: the vectors do not match the passages")
			return nil
		}
		tables := map[string]int{}
		for position := range documents.Tables {
			tables[documents.Tables[position].ID] = position
		}
		shared, version := pageRecord(documents), documents.Holding(index.Pages).Version
		if documents.English {
			shared.Tags = slices.Clip(append(shared.Tags, englishTag))
		}
		for position := range documents.Passages {
			passage, record := &documents.Passages[position], shared
			_, tags := partsOf(documents, passage)
			// A table is the last block of its passage.
			table, hasTable := tables[documents.Segments[passage.Parts[len(passage.Parts)-1].Segment].ID]
			for _, collection := range embedding.Collections {
				if hasTable || collection.Kind != index.Tables {
					tags = append(tags, spaceTag(embedding.Model, collection.Slug()))
				}
			}
			record.Tags, record.Vector = append(record.Tags, tags...), embedding.Vectors[position]
			record.Source = f.encode(&vectorSource{version, position, table, passage.Span})
			records = append(records, record)
		}
	}
	return records
}

func cut[Item any](items []Item, offset, limit int) []Item {
	return items[min(offset, len(items)):min(offset+limit, len(items))]
}
