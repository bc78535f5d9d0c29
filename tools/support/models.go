package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"semantic-browser/internal/model"
	"semantic-browser/tools/corpus"
)

// models are the default judge and embedder, behind their caches.
type models struct {
	model.Embedder
	judge               *model.Judge
	vectors, inferences *corpus.Cache
}

func openModels(ctx context.Context) (m *models, err error) {
	loaded, m := model.Open(model.Options{Dir: os.Getenv("SB_MODELS_DIR"), Judge: os.Getenv("SB_SUPPORT_MODEL")}), &models{}
	if m.Embedder, err = loaded.Embedder(ctx); err != nil {
		return nil, err
	}
	if m.judge, err = loaded.Judge(ctx); err != nil {
		return nil, err
	}
	if m.vectors, err = corpus.OpenCache(filepath.Join(*cacheDir, m.ID()), corpus.FloatBytes*m.Dimensions()); err != nil {
		return nil, err
	}
	m.inferences, err = corpus.OpenCache(filepath.Join(*cacheDir, m.judge.Name()), 2*corpus.FloatBytes)
	return m, err
}

func (m *models) close() error { return errors.Join(m.vectors.Close(), m.inferences.Close()) }

func (m *models) Name() string { return m.judge.Name() }

func (m *models) Infer(ctx context.Context, premise, hypothesis string) (entails, contradicts float64, err error) {
	both, err := m.inferences.Floats(premise+"\n"+hypothesis, func() ([]float32, error) {
		entails, contradicts, err := m.judge.Infer(ctx, premise, hypothesis)
		return []float32{float32(entails), float32(contradicts)}, err
	})
	if err != nil {
		return 0, 0, err
	}
	return float64(both[0]), float64(both[1]), nil
}

func (m *models) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	return m.vectors.Floats("query "+query, func() ([]float32, error) { return m.Embedder.EmbedQuery(ctx, query) })
}

func (m *models) EmbedPassages(ctx context.Context, passages []string) (vectors [][]float32, _ error) {
	for _, passage := range passages {
		vector, err := m.vectors.Floats("passage "+passage, func() ([]float32, error) {
			one, err := m.Embedder.EmbedPassages(ctx, []string{passage})
			if err != nil {
				return nil, err
			}
			return one[0], nil
		})
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}
