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

	// Context and Source are stored, but not indexed.
	Context string          `json:"context"`
	Source  json.RawMessage `json:"source"`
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

func schemaOf(name string) api.CollectionSchema {
	fields := []api.Field{
		{Name: "key", Type: "string"},
		{Name: "tags", Type: "string[]"},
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
	return api.CollectionSchema{Name: name, Fields: fields, SymbolsToIndex: &[]string{text.Joiner, "+", "#"}}
}

func tagDigest(tag record.Tag) string { return page.Digest(string(tag.Field), tag.Value) }

// facetValue leads with a digest, or Typesense would count "C++" and "c" as one.
func facetValue(digest, value string) string { return digest[:16] + " " + value }

func valueOfFacet(stored string) string {
	_, value, _ := strings.Cut(stored, " ")
	return value
}

func documentOf(source *record.Record, digest string, position int) document {
	const keyDigits, positionBits = 9, 24
	leading, _ := strconv.ParseInt(digest[:keyDigits], 16, 64) // A digest is always hex.
	forms := map[string]bool{}
	doc := document{
		ID: digest + strconv.Itoa(position), Key: digest, Tags: []string{},
		Title: termsOf(source.Title, forms), Headings: termsOf(source.Headings, forms), Text: termsOf(source.Text, forms),
		Priority: source.Priority, Order: leading<<positionBits + int64(position),
		Context: termsOf(source.Context, map[string]bool{}), Source: source.Source,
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
func termsOf(field string, forms map[string]bool) string {
	var sequence, overlaid []string
	for token := range text.Tokens(field) {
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
