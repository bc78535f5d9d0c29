package boost

import (
	"slices"

	"semantic-browser/internal/analyze/content/trees"
)

const (
	bins = 32
	// quantileSample is enough rows to place the bins' edges.
	quantileSample = 8000
)

// Example is a row with the probability to learn for it.
type Example struct {
	Row           *trees.Row
	Label, Weight float32
}

// binned holds examples with each feature reduced to the number of its bin.
type binned struct {
	width int
	cells []uint8
	// edges holds, for each feature, the largest value of each bin but the last.
	edges [][]float32
}

func bin(examples []Example, width int) *binned {
	b := &binned{width: width, cells: make([]uint8, len(examples)*width), edges: make([][]float32, width)}
	samples := make([][]float32, width)
	for i := 0; i < len(examples); i += 1 + len(examples)/quantileSample {
		for feature := range width {
			samples[feature] = append(samples[feature], examples[i].Row[feature])
		}
	}
	for feature, values := range samples {
		b.edges[feature] = quantiles(values)
	}
	for i, example := range examples {
		row := b.row(int32(i))
		for feature, edges := range b.edges {
			number, _ := slices.BinarySearch(edges, example.Row[feature])
			row[feature] = uint8(number)
		}
	}
	return b
}

func (b *binned) row(index int32) []uint8 { return b.cells[int(index)*b.width:][:b.width] }

// quantiles spreads the edges evenly, and spends no more than one on a frequent value.
func quantiles(values []float32) []float32 {
	slices.Sort(values)
	var edges []float32
	for len(edges) < bins-1 && len(values) > 0 {
		edge := values[len(values)/(bins-len(edges))]
		next := slices.IndexFunc(values, func(value float32) bool { return value > edge })
		if next < 0 {
			// The largest value is no edge, but the one below it is.
			if first := slices.Index(values, edge); first > 0 {
				edges = append(edges, values[first-1])
			}
			break
		}
		edges, values = append(edges, edge), values[next:]
	}
	return edges
}
