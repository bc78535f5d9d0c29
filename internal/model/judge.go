package model

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// Judge is a model of natural language inference. It is safe for concurrent use.
type Judge struct {
	classifier                *Classifier
	name                      string
	entailment, contradiction int // among the classes
}

func loadJudge(s source) (*Judge, error) {
	classifier, err := s.loadClassifier()
	if err != nil {
		return nil, err
	}
	class := func(prefix string) int {
		return slices.IndexFunc(classifier.Labels(), func(label string) bool { return strings.HasPrefix(strings.ToLower(label), prefix) })
	}
	j := &Judge{classifier, filepath.Base(s.name), class("entail"), class("contradict")}
	if min(j.entailment, j.contradiction) < 0 {
		return nil, s.fault(configFile, errors.New("id2label must name the classes entailment and contradiction"))
	}
	return j, nil
}

// Name is the model's, without its publisher.
func (j *Judge) Name() string { return j.name }

// Infer returns the probabilities that a premise entails a hypothesis, and that it contradicts it.
func (j *Judge) Infer(ctx context.Context, premise, hypothesis string) (entails, contradicts float64, err error) {
	logits, err := j.classifier.Classify(ctx, premise, hypothesis)
	if err != nil {
		return 0, 0, err
	}
	shares, sum := make([]float64, len(logits)), 0.0
	for i, logit := range logits {
		shares[i] = math.Exp(float64(logit - slices.Max(logits)))
		sum += shares[i]
	}
	return shares[j.entailment] / sum, shares[j.contradiction] / sum, nil
}
