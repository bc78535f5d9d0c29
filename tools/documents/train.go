package main

import (
	"context"
	"math"

	"semantic-browser/internal/browse/document/pdf/layout"
	"semantic-browser/internal/browse/document/pdf/logit"
	"semantic-browser/tools/fit"
)

// ridge pulls each weight to zero. With about a hundred files, that matters more than the fit.
var ridge = map[string]float64{logit.Cell: 0.3, logit.Table: 0.3, logit.Heading: 0.5}

// train fits the models in the order in which layout asks them, so that each learns from what the
// earlier ones really produce. The labels stand in for those that are not fitted yet.
func train(ctx context.Context, samples []*sample) (logit.Models, error) {
	models := logit.Models{}
	for _, kind := range []string{logit.Cell, logit.Table, logit.Heading} {
		var examples []fit.Example
		for _, s := range samples {
			own, err := s.examples(ctx, kind, models)
			if err != nil {
				return nil, err
			}
			examples = append(examples, own...)
		}
		models[kind] = fit.Logistic(examples, ridge[kind])
	}
	return models, nil
}

// fullWeight is how many examples of one answer a file gives before they count for less.
const fullWeight = 20

func (s *sample) examples(ctx context.Context, kind string, fitted logit.Models) ([]fit.Example, error) {
	if kind == logit.Heading && s.Headings == nil {
		return nil, nil
	}
	if kind == logit.Cell && len(s.Tables) == 0 {
		return nil, nil
	}
	var examples []fit.Example
	counts := map[bool]float64{}
	_, err := layout.HTML(ctx, s.pages, func(question logit.Question) bool {
		if question.Kind != kind && fitted[question.Kind] != nil {
			return fitted.Judge(question)
		}
		yes, known := s.answer(question)
		if known && question.Kind == kind {
			examples = append(examples, fit.Example{Features: question.Features, Yes: yes})
			counts[yes]++
		}
		return yes
	})
	for i, e := range examples {
		examples[i].Weight = min(1, math.Sqrt(fullWeight/counts[e.Yes]))
	}
	return examples, err
}
