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
func analyse(text string) ([]page.Claim, []page.Relation) {
	doc := segment.ParseText(text)
	_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
	found, relations, _ := claims.Find(claims.Input{Blocks: doc.Blocks, Language: metadata.Read(doc, "").Language})
	return found, relations
}

// yields reports whether a page that holds only the text has a claim that matches.
func yields(matches func(page.Claim) bool) func(text string) bool {
	return func(text string) bool {
		found, _ := analyse(text)
		return slices.ContainsFunc(found, matches)
	}
}

func verdictOf(text string) judge.Verdict { return judge.Trained().Read(judge.Parse(text)) }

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
	for _, file := range []string{"claims/fever-symmetric-dev", "claims/cad-snli-dev", "claims/cad-snli-train"} {
		if err := evaluatePairs(data, file); err != nil {
			return err
		}
	}
	return nil
}

// relates posts a pair as two paragraphs. The label says nothing of whether the claim supports the evidence.
func relates(r record, kind page.RelationType) bool {
	found, relations := analyse(r.Claim + "\n\n" + r.Evidence)
	return slices.ContainsFunc(relations, func(relation page.Relation) bool {
		return relation.Type == kind && (kind == page.RelationContradicts || relation.To == found[0].ID)
	})
}

// evaluatePairs scores the relations. No model learns from the pairs, so train counts too.
func evaluatePairs(data folder, file string) error {
	records, err := data.read(file)
	if err != nil {
		return err
	}
	for _, kind := range []page.RelationType{page.RelationSupports, page.RelationContradicts} {
		var counts tally
		for _, r := range records {
			counts.add(relates(r, kind), r.Label == string(kind))
		}
		fmt.Printf("%-20s %-24s precision %.1f (%d of %d), recall %.1f\n",
			kind, path.Base(file), counts.precision(), counts.hits, counts.hits+counts.falseAlarms, counts.recall())
	}
	return nil
}
