package model

import (
	"context"
	"errors"

	"semantic-browser/internal/text"
)

// Classifier judges a pair of texts, such as a premise and a hypothesis. It is safe for concurrent use.
type Classifier struct{ network }

func (s source) loadClassifier() (*Classifier, error) {
	n, err := s.load()
	if err != nil {
		return nil, err
	}
	if n.encoder.Classes() == 0 {
		return nil, s.fault(weightsFile, errors.New("it has no head that classifies"))
	}
	return &Classifier{n}, nil
}

// Labels names the classes, in the order of Classify.
func (c *Classifier) Labels() []string {
	labels := make([]string, c.encoder.Classes())
	for i := range labels {
		labels[i] = c.encoder.Labels[i]
	}
	return labels
}

// Classify returns a logit for each class. Of texts that do not fit, the longer is cut first.
func (c *Classifier) Classify(ctx context.Context, first, second string) ([]float32, error) {
	pair := c.tokenizer.EncodePair(text.Clip(first, maxTextBytes), text.Clip(second, maxTextBytes), c.encoder.MaxTokens)
	logits := make([]float32, c.encoder.Classes())
	if err := c.encoder.Classify(ctx, logits, pair); err != nil {
		return nil, err
	}
	if !isFinite(logits) {
		return nil, errNotFinite
	}
	return logits, nil
}

// reranker is a cross-encoder: a classifier with one class.
type reranker struct{ classifier *Classifier }

func (r reranker) Rerank(ctx context.Context, query string, passages []string) ([]float32, error) {
	scores := make([]float32, len(passages))
	for i, passage := range passages {
		logits, err := r.classifier.Classify(ctx, query, passage)
		if err != nil {
			return nil, err
		}
		scores[i] = logits[0]
	}
	return scores, nil
}
