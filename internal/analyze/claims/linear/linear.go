// Package linear holds a linear classifier over named features, and its file format.
package linear

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Bias names the weight that every example gets. The threshold is folded into it.
const Bias = "bias"

// Model weighs features. An example is positive when its score is above zero.
type Model map[string]float32

// Score adds up the weights of the features.
func (m Model) Score(features []string) float32 {
	var sum float32
	for _, feature := range features {
		sum += m[feature]
	}
	// The conversion forbids a fused multiply-add, so every processor rounds alike.
	return m[Bias] + float32(sum*float32(Share(len(features))))
}

// Share is how much each of so many features counts. It keeps a long sentence from winning by length alone.
func Share(features int) float64 {
	const usual = 80
	return math.Sqrt(usual / float64(max(usual/2, features)))
}

// Parse reads what String wrote.
func Parse(text string) (Model, error) {
	model := make(Model, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		number, feature, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		weight, err := strconv.ParseFloat(number, 32)
		if err != nil || feature == "" {
			return nil, fmt.Errorf("linear: %q is not a weight, a tab and a feature", line)
		}
		model[feature] = float32(weight)
	}
	return model, nil
}

// String lists the weights, one a line and sorted by feature, so that two models can be compared.
func (m Model) String() string {
	var text strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(m)) {
		fmt.Fprintf(&text, "%.3f\t%s\n", m[feature], feature)
	}
	return text.String()
}
