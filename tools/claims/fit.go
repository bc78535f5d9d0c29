package main

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/claims/linear"
)

type example struct {
	features []string
	positive bool
	weight   float64
}

// slope is that of the example's logistic loss at a score.
func (e example) slope(score float64) float64 {
	return e.weight * (1/(1+math.Exp(-score)) - float64(classOf(e)))
}

// fitting holds the settings of a logistic regression.
type fitting struct {
	// fewestUses drops features that too few examples have.
	fewestUses int
	// decay is the strength of the L2 penalty.
	decay float64
	// trust lets one kind of feature grow more freely than another. The kind
	// is a feature's first word, and one that is not listed has 1.
	trust map[string]float64
	// vectors, if set, add what is known of words from elsewhere.
	vectors vectors
}

const (
	epochs       = 16
	learningRate = 0.2
	// faintWeight is too small to change a decision, and is left out of the model.
	faintWeight = 0.01
)

// parameter is one feature's weight while it is being learned.
type parameter struct {
	name string
	// uses counts the negative and the positive examples that have the feature.
	uses [2]float64
	// penalty is the part of the L2 penalty that falls to each use.
	rate, penalty        float64
	weight, mean, energy float64
}

// step is one update of AdaGrad.
func (p *parameter) step(slope float64) {
	gradient := slope + p.penalty*p.weight
	p.energy += gradient * gradient
	p.weight -= p.rate * gradient / math.Sqrt(p.energy+1e-3)
}

// average takes the mean of the later epochs, which is steadier than the last.
func (p *parameter) average(epoch int) {
	if epoch >= epochs/2 {
		p.mean += p.weight / (epochs / 2)
	}
}

// fit returns a model without the weights that are too faint to matter. Seeds are fixed, so a run repeats.
func (f fitting) fit(examples []example) linear.Model {
	model := f.fitFeatures(examples)
	if f.vectors != nil {
		for name := range model {
			model[name] *= 1 - vectorShare
		}
		for name, weight := range f.vectors.fit(examples) {
			model[name] += vectorShare * weight
		}
	}
	maps.DeleteFunc(model, func(_ string, weight float32) bool { return max(weight, -weight) < faintWeight })
	return model
}

// fitFeatures minimises the logistic loss.
func (f fitting) fitFeatures(examples []example) linear.Model {
	parameters, rows := f.index(examples)
	bias := &parameter{name: linear.Bias, rate: learningRate}
	parameters = append(parameters, bias)
	random := rand.New(rand.NewPCG(1, 2))
	for epoch := range epochs {
		for _, n := range random.Perm(len(rows)) {
			score, share := bias.weight, linear.Share(len(examples[n].features))
			for _, p := range rows[n] {
				score += share * p.weight
			}
			slope := examples[n].slope(score)
			bias.step(slope)
			for _, p := range rows[n] {
				p.step(share * slope)
			}
		}
		for _, p := range parameters {
			p.average(epoch)
		}
	}
	model := linear.Model{}
	for _, p := range parameters {
		model[p.name] = float32(p.mean)
	}
	return model
}

func classOf(e example) int {
	if e.positive {
		return 1
	}
	return 0
}

// index returns the features that are common enough, and those of each example.
func (f fitting) index(examples []example) (parameters []*parameter, rows [][]*parameter) {
	byName, totals := map[string]*parameter{}, [2]float64{}
	for _, e := range examples {
		row := make([]*parameter, len(e.features))
		for i, name := range e.features {
			if byName[name] == nil {
				byName[name] = &parameter{name: name}
				parameters = append(parameters, byName[name])
			}
			row[i] = byName[name]
			row[i].uses[classOf(e)]++
			totals[classOf(e)]++
		}
		rows = append(rows, row)
	}
	isRare := func(p *parameter) bool { return p.uses[0]+p.uses[1] < float64(f.fewestUses) }
	for i := range rows {
		rows[i] = slices.DeleteFunc(rows[i], isRare)
	}
	parameters = slices.DeleteFunc(parameters, isRare)
	for _, p := range parameters {
		// A feature that leans to one class is penalised less, as in a naive Bayes SVM.
		lean := math.Abs(math.Log((1 + p.uses[1]) / totals[1] / ((1 + p.uses[0]) / totals[0])))
		kind, _, _ := strings.Cut(p.name, " ")
		freedom := cmp.Or(f.trust[kind], 1) * (0.5 + lean)
		p.rate, p.penalty = learningRate*min(1, freedom), f.decay/(freedom*freedom)/(p.uses[0]+p.uses[1])
	}
	return parameters, rows
}
