// Package entities finds the people, organisations, places, products and events
// that a page names, and gives each an id that is the same on every page.
//
// The tagger reads one passage at a time. This package adds what only the whole
// page can tell: which of its guesses to trust, where else each name occurs, and
// which names mean the same thing.
package entities

import (
	"context"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

// Model names the tagger in an analysis's provenance.
const Model = "entities-en-3"

// Diagnostic codes.
const (
	DiagnosticLanguage      = "entities_language_unsupported"
	DiagnosticMixedLanguage = "entities_passages_skipped"
	DiagnosticInvalidJSONLD = "jsonld_invalid"
)

// Input is what Extract reads of a page.
type Input struct {
	// Blocks are the page's main blocks.
	Blocks []page.Block
	Title  string
	// Language is a BCP 47 tag; empty or "und" when it is not known.
	Language string
	// JSONLD holds the text of each JSON-LD script.
	JSONLD []string
}

// Find is Extract without a context.
func Find(in Input) ([]page.Entity, page.Diagnostics) {
	entities, diagnostics, _ := Extract(context.Background(), in)
	return entities, diagnostics
}

// Extract returns the page's entities in order of first mention. The list is never
// nil. On a page that is not in English it holds what the JSON-LD states, even
// if the text never mentions it. The only error is the context's.
func Extract(ctx context.Context, in Input) ([]page.Entity, page.Diagnostics, error) {
	stated, diagnostics := readStructured(in.JSONLD)
	passages := passagesOf(ctx, in.Blocks)
	english := checkLanguage(ctx, in.Language, passages, &diagnostics)
	habits := habitsOf(ctx, passages)

	var known gazetteer
	for i := range stated {
		known.addStatement(&stated[i])
	}
	for _, p := range until.Done(ctx, passages) {
		if english && !p.foreign {
			p.tag(ctx, habits)
			known.addMentions(ctx, p)
		}
	}
	var mentions []mention
	for _, p := range until.Done(ctx, passages) {
		mentions = append(mentions, known.complete(ctx, p, habits)...)
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}

	entities := resolve(ctx, mentions, in.Title)
	if !english {
		entities = appendUnmentioned(entities, stated)
	}
	return entities, diagnostics, ctx.Err()
}
