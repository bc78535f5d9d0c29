package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/tools/fit"
)

// item is one labelled sentence.
type item struct {
	sentence *judge.Sentence
	// examples are what a model scores: the sentence, or each of its possible cues.
	examples []fit.Case
	positive bool
	// set names where the sentence is from.
	set string
}

// foldOf keeps runs of sentences together, as neighbours share their subject.
func foldOf(i int) int {
	const run = 25
	return i / run % fit.Folds
}

func examplesOf(items []item) (examples []fit.Case) {
	for _, it := range items {
		examples = append(examples, it.examples...)
	}
	return examples
}

// crossValidate gives each item the highest score of its examples, by a model that never saw it.
func crossValidate(f fit.Sparse, items []item) []float32 {
	var folds []int
	for i, it := range items {
		folds = append(folds, slices.Repeat([]int{foldOf(i)}, len(it.examples))...)
	}
	models := f.CrossValidate(examplesOf(items), func(i int) int { return folds[i] })
	scores := make([]float32, len(items))
	for i, it := range items {
		scores[i] = -math.MaxFloat32
		for _, e := range it.examples {
			scores[i] = max(scores[i], models[foldOf(i)].Score(e.Features))
		}
	}
	return scores
}

// tallies holds the results of each set.
type tallies map[string]tally

func tallyOf(items []item, decide func(i int) bool) tallies {
	sets := tallies{}
	for i, it := range items {
		counts := sets[it.set]
		counts.add(decide(i), it.positive)
		sets[it.set] = counts
	}
	return sets
}

func (t tallies) pooled() (all tally) {
	for _, set := range t {
		all = tally{all.hits + set.hits, all.falseAlarms + set.falseAlarms, all.misses + set.misses, all.rejections + set.rejections}
	}
	return all
}

func (t tallies) print() {
	for _, set := range slices.Sorted(maps.Keys(t)) {
		fmt.Printf("  %-16s %s\n", set, t[set])
	}
}

// bestThreshold returns the threshold of the highest merit. Each is rated
// with its neighbours, so that a lucky spike does not win.
func bestThreshold(merit func(threshold float32) float64) float32 {
	const steps, step, reach = 30, 0.1, 2
	merits := make([]float64, 2*steps+1)
	for i := range merits {
		merits[i] = merit(float32(i-steps) * step)
	}
	best, highest := 0, math.Inf(-1)
	for i := reach; i < len(merits)-reach; i++ {
		var sum float64
		for _, value := range merits[i-reach : i+reach+1] {
			sum += value
		}
		if sum > highest {
			best, highest = i, sum
		}
	}
	return float32(best-steps) * step
}
