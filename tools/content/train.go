package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/content/trees"
	"semantic-browser/tools/content/boost"
)

var (
	firstForest  = boost.Settings{Trees: 180, Width: feature.FirstWidth, Rate: 0.075, Rows: 30000, FeatureShare: 0.2, MinLeaf: 0.4, Ridge: 2}
	secondForest = boost.Settings{Trees: 120, Width: feature.Width, Rate: 0.06, Rows: 30000, FeatureShare: 0.2, MinLeaf: 0.4, Ridge: 2}
)

const (
	// innerFolds is how many ways the training pages are split, so that each
	// stage learns from inputs made without the page's own site, as in service.
	innerFolds = 4
	// minWeight thins out the many menu items: lighter blocks are drawn by lot, and then weigh this much.
	minWeight = 0.015
)

// lesson is a page with the rows that are trained on.
type lesson struct {
	*sample
	rows     *feature.Rows
	examples []boost.Example
	// blocks holds the block of each example.
	blocks []int
}

func train(samples []*sample) *content.Classifier {
	samples = slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return s.page == nil })
	folds := prepare(samples, innerFolds)
	classifier := &content.Classifier{Lexicon: learnLexicon(samples), First: boost.Fit(examplesOutside(folds, -1), firstForest)}
	for fold, lessons := range folds {
		forest := boost.Fit(examplesOutside(folds, fold), firstForest)
		for _, l := range lessons {
			l.addContext(forest)
		}
	}
	classifier.Second = boost.Fit(examplesOutside(folds, -1), secondForest)
	return classifier
}

// prepare makes each fold's lessons, with a lexicon from the other folds.
func prepare(samples []*sample, count int) [][]*lesson {
	folds := make([][]*lesson, count)
	random := rand.New(rand.NewPCG(1, 2))
	for fold := range folds {
		rest, held := split(samples, fold, count)
		lexicon := learnLexicon(rest)
		for _, s := range held {
			l := &lesson{sample: s, rows: s.page.Rows(lexicon)}
			for i, weight := range s.weights {
				if random.Float32()*minWeight < weight {
					example := boost.Example{Row: new(trees.Row), Label: s.labels[i], Weight: max(weight, minWeight)}
					l.rows.Fill(example.Row, i)
					l.examples, l.blocks = append(l.examples, example), append(l.blocks, i)
				}
			}
			folds[fold] = append(folds[fold], l)
		}
	}
	return folds
}

func (l *lesson) addContext(first trees.Forest) {
	around := l.page.Context(must(first.Predict(context.Background(), len(l.page.Blocks), l.rows.Fill)))
	for n, i := range l.blocks {
		around.Fill(l.examples[n].Row, i)
	}
}

func examplesOutside(folds [][]*lesson, excluded int) []boost.Example {
	var examples []boost.Example
	for fold, lessons := range folds {
		for _, l := range lessons {
			if fold != excluded {
				examples = append(examples, l.examples...)
			}
		}
	}
	return examples
}
