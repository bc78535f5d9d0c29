// Package trees evaluates gradient-boosted decision trees that estimate a probability.
package trees

import (
	"context"
	"math"
)

// The shape of every tree.
const (
	Depth  = 6
	Leaves = 1 << Depth
)

// Tree is a complete binary tree in heap order: node 1 is the root, and a row
// goes from node n to 2n+1 if its feature exceeds the threshold, else to 2n.
// Every path has the same length, so evaluation has no branch to mispredict.
type Tree struct {
	Features   [Leaves]uint8
	Thresholds [Leaves]float32
	Values     [Leaves]float32
}

// MaxWidth is the most features that a tree can index.
const MaxWidth = math.MaxUint8 + 1

// Row holds one example's features.
type Row [MaxWidth]float32

// Forest is trees whose values add up to log odds.
type Forest []Tree

// batch is as many rows as stay in the processor's first cache beside a tree.
const batch = 16

// Predict returns the probabilities of count rows, which fill makes a few at a time.
func (f Forest) Predict(ctx context.Context, count int, fill func(row *Row, index int)) ([]float32, error) {
	scores, rows := make([]float32, count), make([]Row, batch)
	for start := 0; start < count; start += batch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows = rows[:min(batch, count-start)]
		for i := range rows {
			fill(&rows[i], start+i)
		}
		for i := range f {
			f[i].addTo(scores[start:start+len(rows)], rows)
		}
	}
	for i, score := range scores {
		scores[i] = Sigmoid(score)
	}
	return scores, nil
}

// addTo takes a batch of rows down the tree a level at a time, so that the
// processor overlaps their steps.
func (t *Tree) addTo(scores []float32, rows []Row) {
	nodes := [batch]uint8{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	for range Depth {
		for i := range rows {
			node, right := nodes[i%batch]%Leaves, uint8(0)
			if rows[i][t.Features[node]] > t.Thresholds[node] {
				right = 1
			}
			nodes[i%batch] = 2*node + right
		}
	}
	for i := range scores {
		scores[i] += t.Values[nodes[i%batch]%Leaves]
	}
}

// Sigmoid turns log odds into a probability.
func Sigmoid(score float32) float32 { return float32(1 / (1 + math.Exp(-float64(score)))) }
