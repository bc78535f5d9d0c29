package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/analyze/claims"
	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/page"
	"semantic-browser/tools/fit"
	"semantic-browser/tools/web/labels"
)

// The settings were chosen on the training pages.
var (
	statementFitting  = fit.Sparse{FewestUses: 3, Decay: 6, Trust: map[string]float64{"t": 2, "word": 0.5, "vv": 0.6, "vvv": 0.4}}
	speakerFitting    = fit.Sparse{FewestUses: 2, Decay: 3, Trust: map[string]float64{"t": 2}}
	antecedentFitting = fit.Sparse{FewestUses: 3, Decay: 4, Trust: map[string]float64{"t": 2, "phrase": 2}}
	pageFitting       = fit.Sparse{FewestUses: 5, Decay: 50, Trust: map[string]float64{"t": 5, "w": 0.7, "first": 0.6, "open": 0.5, "stem": 0.7, "tt": 0.4, "ww": 0.4, "cc": 0.3, "ccc": 0.2, "vv": 0.3, "vvv": 0.2, "word": 0.1}}
)

// The thresholds, in log odds.
const (
	statementFrom  = -0.7 // The page model can still reject it.
	speakerFrom    = 0
	antecedentFrom = 0.4  // The headings are better than a wrong name.
	usefulFrom     = 0.75 // Three claims in four are then good.
)

// statementSources are sentences of talk and of reference works, which real pages have fewer of.
var statementSources = []string{"claims/claimbuster-train", "claims/szeged-wiki-train", "claims/gum-attribution-train"}

// trainStatements fits the models that read one sentence of a real page.
func (t trainer) trainStatements() error {
	var statements, speakers []item
	err := labels.Each(t.pages, labels.Train, func(p *labels.Page) error {
		for _, label := range p.Claims {
			// An opinion may have any grammar, and a row has none.
			if s := judge.Parse(p.At(label.Span)); !label.Is("O") && !p.IsRow(label) && s.Statement() != judge.Never {
				statements = append(statements, itemOf("pages", s.StatementFeatures(), label.Is("AHRU")))
			}
		}
		for _, label := range p.Speakers {
			if s := judge.Parse(p.At(label.Span)); s.Speaker() != "" {
				speakers = append(speakers, itemOf("pages", s.SpeakerFeatures(), label.Is("Y")))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for text, label := range labelled(webStatements) {
		statements = append(statements, written(itemOf("written", judge.Parse(text).StatementFeatures(), label == "STATEMENT")))
	}
	for text, label := range labelled(webSpeakers) {
		if s := judge.Parse(text); s.Speaker() != "" {
			speakers = append(speakers, written(itemOf("written", s.SpeakerFeatures(), label == "SPEAKER")))
		}
	}
	for _, source := range statementSources {
		records, err := t.data.read(source)
		if err != nil {
			return err
		}
		for _, r := range records {
			if s := judge.Parse(r.Text); r.isPositive() && s.Statement() != judge.Never {
				statements = append(statements, itemOf(source, s.StatementFeatures(), true))
			}
		}
	}
	return errors.Join(t.trainAt("statement", statementFitting, statements, statementFrom), t.trainAt("speaker", speakerFitting, speakers, speakerFrom))
}

// trainAt fits a model with the word vectors if it reads words, and prints its cross-validated scores at a threshold.
func (t trainer) trainAt(name string, f fit.Sparse, items []item, threshold float32) (err error) {
	if slices.ContainsFunc(items[0].examples[0].Features, func(name string) bool { return strings.HasPrefix(name, "w ") }) {
		if f.Vectors, err = fit.ReadVectors(t.vectors); err != nil {
			return err
		}
	}
	scores := crossValidate(f, items)
	defer tallyOf(items, func(i int) bool { return scores[i] > threshold }).print()
	return fit.Save(t.models, name, f.Fit(examplesOf(items)), threshold)
}

// eachDraft visits the statements and rows of the training pages that have a label of one kind.
func (t trainer) eachDraft(kind func(*labels.Page) []labels.Label, visit func(*labels.Page, labels.Label, *claims.Draft, []string)) error {
	ctx := context.Background()
	return labels.Each(t.pages, labels.Train, func(p *labels.Page) (err error) {
		if p.Structure.Analysis, err = labels.Analyzer.Finish(ctx, p.Structure, page.ModeStandard); err != nil {
			return err
		}
		for draft, features := range claims.Drafts(ctx, p.Structure.ClaimInput()) {
			if at := slices.IndexFunc(kind(p), func(l labels.Label) bool { return l.Span == draft.Span }); at >= 0 {
				visit(p, kind(p)[at], draft, features)
			}
		}
		return nil
	})
}

func (t trainer) trainAntecedents() error {
	var items []item
	both := func(p *labels.Page) []labels.Label { return slices.Concat(p.Antecedents, p.Claims) }
	err := t.eachDraft(both, func(p *labels.Page, label labels.Label, draft *claims.Draft, _ []string) {
		for _, candidate := range draft.Antecedents {
			// A claim's label need not name an antecedent, so only those with "the" show when there is none.
			if label.Is("YN") || label.Name.Len() > 0 || label.Is("AU") && candidate.Features[0] == "t the" {
				items = append(items, itemOf(candidate.Features[0], candidate.Features, p.IsAntecedent(label, candidate.Entity.Name)))
			}
		}
	})
	if err != nil {
		return err
	}
	return t.trainAt("antecedent", antecedentFitting, items, antecedentFrom)
}

func (t trainer) trainPages() error {
	var items []item
	seen := map[string]bool{}
	err := t.eachDraft(func(p *labels.Page) []labels.Label { return p.Claims }, func(p *labels.Page, label labels.Label, draft *claims.Draft, features []string) {
		set := "prose"
		if p.IsRow(label) {
			set = "rows"
		}
		it := itemOf(set, features, p.IsGood(label, draft.Claim))
		// A line that a site's template repeats would outweigh all else.
		if key := strconv.Itoa(p.Site) + strings.Map(func(r rune) rune { return max(r, '9') }, draft.Text); !seen[key] {
			items, seen[key] = append(items, it), true
		}
	})
	if err != nil {
		return err
	}
	return t.trainAt("useful", pageFitting, items, usefulFrom)
}

func itemOf(set string, features []string, positive bool) item {
	return item{examples: []fit.Case{{Features: features, Positive: positive, Weight: 1}}, positive: positive, set: set}
}

// written lets a model-written example count for several from real pages, as it was made to show a hard case.
func written(it item) item {
	it.examples[0].Weight = webWeight
	return it
}
