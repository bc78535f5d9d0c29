package main

import (
	"context"
	"fmt"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
)

// folds is the number of parts into which each set's queries fall, by their positions.
const folds = 5

// trial is the score of each query of each set, under one value of a weight.
type trial struct {
	value  float64
	scores [][]float64
}

// validateWeights varies one weight at a time from those that are fitted.
func validateWeights(ctx context.Context, in index.Index, sets []*set, models *models) error {
	for _, weight := range []struct {
		name   string
		values []float64
		set    func(*rank.Weights, float64)
	}{
		{"meaning", []float64{0.3, 0.4, 0.5, 0.6, 0.7, 0.8}, func(w *rank.Weights, v float64) { w.Meaning, w.Rerank = v, 0 }},
		{"reranking", []float64{0, 0.01, 0.02, 0.05, 0.1, 1}, func(w *rank.Weights, v float64) { w.Rerank = v }},
	} {
		fmt.Printf("\nThe weight of %s:\n\n", weight.name)
		var trials []trial
		for _, value := range weight.values {
			weights, next := rank.Fitted, trial{value: value}
			weight.set(&weights, value)
			for _, s := range sets {
				scores, err := s.scores(ctx, in, index.Query{Models: models, Weights: &weights})
				if err != nil {
					return err
				}
				next.scores = append(next.scores, scores)
			}
			printScores(fmt.Sprint(value), sets, next.scores)
			trials = append(trials, next)
		}
		chosen, scores := crossValidate(trials)
		printScores(fmt.Sprint("cross-validated, choosing ", chosen), sets, scores)
	}
	return nil
}

func printScores(label string, sets []*set, scores [][]float64) {
	fmt.Printf("- %s:", label)
	for i, s := range sets {
		fmt.Printf(" %s %s", s.name, s.figure(scores[i]))
	}
	fmt.Println()
}

// crossValidate scores each fold by the value that does best on the others, over all sets alike.
func crossValidate(trials []trial) (chosen []float64, scores [][]float64) {
	for _, set := range trials[0].scores {
		scores = append(scores, make([]float64, len(set)))
	}
	for fold := range folds {
		means := make([]float64, len(trials))
		for i, trial := range trials {
			means[i] = trial.meanOutside(fold)
		}
		best := trials[slices.Index(means, slices.Max(means))]
		chosen = append(chosen, best.value)
		for set := range scores {
			for query := fold; query < len(scores[set]); query += folds {
				scores[set][query] = best.scores[set][query]
			}
		}
	}
	return chosen, scores
}

func (t trial) meanOutside(fold int) (mean float64) {
	for _, scores := range t.scores {
		var sum, count float64
		for query, score := range scores {
			if query%folds != fold {
				sum, count = sum+score, count+1
			}
		}
		mean += sum / count / float64(len(t.scores))
	}
	return mean
}
