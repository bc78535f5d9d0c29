package fit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"semantic-browser/internal/analyze/linear"
)

// Case is one labelled set of features, and how much it counts.
type Case struct {
	Features []string
	Positive bool
	Weight   float64
}

// slope is that of the example's logistic loss at a score.
func (e Case) slope(score float64) float64 {
	return e.Weight * (1/(1+math.Exp(-score)) - float64(classOf(e)))
}

// Sparse holds the settings of a logistic regression over many features that a case has or lacks.
type Sparse struct {
	// FewestUses drops features that too few examples have.
	FewestUses int
	// Decay is the strength of the L2 penalty.
	Decay float64
	// Trust lets one kind of feature grow more freely than another. The kind
	// is a feature's first word, and one that is not listed has 1.
	Trust map[string]float64
	// Vectors, if set, add what is known of words from elsewhere.
	Vectors Vectors
}

// Folds is how many parts cross-validation makes.
const Folds = 5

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

// Fit returns a model without the weights that are too faint to matter. Seeds are fixed, so a run repeats.
func (f Sparse) Fit(examples []Case) linear.Model {
	model := f.fitFeatures(examples)
	if f.Vectors != nil {
		for name := range model {
			model[name] *= 1 - vectorShare
		}
		for name, weight := range f.Vectors.fit(examples) {
			model[name] += vectorShare * weight
		}
	}
	maps.DeleteFunc(model, func(_ string, weight float32) bool { return max(weight, -weight) < faintWeight })
	return model
}

// fitFeatures minimises the logistic loss.
func (f Sparse) fitFeatures(examples []Case) linear.Model {
	parameters, rows := f.index(examples)
	bias := &parameter{name: linear.Bias, rate: learningRate}
	parameters = append(parameters, bias)
	random := rand.New(rand.NewPCG(1, 2))
	for epoch := range epochs {
		for _, n := range random.Perm(len(rows)) {
			score, share := bias.weight, linear.Share(len(examples[n].Features))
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

func classOf(e Case) int {
	if e.Positive {
		return 1
	}
	return 0
}

// index returns the features that are common enough, and those of each example.
func (f Sparse) index(examples []Case) (parameters []*parameter, rows [][]*parameter) {
	byName, totals := map[string]*parameter{}, [2]float64{}
	for _, e := range examples {
		row := make([]*parameter, len(e.Features))
		for i, name := range e.Features {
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
	isRare := func(p *parameter) bool { return p.uses[0]+p.uses[1] < float64(f.FewestUses) }
	for i := range rows {
		rows[i] = slices.DeleteFunc(rows[i], isRare)
	}
	parameters = slices.DeleteFunc(parameters, isRare)
	for _, p := range parameters {
		// A feature that leans to one class is penalised less, as in a naive Bayes SVM.
		lean := math.Abs(math.Log((1 + p.uses[1]) / totals[1] / ((1 + p.uses[0]) / totals[0])))
		kind, _, _ := strings.Cut(p.name, " ")
		freedom := cmp.Or(f.Trust[kind], 1) * (0.5 + lean)
		p.rate, p.penalty = learningRate*min(1, freedom), f.Decay/(freedom*freedom)/(p.uses[0]+p.uses[1])
	}
	return parameters, rows
}

// CrossValidate fits a model without each fold in turn.
func (f Sparse) CrossValidate(cases []Case, foldOf func(i int) int) (without [Folds]linear.Model) {
	var fits sync.WaitGroup
	for fold := range without {
		var rest []Case
		for i := range cases {
			if foldOf(i) != fold {
				rest = append(rest, cases[i])
			}
		}
		fits.Go(func() { without[fold] = f.Fit(rest) })
	}
	fits.Wait()
	return without
}

// Save writes a model as NAME.tsv, with a threshold folded into its bias.
func Save(folder, name string, model linear.Model, threshold float32) error {
	if threshold != 0 {
		model[linear.Bias] -= threshold
	}
	fmt.Printf("%s: %d weights, threshold %.1f\n", name, len(model), threshold)
	var lines []byte
	for _, feature := range slices.Sorted(maps.Keys(model)) { // so that two models can be compared
		lines = fmt.Appendf(lines, "%.3f\t%s\n", model[feature], feature)
	}
	return os.WriteFile(filepath.Join(folder, name+".tsv"), lines, 0o644)
}
