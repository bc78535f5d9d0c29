// Package linear holds a linear classifier over named features, and its file format.
package linear

import (
	"cmp"
	"embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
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

// Steps names the bounds, in rising order, that a value exceeds. A linear model can then give a measure any shape.
func Steps(features []string, name string, value float64, bounds ...float64) []string {
	for i := 0; i < len(bounds) && value > bounds[i]; i++ {
		features = append(features, name+" "+strconv.Itoa(i))
	}
	return features
}

// Embedded returns the model in models/NAME.tsv, which is parsed on first use.
func Embedded(files embed.FS, name string) func() Model {
	return sync.OnceValue(func() Model {
		weights, missing := files.ReadFile("models/" + name + ".tsv")
		model, err := Parse(string(weights))
		if err := cmp.Or(missing, err); err != nil {
			panic(err)
		}
		return model
	})
}

// Parse reads lines of a weight, a tab and a feature.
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
