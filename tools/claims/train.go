package main

import (
	"errors"
	"math"
	"slices"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/analyze/linear"
	"semantic-browser/tools/fit"
)

// The settings were chosen by cross-validation on the train files.
var (
	claimFitting = fit.Sparse{
		FewestUses: 3, Decay: 5,
		// A few general traits deserve more trust than the many rare pairs and triples.
		Trust: map[string]float64{"t": 3, "first": 0.6, "tt": 0.4, "ww": 0.4, "cc": 0.4, "ccc": 0.3},
	}
	hedgeFitting    = fit.Sparse{FewestUses: 3, Decay: 4}
	reportedFitting = fit.Sparse{FewestUses: 2, Decay: 16}
)

// wikipediaRecall is the share of an encyclopedia's statements that must come out as claims, each on its own.
const wikipediaRecall = 90

type trainer struct {
	data                   folder
	pages, vectors, models string
}

// train fits each model on the train files, and prints its cross-validated scores.
func (t trainer) train() error {
	if _, err := t.trainAlone("hedge", hedgeFitting, t.data.hedgeItems); err != nil {
		return err
	}
	reported, err := t.trainAlone("reported", reportedFitting, t.data.reportedItems)
	if err != nil {
		return err
	}
	return t.trainClaims(reported)
}

func (t trainer) trainAlone(name string, f fit.Sparse, read func() ([]item, error)) (linear.Model, error) {
	items, err := read()
	if err != nil {
		return nil, err
	}
	scores := crossValidate(f, items)
	at := func(threshold float32) tallies {
		return tallyOf(items, func(i int) bool { return scores[i] > threshold })
	}
	threshold := bestThreshold(func(threshold float32) float64 { return at(threshold).pooled().f1() })
	defer at(threshold).print()
	model := f.Fit(examplesOf(items))
	return model, fit.Save(t.models, name, model, threshold)
}

// trainClaims tunes the two claim models for the decision that they make together.
func (t trainer) trainClaims(reported linear.Model) error {
	debates, err := t.data.debateItems()
	if err != nil {
		return err
	}
	written, err := t.data.writtenItems()
	if err != nil {
		return err
	}
	debateFitting := claimFitting
	if debateFitting.Vectors, err = fit.ReadVectors(t.vectors); err != nil {
		return err
	}
	// To the expository model every sentence of a debate is talk, which it leaves to the other.
	all := slices.Concat(debates, written)
	for i, it := range debates {
		all[i].examples = []fit.Case{{Features: it.examples[0].Features, Positive: false, Weight: 1}}
	}
	checkworthy := debateFitting.Fit(examplesOf(debates))
	worthy := crossValidate(debateFitting, debates)
	for _, it := range written {
		worthy = append(worthy, checkworthy.Score(it.examples[0].Features))
	}
	expository := crossValidate(claimFitting, all)
	at := jointDecision(all, worthy, expository)
	expositoryFrom := float32(3)
	for expositoryFrom > -3 && at(0, expositoryFrom)["wikipedia"].recall() < wikipediaRecall {
		expositoryFrom -= 0.1
	}
	worthyFrom := bestThreshold(func(threshold float32) float64 { return at(threshold, expositoryFrom)["claimbuster"].f1() })
	// The margins come after the thresholds, so that they add claims and take none away.
	for i, it := range all {
		if reported.Score(it.sentence.ReportedFeatures()) > 0 {
			worthy[i] += judge.ReportedCheckworthyMargin
			expository[i] += judge.ReportedExpositoryMargin
		}
	}
	defer jointDecision(all, worthy, expository)(worthyFrom, expositoryFrom).print()
	return errors.Join(
		fit.Save(t.models, "checkworthy", checkworthy, worthyFrom),
		fit.Save(t.models, "expository", claimFitting.Fit(examplesOf(all)), expositoryFrom))
}

// jointDecision scores a pair of thresholds as the judge would decide, from cross-validated scores.
func jointDecision(items []item, worthy, expository []float32) func(worthyFrom, expositoryFrom float32) tallies {
	for i, it := range items {
		switch s := it.sentence; {
		case s.Statement() < 0:
			worthy[i], expository[i] = -math.MaxFloat32, -math.MaxFloat32
		case s.Quotes():
			worthy[i] = math.MaxFloat32
		}
	}
	return func(worthyFrom, expositoryFrom float32) tallies {
		return tallyOf(items, func(i int) bool { return worthy[i] > worthyFrom || expository[i] > expositoryFrom })
	}
}
