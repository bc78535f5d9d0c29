// Package entities finds the people, organisations, places, products and events
// that a page names, and gives each an id that is the same on every page.
//
// The tagger reads one passage at a time. This package finds where else each name
// occurs and which names mean the same thing, and has the reviser judge each by the whole page.
package entities

import (
	"context"
	"iter"
	"strings"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// Model names the tagger in an analysis's provenance.
const Model = "entities-en-4"

// Diagnostic codes.
const (
	DiagnosticLanguage      = "entities_language_unsupported"
	DiagnosticMixedLanguage = "entities_passages_skipped"
	DiagnosticInvalidJSONLD = "jsonld_invalid"
)

// The least chance that a name and its type are right. The first, chosen on training sites, keeps a page's
// long list clean. A miss costs more for a name in the title, or in a lone paragraph.
const likelyName, possibleName = 0.62, 0.4

// Input is what Extract reads of a page.
type Input struct {
	// Blocks are the page's main blocks.
	Blocks []page.Block
	Title  string
	// Language is a BCP 47 tag; empty or "und" when it is not known.
	Language string
	// Foreign holds the ids of the blocks that are not in English.
	Foreign map[string]bool
	// JSONLD holds the text of each JSON-LD script.
	JSONLD []string
}

// Extract returns the page's entities in order of first mention. The list is never
// nil. On a page that is not in English it holds what the JSON-LD states, even
// if the text never mentions it. The only error is the context's.
func Extract(ctx context.Context, in Input) ([]page.Entity, page.Diagnostics, error) {
	stated, diagnostics := readStructured(in.JSONLD)
	entities := []page.Entity{}
	for c := range Candidates(ctx, in, stated...) {
		if c.stated != nil {
			entities = append(entities, c.Entity(c.stated.kind))
		} else if kind, chance := tagger.Revise(&c.Profile); chance >= likelyName || chance >= possibleName && (c.inTitle || len(in.Blocks) == 1) {
			entities = append(entities, c.Entity(kind))
		}
	}
	if !text.CountsAsEnglish(in.Language) {
		diagnostics.Add(DiagnosticLanguage, "the entity model reads English, not %q, so only the entities that the page's JSON-LD states are given", in.Language)
		entities = appendUnmentioned(entities, stated)
	} else if len(in.Foreign) > 0 {
		diagnostics.Add(DiagnosticMixedLanguage, "passages that are not in English (%d) were searched only for names found elsewhere", len(in.Foreign))
	}
	return entities, diagnostics, ctx.Err()
}

// Candidate is a name as the reviser gets it.
type Candidate struct {
	*cluster
	Profile tagger.Profile
}

// Candidates yields what the reviser judges, and is trained on. Each lasts until the next.
func Candidates(ctx context.Context, in Input, stated ...statement) iter.Seq[*Candidate] {
	passages := passagesOf(ctx, in.Blocks)
	habits := habitsOf(ctx, passages)
	known := gazetteer{map[edge]int{}, map[int]*knownName{}}
	for i := range stated {
		known.addStatement(&stated[i])
	}
	for _, p := range until.Done(ctx, passages) {
		if text.CountsAsEnglish(in.Language) && !in.Foreign[p.block.ID] {
			p.tag(ctx, habits)
			known.addMentions(ctx, p)
		}
	}
	var mentions []mention
	for _, p := range until.Done(ctx, passages) {
		mentions = append(mentions, known.complete(ctx, p, habits)...)
	}
	titleKey := " " + keyOf(text.Clip(in.Title, maxNameBytes)) + " "
	clusters := resolve(ctx, mentions, titleKey)
	overall := meanScores(clusters...)
	return func(yield func(*Candidate) bool) {
		var c Candidate
		for _, c.cluster = range until.Done(ctx, clusters) {
			c.inTitle = strings.Contains(titleKey, " "+c.key+" ")
			if c.describe(&c.Profile, habits, overall); !yield(&c) {
				return
			}
		}
	}
}
