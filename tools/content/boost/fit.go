// Package boost fits gradient-boosted trees.
package boost

import (
	"math"
	"math/rand/v2"

	"semantic-browser/internal/analyze/content/trees"
)

// Settings control Fit.
type Settings struct {
	Trees int
	// Width is how many of each row's features are used.
	Width int
	// Rate shrinks each tree's values.
	Rate float32
	// Rows is about how many examples each tree sees. Those with large errors are preferred.
	Rows int
	// FeatureShare is the share of the features that each tree sees.
	FeatureShare float32
	// MinLeaf is the least curvature (weight times variance) in a leaf, and
	// Ridge the curvature that pulls every leaf to zero.
	MinLeaf, Ridge float32
}

// Fit minimises the examples' log loss. The same input gives the same forest.
func Fit(examples []Example, settings Settings) trees.Forest {
	g := grower{Settings: settings, data: bin(examples, settings.Width), random: rand.New(rand.NewPCG(1, 2))}
	forest := make(trees.Forest, settings.Trees)
	scores := make([]float32, len(examples))
	all := make([]slope, len(examples))
	for t := range forest {
		for i, example := range examples {
			p := trees.Sigmoid(scores[i])
			all[i] = slope{(p - example.Label) * example.Weight, p * (1 - p) * example.Weight}
		}
		g.tree = &forest[t]
		g.pickFeatures()
		sample := g.sample(all)
		g.grow(1, sample, g.histogram(sample))
		for i := range scores {
			scores[i] += g.tree.Values[g.leaf(g.data.row(int32(i)))]
		}
	}
	return forest
}

// slope is the first and second derivative of the loss.
type slope struct{ gradient, curvature float32 }

func (s slope) plus(other slope) slope {
	return slope{s.gradient + other.gradient, s.curvature + other.curvature}
}

func (s slope) minus(other slope) slope {
	return slope{s.gradient - other.gradient, s.curvature - other.curvature}
}

// drawn is an example in a tree's sample.
type drawn struct {
	index int32
	slope
}

// histogram sums slopes by bin, for each of a tree's features.
type histogram [][bins]slope

type grower struct {
	Settings
	data     *binned
	random   *rand.Rand
	features []int
	tree     *trees.Tree
	// cuts holds the thresholds of tree as bins.
	cuts [trees.Leaves]uint8
}

func (g *grower) pickFeatures() {
	g.features = g.features[:0]
	for feature := range g.Width {
		if g.random.Float32() < g.FeatureShare {
			g.features = append(g.features, feature)
		}
	}
}

// sample draws examples in proportion to their slopes, and scales each so that sums stay unbiased.
func (g *grower) sample(all []slope) []drawn {
	size := func(s slope) float32 { return max(s.gradient, -s.gradient) + s.curvature }
	total := float32(0)
	for _, s := range all {
		total += size(s)
	}
	sample := make([]drawn, 0, g.Rows)
	for i, s := range all {
		if chance := min(1, size(s)*float32(g.Rows)/total); g.random.Float32() < chance {
			sample = append(sample, drawn{int32(i), slope{s.gradient / chance, s.curvature / chance}})
		}
	}
	return sample
}

func (g *grower) histogram(sample []drawn) histogram {
	sums := make(histogram, len(g.features))
	for _, example := range sample {
		row := g.data.row(example.index)
		for i, feature := range g.features {
			sum := &sums[i][row[feature]%bins]
			*sum = sum.plus(example.slope)
		}
	}
	return sums
}

// grow builds the subtree at a node.
func (g *grower) grow(node int, sample []drawn, sums histogram) {
	var total slope
	for _, example := range sample {
		total = total.plus(example.slope)
	}
	if node >= trees.Leaves {
		g.tree.Values[node-trees.Leaves] = -g.Rate * total.gradient / (total.curvature + g.Ridge)
		return
	}
	feature, cut, found := g.bestSplit(sums, total)
	if !found {
		g.tree.Thresholds[node], g.cuts[node] = math.MaxFloat32, bins
		g.grow(2*node, sample, nil)
		return
	}
	g.tree.Features[node], g.tree.Thresholds[node], g.cuts[node] = uint8(feature), g.data.edges[feature][cut], uint8(cut)
	count := 0
	for i := range sample {
		if g.data.row(sample[i].index)[feature] <= uint8(cut) {
			sample[i], sample[count] = sample[count], sample[i]
			count++
		}
	}
	var left, right histogram
	switch {
	case 2*node >= trees.Leaves:
	case 2*count < len(sample):
		left, right = g.divide(sums, sample[:count])
	default:
		right, left = g.divide(sums, sample[count:])
	}
	g.grow(2*node, sample[:count], left)
	g.grow(2*node+1, sample[count:], right)
}

// divide counts the smaller part of a node, and gets the rest by subtraction.
func (g *grower) divide(sums histogram, smaller []drawn) (part, rest histogram) {
	part = g.histogram(smaller)
	for i := range sums {
		for b := range bins {
			sums[i][b] = sums[i][b].minus(part[i][b])
		}
	}
	return part, sums
}

func (g *grower) bestSplit(sums histogram, total slope) (feature, cut int, found bool) {
	gain := func(s slope) float32 { return s.gradient * s.gradient / (s.curvature + g.Ridge) }
	best := gain(total)
	for i := range sums {
		var left slope
		for b := range g.data.edges[g.features[i]] {
			left = left.plus(sums[i][b])
			right := total.minus(left)
			if split := gain(left) + gain(right); split > best && min(left.curvature, right.curvature) >= g.MinLeaf {
				best, feature, cut, found = split, g.features[i], b, true
			}
		}
	}
	return feature, cut, found
}

func (g *grower) leaf(row []uint8) int {
	node := 1
	for range trees.Depth {
		right := 0
		if row[g.tree.Features[node%trees.Leaves]] > g.cuts[node%trees.Leaves] {
			right = 1
		}
		node = 2*node + right
	}
	return node - trees.Leaves
}
