package model

import (
	"context"
	"errors"

	"semantic-browser/internal/text"
)

// reranker is a cross-encoder: a classifier of pairs, with one class.
type reranker struct{ network }

func loadReranker(s source) (*reranker, error) {
	n, err := s.load()
	if err != nil {
		return nil, err
	}
	if n.encoder.Classes() != 1 {
		return nil, s.fault(weightsFile, errors.New("it does not give one score for a pair of texts"))
	}
	return &reranker{n}, nil
}

func (r *reranker) Rerank(ctx context.Context, query string, passages []string) ([]float32, error) {
	query = text.Clip(query, maxTextBytes)
	scores := make([]float32, len(passages))
	for i, passage := range passages {
		pair := r.tokenizer.EncodePair(query, text.Clip(passage, maxTextBytes), r.encoder.MaxTokens)
		if err := r.encoder.Classify(ctx, scores[i:i+1], pair); err != nil {
			return nil, err
		}
	}
	return scores, nil
}
