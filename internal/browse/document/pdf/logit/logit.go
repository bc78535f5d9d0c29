// Package logit answers yes-or-no questions about a page's layout by logistic regression.
package logit

import (
	_ "embed" // The weights are part of the program.
	"encoding/json"
	"sync"
)

// The kinds of Question, each with its own model.
const (
	// Table asks whether a grid is a table. Text holds its rows.
	Table = "table"
	// Cell asks whether a line in a table continues the cell above it. Text holds the line above, and this one.
	Cell = "cell"
	// Heading asks whether a paragraph is a heading. Text holds it.
	Heading = "heading"
)

// Features are measures by name, mostly between 0 and 1.
type Features map[string]float64

// Question is one decision.
type Question struct {
	Kind     string
	Features Features
	// Text is what the question is about, by which training finds the answer in the labels.
	Text [][]string
}

// Judge answers questions.
type Judge func(Question) bool

// Models are the weights of the features for each kind of question.
type Models map[string]Features

// Bias names the weight that needs no feature.
const Bias = "bias"

//go:embed weights.json
var weights []byte

// Trained returns the models that `make train-documents` made.
var Trained = sync.OnceValue(func() Models {
	var models Models
	if err := json.Unmarshal(weights, &models); err != nil {
		panic("logit: weights.json: " + err.Error())
	}
	return models
})

// Judge says yes where that is likelier than no.
func (m Models) Judge(question Question) bool { return m[question.Kind].Score(question.Features) > 0 }

// Score returns the log-odds that the weights w give to features.
func (w Features) Score(features Features) float64 {
	score := w[Bias]
	for name, value := range features {
		score += w[name] * value
	}
	return score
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
