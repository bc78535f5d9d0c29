package embedded

import (
	"encoding/binary"
	"encoding/hex"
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
	// fieldTag indexes the key and the tags.
	fieldTag = "tag"
	// fieldContext and fieldSource are only stored.
	fieldContext = "context"
	fieldSource  = "source"
)

func keyTerm(digest string) string { return tagTerm(record.Tag{Field: "key", Value: digest}) }

func tagTerm(tag record.Tag) string { return string(tag.Field) + "=" + tag.Value }

// idOf packs a falling priority, the group's digest and a position in the group.
func idOf(priority int64, digest string, position int) string {
	id := binary.BigEndian.AppendUint64(make([]byte, 0, 28), uint64(math.MaxInt64-priority))
	id, _ = hex.AppendDecode(id, []byte(digest)) // A digest is always hex.
	return string(binary.BigEndian.AppendUint32(id, uint32(position)))
}

func priorityOf(id []byte) int64 { return math.MaxInt64 - int64(binary.BigEndian.Uint64(id)) }

// documentsOf analyses a group's records.
func documentsOf(group record.Group) []*document {
	documents := make([]*document, len(group.Records))
	builder := builder{forms: api.TokenFrequencies{}, counts: map[string]int{}}
	for position := range group.Records {
		documents[position] = builder.build(&group.Records[position], group.Digest, position)
	}
	if len(documents) > 0 {
		forms := field{name: fieldForm, options: api.IndexField, terms: builder.forms, length: 1}
		documents[0].fields = append(documents[0].fields, forms)
	}
	return documents
}

// builder carries what the records of a group share.
type builder struct {
	forms  api.TokenFrequencies
	counts map[string]int
	// context is that of the last record, as neighbours mostly have the same.
	context         string
	contextSequence rank.Sequence
}

func (b *builder) build(source *record.Record, digest string, position int) *document {
	clear(b.counts)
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

	tags := make(api.TokenFrequencies, 1+len(source.Tags))
	tags[keyTerm(digest)] = once
	for _, tag := range source.Tags {
		tags[tagTerm(tag)] = once
	}

	id := idOf(source.Priority, digest, position)
	const both = api.IndexField | api.StoreField
	return &document{id: id, length: sequence.Len(), fields: []field{
		{name: fieldID, options: both, value: []byte(id), terms: api.TokenFrequencies{id: once}, length: 1},
		{name: fieldText, options: both, value: sequence, terms: terms, length: sequence.Len()},
		{name: fieldTag, options: api.IndexField, terms: tags, length: 1},
		{name: fieldContext, options: api.StoreField, value: b.contextOf(source)},
		{name: fieldSource, options: api.StoreField, value: source.Source},
	}}
}

// count adds a field's terms to the counts and to sequence.
func (b *builder) count(field string, weight int, sequence rank.Sequence) rank.Sequence {
	for token := range text.Tokens(field) {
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
