package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/summary"
	"semantic-browser/tools/fit"
	"semantic-browser/tools/web/labels"
)

// The settings were chosen by cross-validation on the training pages.
var (
	gistFitting   = fit.Sparse{FewestUses: 5, Decay: 6, Trust: map[string]float64{"t": 3, "ww": 0.6}}
	noticeFitting = fit.Sparse{FewestUses: 3, Decay: 5, Trust: map[string]float64{"ww": 0.6}}
)

// noticeFrom leans towards keeping a sentence out, as another can take its place.
const noticeFrom = -0.7

// writtenNotices are model-written, as the labelled pages have few disclaimers.
//
//go:embed notices.txt
var writtenNotices string

// ranking is the choices of one page.
type ranking struct {
	fold  int
	cases []fit.Case
}

func train(pages, vectors, models string) (err error) {
	if noticeFitting.Vectors, err = fit.ReadVectors(vectors); err != nil {
		return err
	}
	gistFitting.Vectors = noticeFitting.Vectors
	var rankings []ranking
	var gists, notices []fit.Case
	var folds []int
	err = labels.Each(pages, labels.Train, func(p *labels.Page) error {
		r := ranking{fold: p.Site % fit.Folds}
		for _, choice := range summary.Choices(context.Background(), p.Structure.SummaryInput()) {
			label, isLabelled := p.Find(p.Summaries, choice.Text)
			if r.cases = append(r.cases, fit.Case{Features: choice.Features, Positive: label.Is("BY"), Weight: 1}); isLabelled {
				gists, folds = append(gists, r.cases[len(r.cases)-1]), append(folds, r.fold)
			}
		}
		if slices.ContainsFunc(p.Summaries, func(l labels.Label) bool { return l.Is("B") }) && len(r.cases) > 0 {
			rankings = append(rankings, r)
		}
		for _, label := range p.Summaries {
			// "This guide covers …" speaks of the page too, and is no notice.
			if label.Is("BY") {
				notices = append(notices, fit.Case{Features: summary.Wording(p.At(label.Span)), Weight: 3})
			}
		}
		for _, label := range p.Claims {
			if !label.Is("F") {
				notices = append(notices, fit.Case{Features: summary.Wording(p.At(label.Span)), Positive: label.Is("S"), Weight: 1})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for line := range strings.Lines(writtenNotices) {
		notices = append(notices, fit.Case{Features: summary.Wording(line), Positive: true, Weight: 10})
	}
	without, right := gistFitting.CrossValidate(gists, func(i int) int { return folds[i] }), 0
	for _, r := range rankings {
		model := without[r.fold]
		if slices.MaxFunc(r.cases, func(a, b fit.Case) int { return cmp.Compare(model.Score(a.Features), model.Score(b.Features)) }).Positive {
			right++
		}
	}
	fmt.Printf("tl;dr, cross-validated: right on %d of %d pages\n", right, len(rankings))
	return errors.Join(fit.Save(models, "gist", gistFitting.Fit(gists), 0), fit.Save(models, "notice", noticeFitting.Fit(notices), noticeFrom))
}
