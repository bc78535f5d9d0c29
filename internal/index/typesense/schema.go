package typesense

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/typesense/typesense-go/v3/typesense/api"

	"semantic-browser/internal/index/record"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// document is a record in Typesense. Its texts are terms, already stemmed and
// spaced, and all that filters touch is digests and numbers: Typesense compares
// strings by their words, and cannot escape a backtick.
type document struct {
	ID   string   `json:"id"`
	Key  string   `json:"key"`
	Tags []string `json:"tags"`
	// Address is what addressKeys makes of the page's URL.
	Address []int64 `json:"address,omitempty"`
	Vector  []int8  `json:"vector,omitempty"`

	Title    string `json:"title"`
	Headings string `json:"headings"`
	Text     string `json:"text"`
	// Forms has the words that differ from their stems, for prefixes and typos.
	Forms string `json:"forms"`

	Priority int64 `json:"priority"`
	// Order settles ties as the embedded index does: by key, then by position.
	Order int64 `json:"order"`

	Hosts    []string `json:"facet_host,omitempty"`
	Labels   []string `json:"facet_label,omitempty"`
	Langs    []string `json:"facet_lang,omitempty"`
	Kinds    []string `json:"facet_kind,omitempty"`
	Entities []string `json:"facet_entity,omitempty"`
	Types    []string `json:"facet_type,omitempty"`

	// The rest is stored, but not indexed. A group's first document has its Head.
	Head    *record.Head    `json:"head,omitempty"`
	Version uint32          `json:"version"`
	Context string          `json:"context"`
	Source  json.RawMessage `json:"source"`
}

// digestDigits is the length of a group's digest, which an id starts with.
const digestDigits = 32

func idOf(ref record.Ref) string { return ref.Digest + strconv.Itoa(ref.Position) }

func (d *document) hit(score float64) record.Hit {
	cut := min(digestDigits, len(d.ID))
	position, _ := strconv.Atoi(d.ID[cut:])
	return record.Hit{Ref: record.Ref{Digest: d.ID[:cut], Version: d.Version, Position: position}, Source: d.Source, Score: score}
}

const facetPrefix = "facet_"

func (d *document) facet(field record.Field) *[]string {
	switch field {
	case record.FieldHost:
		return &d.Hosts
	case record.FieldLabel:
		return &d.Labels
	case record.FieldLang:
		return &d.Langs
	case record.FieldKind:
		return &d.Kinds
	case record.FieldEntity:
		return &d.Entities
	case record.FieldType:
		return &d.Types
	default:
		return nil
	}
}

func schemaOf(name string, dimensions int) api.CollectionSchema {
	fields := []api.Field{
		{Name: "key", Type: "string"},
		{Name: "tags", Type: "string[]"},
		{Name: "address", Type: "int64[]", Optional: new(true)},
		{Name: "title", Type: "string"},
		{Name: "headings", Type: "string"},
		{Name: "text", Type: "string"},
		{Name: "forms", Type: "string"},
		{Name: "priority", Type: "int64"},
		{Name: "order", Type: "int64"},
	}
	for _, field := range record.Facets {
		fields = append(fields, api.Field{Name: facetPrefix + string(field), Type: "string[]", Facet: new(true), Optional: new(true)})
	}
	if dimensions > 0 {
		fields = append(fields, api.Field{Name: "vector", Type: "float[]", NumDim: &dimensions})
	}
	return api.CollectionSchema{Name: name, Fields: fields, SymbolsToIndex: &[]string{text.Joiner, "+", "#"}}
}

func tagDigest(tag record.Tag) string { return page.Digest(string(tag.Field), tag.Value) }

// facetValue leads with a digest, or Typesense would count "C++" and "c" as one.
func facetValue(digest, value string) string { return digest[:16] + " " + value }

func valueOfFacet(stored string) string {
	_, value, _ := strings.Cut(stored, " ")
	return value
}

// An order is the first digits of the key's digest, and then the position.
const keyDigits, positionBits = 9, 24

func documentOf(group *record.Group, position int) document {
	source := &group.Records[position]
	leading, _ := strconv.ParseInt(group.Digest[:keyDigits], 16, 64) // A digest is always hex.
	forms := map[string]bool{}
	terms := func(field string) string { return termsOf(source.Language, field, forms) }
	doc := document{
		ID: idOf(record.Ref{Digest: group.Digest, Position: position}), Key: group.Digest, Version: group.Head.Version,
		Tags: []string{}, Address: addressKeys(source.Address),
		Title: terms(source.Title), Headings: terms(source.Headings), Text: terms(source.Text),
		Priority: source.Priority, Order: leading<<positionBits + int64(position),
		Context: termsOf("", source.Context, map[string]bool{}), Source: source.Source,
	}
	if position == 0 {
		doc.Head = &group.Head
	}
	for _, value := range source.Vector {
		doc.Vector = append(doc.Vector, int8(value))
	}
	doc.Forms = strings.Join(slices.Sorted(maps.Keys(forms)), " ")
	seen := map[record.Tag]bool{}
	for _, tag := range source.Tags {
		if seen[tag] {
			continue
		}
		seen[tag] = true
		digest := tagDigest(tag)
		doc.Tags = append(doc.Tags, digest)
		if values := doc.facet(tag.Field); values != nil {
			*values = append(*values, facetValue(digest, tag.Value))
		}
	}
	return doc
}

// termsOf spaces a text's terms, and notes its forms. Terms that lie over the
// sequence go last, where they break no phrase.
func termsOf(language, field string, forms map[string]bool) string {
	var sequence, overlaid []string
	for token := range text.TokensIn(language, field) {
		if token.InSequence() {
			sequence = append(sequence, token.Term)
		} else {
			overlaid = append(overlaid, token.Term)
		}
		if token.Form != token.Term {
			forms[token.Form] = true
		}
	}
	return strings.Join(append(sequence, overlaid...), " ")
}
