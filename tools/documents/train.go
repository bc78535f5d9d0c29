package main

import (
	"context"
	"maps"
	"math"
	"slices"

	"semantic-browser/internal/browse/document/pdf/layout"
	"semantic-browser/internal/browse/document/pdf/logit"
)

// ridge pulls each weight to zero. With about a hundred files, that matters more than the fit.
var ridge = map[string]float64{logit.Cell: 0.3, logit.Table: 0.3, logit.Heading: 0.5}

type example struct {
	features logit.Features
	yes      bool
	weight   float64
}

// train fits the models in the order in which layout asks them, so that each learns from what the
// earlier ones really produce. The labels stand in for those that are not fitted yet.
func train(ctx context.Context, samples []*sample) (logit.Models, error) {
	models := logit.Models{}
	for _, kind := range []string{logit.Cell, logit.Table, logit.Heading} {
		var examples []example
		for _, s := range samples {
			own, err := s.examples(ctx, kind, models)
			if err != nil {
				return nil, err
			}
			examples = append(examples, own...)
		}
		models[kind] = fit(examples, ridge[kind])
	}
	return models, nil
}

// fullWeight is how many examples of one answer a file gives before they count for less.
const fullWeight = 20

func (s *sample) examples(ctx context.Context, kind string, fitted logit.Models) ([]example, error) {
	if kind == logit.Heading && s.Headings == nil {
		return nil, nil
	}
	if kind == logit.Cell && len(s.Tables) == 0 {
		return nil, nil
	}
	var examples []example
	counts := map[bool]float64{}
	_, err := layout.HTML(ctx, s.pages, func(question logit.Question) bool {
		if question.Kind != kind && fitted[question.Kind] != nil {
			return fitted.Judge(question)
		}
		yes, known := s.answer(question)
		if known && question.Kind == kind {
			examples = append(examples, example{features: question.Features, yes: yes})
			counts[yes]++
		}
		return yes
	})
	for i, e := range examples {
		examples[i].weight = min(1, math.Sqrt(fullWeight/counts[e.yes]))
	}
	return examples, err
}

// fit minimises the log loss by Newton steps on one weight at a time.
func fit(examples []example, ridge float64) logit.Features {
	type entry struct {
		example int
		value   float64
	}
	columns := map[string][]entry{}
	for i, e := range examples {
		columns[logit.Bias] = append(columns[logit.Bias], entry{i, 1})
		for name, value := range e.features {
			if value != 0 {
				columns[name] = append(columns[name], entry{i, value})
			}
		}
	}
	const rounds = 60
	weights, scores := logit.Features{}, make([]float64, len(examples))
	names := slices.Sorted(maps.Keys(columns))
	for range rounds {
		for _, name := range names {
			slope, curve := ridge*weights[name], ridge
			for _, at := range columns[name] {
				e, p := &examples[at.example], 1/(1+math.Exp(-scores[at.example]))
				slope += e.weight * (p - logit.If(e.yes)) * at.value
				curve += e.weight * p * (1 - p) * at.value * at.value
			}
			step := logit.Clamp(-slope/curve, -1, 1)
			weights[name] += step
			for _, at := range columns[name] {
				scores[at.example] += step * at.value
			}
		}
	}
	for name, weight := range weights {
		weights[name] = math.Round(weight*100) / 100
	}
	return weights
}
