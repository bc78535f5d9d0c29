package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/model"
	"semantic-browser/tools/corpus"
)

// models are an embedder and the reranker, behind their caches. They keep their first error.
type models struct {
	embedder        model.Embedder
	reranker        model.Reranker
	vectors, logits *corpus.Cache
	err             error
}

func openModels(ctx context.Context, name string) (*models, error) {
	loaded, m := model.Open(model.Options{Dir: os.Getenv("SB_MODELS_DIR"), Embed: name}), &models{}
	var err error
	if m.embedder, err = loaded.Embedder(ctx); err != nil {
		return nil, err
	}
	if m.reranker, err = loaded.Reranker(ctx); err != nil {
		return nil, err
	}
	if m.vectors, err = corpus.OpenCache(filepath.Join(*cacheDir, m.embedder.ID()), m.embedder.Dimensions()); err != nil {
		return nil, err
	}
	m.logits, err = corpus.OpenCache(filepath.Join(*cacheDir, filepath.Base(model.DefaultReranker)), corpus.FloatBytes)
	return m, err
}

func (m *models) close() error {
	return errors.Join(m.err, m.vectors.Close(), m.logits.Close())
}

func (m *models) cached(in *corpus.Cache, text string, compute func() ([]byte, error)) (value []byte) {
	if m.err == nil {
		value, m.err = in.Get(text, compute)
	}
	return value
}

// Embed implements index.Models.
func (m *models) Embed(ctx context.Context, query string) *index.Probe {
	vector := m.cached(m.vectors, "query "+query, func() ([]byte, error) {
		values, err := m.embedder.EmbedQuery(ctx, query)
		return index.Quantize(values), err
	})
	if vector == nil {
		return nil
	}
	return index.NewProbe(m.embedder, vector)
}

// Rerank implements index.Models.
func (m *models) Rerank(ctx context.Context, query string, passages []string) (logits []float32) {
	for _, passage := range passages {
		values, err := m.logits.Floats(query+"\n"+passage, func() ([]float32, error) {
			return m.reranker.Rerank(ctx, query, []string{passage})
		})
		if m.err = cmp.Or(m.err, err); err != nil {
			return nil
		}
		logits = append(logits, values...)
	}
	return logits
}

// vectorsOf returns what puts a set's vectors in an index.
func (m *models) vectorsOf(ctx context.Context, s *set) (changes []index.Change) {
	for _, analysis := range s.pages {
		documents := index.DocumentsOf(analysis)
		vectors := make([]index.Vector, len(documents.Passages))
		for i, passage := range documents.Passages {
			vectors[i] = m.cached(m.vectors, "passage "+passage.Content(), func() ([]byte, error) {
				values, err := m.embedder.EmbedPassages(ctx, []string{passage.Content()})
				if err != nil {
					return nil, err
				}
				return index.Quantize(values[0]), nil
			})
		}
		changes = append(changes, indextest.VectorChange(s.name, m.embedder.ID(), &documents, vectors, m.embedder.Dimensions()))
	}
	return changes
}
