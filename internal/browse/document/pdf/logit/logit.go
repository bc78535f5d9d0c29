// Package logit answers yes-or-no questions about a page's layout by logistic regression.
package logit

import (
	_ "embed" // The weights are part of the program.
	"encoding/json"
	"sync"

	"semantic-browser/internal/analyze/logistic"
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

// Question is one decision.
type Question struct {
	Kind     string
	Features logistic.Features
	// Text is what the question is about, by which training finds the answer in the labels.
	Text [][]string
}

// Judge answers questions.
type Judge func(Question) bool

// Models are the weights of the features for each kind of question.
type Models map[string]logistic.Features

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
