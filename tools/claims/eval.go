package main

import (
	"context"
	"fmt"
	"path"
	"slices"

	"semantic-browser/internal/analyze/claims"
	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// analyse reads text as the service reads a posted page.
func analyse(text string) []page.Claim {
	doc := segment.ParseText(text)
	_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
	language := metadata.Read(doc, "").Language
	foreign := metadata.ForeignBlocks(context.Background(), language, doc.Blocks)
	found, _ := claims.Extract(context.Background(), claims.Input{Blocks: doc.Blocks, Language: language, Foreign: foreign})
	return found.Claims
}

// yields reports whether a page that holds only the text has a claim that matches.
func yields(matches func(page.Claim) bool) func(text string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(analyse(text), matches)
	}
}

func verdictOf(text string) judge.Verdict { return judge.Read(judge.Parse(text)) }

var measures = []struct {
	name, file string
	decide     func(text string) bool
}{
	{"claims", "claims/claimbuster", yields(func(page.Claim) bool { return true })},
	{"claims", "retrieval/wice", yields(func(page.Claim) bool { return true })},
	{"hedged claims", "claims/szeged-wiki", yields(func(c page.Claim) bool { return c.Hedge != page.HedgeLow })},
	{"hedged sentences", "claims/szeged-wiki", func(text string) bool { return verdictOf(text).Hedge != page.HedgeLow }},
	{"REPORTED claims", "claims/gum-attribution", yields(func(c page.Claim) bool { return c.Stance == page.StanceReported })},
	{"REPORTED sentences", "claims/gum-attribution", func(text string) bool { return verdictOf(text).Stance == page.StanceReported }},
}

// evaluate prints the scores on the dev files.
func evaluate(data folder) error {
	for _, measure := range measures {
		records, err := data.read(measure.file + "-dev")
		if err != nil {
			return err
		}
		var counts tally
		for _, r := range records {
			counts.add(measure.decide(r.Text+r.Query), r.isPositive() || r.Query != "")
		}
		fmt.Printf("%-20s %-24s %s\n", measure.name, path.Base(measure.file), counts)
	}
	return nil
}
