// Package logistic is logistic regression over a few named measures. tools/fit finds the weights.
package logistic

import (
	"maps"
	"math"
	"slices"
)

// Features are measures by name, or their weights.
type Features map[string]float64

// Bias names the weight that needs no feature.
const Bias = "bias"

// Score returns the log-odds that the weights w give to features.
func (w Features) Score(features Features) float64 {
	score := w[Bias]
	for _, name := range slices.Sorted(maps.Keys(features)) { // in one order, so that rounding never differs
		score += w[name] * features[name]
	}
	return score
}

// Probability is Score between 0 and 1.
func (w Features) Probability(features Features) float64 {
	return 1 / (1 + math.Exp(-w.Score(features)))
}

// If returns a feature that is true or false.
func If(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Clamp returns value, held between low and high.
func Clamp(value, low, high float64) float64 { return max(low, min(high, value)) }
