// Package fit finds the weights of a logistic regression.
package fit

import (
	"maps"
	"math"
	"slices"

	"semantic-browser/internal/analyze/logistic"
)

// Example is one labelled case, and how much it counts.
type Example struct {
	Features logistic.Features
	Yes      bool
	Weight   float64
}

// Logistic minimises the log loss by Newton steps on one weight at a time.
func Logistic(examples []Example, ridge float64) logistic.Features {
	type entry struct {
		example int
		value   float64
	}
	columns := map[string][]entry{}
	for i, e := range examples {
		columns[logistic.Bias] = append(columns[logistic.Bias], entry{i, 1})
		for name, value := range e.Features {
			if value != 0 {
				columns[name] = append(columns[name], entry{i, value})
			}
		}
	}
	const rounds = 60
	weights, scores := logistic.Features{}, make([]float64, len(examples))
	names := slices.Sorted(maps.Keys(columns))
	for range rounds {
		for _, name := range names {
			slope, curve := ridge*weights[name], ridge
			for _, at := range columns[name] {
				e, p := &examples[at.example], 1/(1+math.Exp(-scores[at.example]))
				slope += e.Weight * (p - logistic.If(e.Yes)) * at.value
				curve += e.Weight * p * (1 - p) * at.value * at.value
			}
			step := logistic.Clamp(-slope/curve, -1, 1)
			weights[name] += step
			for _, at := range columns[name] {
				scores[at.example] += step * at.value
			}
		}
	}
	for name, weight := range weights {
		weights[name] = math.Round(weight*100) / 100
	}
	return weights
}
