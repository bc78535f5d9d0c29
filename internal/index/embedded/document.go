package embedded

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"iter"
	"math"

	api "github.com/blevesearch/bleve_index_api"

	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/text"
)

// The fields of a document. None has positions or doc values.
const (
	// fieldID sorts documents as equally good hits are sorted.
	fieldID = "_id"
	// fieldText indexes the terms, and stores their sequence.
	fieldText = "text"
	// fieldForm indexes the words that differ from their stems, for prefixes
	// and typos. Only its dictionary is read, so a group's first document has them all.
	fieldForm = "form"
	// fieldTag indexes the key, the address and the tags.
	fieldTag = "tag"
	// The rest are only stored. A group's first document has its head.
	fieldContext   = "context"
	fieldEmbedding = "embedding"
	fieldHead      = "head"
	fieldSource    = "source"
)

func keyTerm(digest string) string { return tagTerm(record.Tag{Field: "key", Value: digest}) }

func tagTerm(tag record.Tag) string { return string(tag.Field) + "=" + tag.Value }

func addressTerm(address string) string { return tagTerm(record.Tag{Field: "address", Value: address}) }

// headTerm marks the documents that have a head.
var headTerm = tagTerm(record.Tag{Field: fieldHead})

// Where the parts of an id start, and its length.
const digestAt, positionAt, versionAt, idBytes = 8, 24, 28, 32

// idOf packs a falling priority, the group's digest, a position in the group and the group's version.
func idOf(priority int64, ref record.Ref) string {
	id := binary.BigEndian.AppendUint64(make([]byte, 0, idBytes), uint64(math.MaxInt64-priority))
	id, _ = hex.AppendDecode(id, []byte(ref.Digest)) // A digest is always hex.
	id = binary.BigEndian.AppendUint32(id, uint32(ref.Position))
	return string(binary.BigEndian.AppendUint32(id, ref.Version))
}

func refOf(id []byte) record.Ref {
	return record.Ref{
		Digest:   hex.EncodeToString(id[digestAt:positionAt]),
		Position: int(binary.BigEndian.Uint32(id[positionAt:])),
		Version:  binary.BigEndian.Uint32(id[versionAt:]),
	}
}

func priorityOf(id []byte) int64 { return math.MaxInt64 - int64(binary.BigEndian.Uint64(id)) }

// documentsOf analyses a group's records.
func documentsOf(group record.Group) iter.Seq[*document] {
	return func(yield func(*document) bool) {
		builder := builder{forms: api.TokenFrequencies{}, counts: map[string]int{}}
		for position := range group.Records {
			ref := record.Ref{Digest: group.Digest, Version: group.Head.Version, Position: position}
			doc := builder.build(&group.Records[position], ref)
			if position == 0 {
				head, _ := json.Marshal(group.Head) // Strings and numbers always encode.
				doc.fields = append(doc.fields,
					field{name: fieldHead, options: api.StoreField, value: head},
					// Later records go on adding to the forms.
					field{name: fieldForm, options: api.IndexField, terms: builder.forms, length: 1})
			}
			if !yield(doc) {
				return
			}
		}
	}
}

// builder carries what the records of a group share.
type builder struct {
	forms    api.TokenFrequencies
	counts   map[string]int
	language string
	// context is that of the last record, as neighbours mostly have the same.
	context         string
	contextSequence rank.Sequence
}

func (b *builder) build(source *record.Record, ref record.Ref) *document {
	clear(b.counts)
	b.language = source.Language
	var sequence rank.Sequence
	if source.Title != "" {
		sequence = b.count(source.Title, record.TitleWeight, sequence).Append("")
	}
	sequence = b.count(source.Text, 1, sequence)
	b.count(source.Headings, record.HeadingsWeight, nil)
	terms := make(api.TokenFrequencies, len(b.counts))
	for term, count := range b.counts {
		terms[term] = frequency(count)
	}

	tags := make(api.TokenFrequencies, 3+len(source.Tags))
	tags[keyTerm(ref.Digest)], tags[addressTerm(source.Address)] = once, once
	if ref.Position == 0 {
		tags[headTerm] = once
	}
	for _, tag := range source.Tags {
		tags[tagTerm(tag)] = once
	}

	id := idOf(source.Priority, ref)
	const both = api.IndexField | api.StoreField
	return &document{id: id, length: sequence.Len(), fields: []field{
		{name: fieldID, options: both, value: []byte(id), terms: api.TokenFrequencies{id: once}, length: 1},
		{name: fieldText, options: both, value: sequence, terms: terms, length: sequence.Len()},
		{name: fieldTag, options: api.IndexField, terms: tags, length: 1},
		{name: fieldContext, options: api.StoreField, value: b.contextOf(source)},
		{name: fieldEmbedding, options: api.StoreField, value: source.Vector},
		{name: fieldSource, options: api.StoreField, value: source.Source},
	}}
}

// count adds a field's terms to the counts and to sequence.
func (b *builder) count(field string, weight int, sequence rank.Sequence) rank.Sequence {
	for token := range text.TokensIn(b.language, field) {
		b.counts[token.Term] += weight
		if token.InSequence() {
			sequence = sequence.Append(token.Term)
		}
		if token.Form != token.Term {
			b.forms[token.Form] = once
		}
	}
	return sequence
}

func (b *builder) contextOf(source *record.Record) rank.Sequence {
	if source.Context != b.context {
		b.context, b.contextSequence = source.Context, nil
		for token := range text.Tokens(source.Context) {
			b.contextSequence = b.contextSequence.Append(token.Term)
		}
	}
	return b.contextSequence
}

// Scorch takes a term from its map key and only reads its count, so all terms
// with the same small count share one value.
var (
	smallFrequencies = func() (all [64]api.TokenFreq) {
		for count := range all {
			all[count].SetFrequency(count)
		}
		return all
	}()
	once = frequency(1)
)

func frequency(count int) *api.TokenFreq {
	if count < len(smallFrequencies) {
		return &smallFrequencies[count]
	}
	large := &api.TokenFreq{}
	large.SetFrequency(count)
	return large
}

// document hands scorch fields that are already analysed.
type document struct {
	id     string
	length int
	fields []field
}

func (d *document) VisitFields(visit api.FieldVisitor) {
	for i := range d.fields {
		visit(&d.fields[i])
	}
}

func (d *document) ID() string                             { return d.id }
func (*document) AddIDField()                              {}
func (*document) HasComposite() bool                       { return false }
func (*document) Indexed() bool                            { return true }
func (*document) NumPlainTextBytes() uint64                { return 0 }
func (*document) Size() int                                { return 0 }
func (*document) StoredFieldsBytes() uint64                { return 0 }
func (*document) VisitComposite(api.CompositeFieldVisitor) {}

type field struct {
	name    string
	options api.FieldIndexingOptions
	value   []byte
	terms   api.TokenFrequencies
	length  int
}

func (f *field) Name() string                                   { return f.name }
func (f *field) Options() api.FieldIndexingOptions              { return f.options }
func (f *field) Value() []byte                                  { return f.value }
func (f *field) AnalyzedTokenFrequencies() api.TokenFrequencies { return f.terms }
func (f *field) AnalyzedLength() int                            { return f.length }
func (*field) Analyze()                                         {}
func (*field) ArrayPositions() []uint64                         { return nil }
func (*field) EncodedFieldType() byte                           { return 't' }
func (*field) NumPlainTextBytes() uint64                        { return 0 }
