// Package entities finds the people, organisations, places, products and events
// that a page names, and gives each an id that is the same on every page.
package entities

import (
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
)

// Model names the tagger in an analysis's provenance.
const Model = "entities-0"

// Input is what Find reads of a page.
type Input struct {
	// Blocks are the page's main blocks.
	Blocks []page.Block
	Title  string
	// Language is a BCP 47 tag, or empty when it is not known.
	Language string
	// JSONLD holds the text of each JSON-LD script.
	JSONLD []string
}

// Find returns the page's entities. The list is never nil.
func Find(in Input) ([]page.Entity, page.Diagnostics) {
	stated, diagnostics := readStructured(in.JSONLD)
	found := []page.Entity{}
	for _, s := range stated {
		entity := page.Entity{ID: page.Digest(strings.ToLower(s.name)), Name: s.name, Type: s.kind, Mentions: []page.Mention{}}
		for _, block := range in.Blocks {
			if before, _, ok := strings.Cut(block.Text, s.name); ok {
				start := block.Span.Start() + utf8.RuneCountInString(before)
				span := page.Span{start, start + utf8.RuneCountInString(s.name)}
				entity.Mentions = append(entity.Mentions, page.Mention{Block: block.ID, Span: span})
			}
		}
		found = append(found, entity)
	}
	return found, diagnostics
}
