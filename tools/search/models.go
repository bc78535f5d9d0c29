package main

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/model"
)

// models are an embedder and the reranker, behind their caches. They keep their first error.
type models struct {
	embedder        model.Embedder
	reranker        model.Reranker
	vectors, logits *cache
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
	if m.vectors, err = openCache(filepath.Join(*cacheDir, m.embedder.ID()), m.embedder.Dimensions()); err != nil {
		return nil, err
	}
	const floatBytes = 4
	m.logits, err = openCache(filepath.Join(*cacheDir, filepath.Base(model.DefaultReranker)), floatBytes)
	return m, err
}

func (m *models) close() error {
	return errors.Join(m.err, m.vectors.file.Close(), m.logits.file.Close())
}

func (m *models) cached(in *cache, text string, compute func() ([]byte, error)) (value []byte) {
	if m.err == nil {
		value, m.err = in.get(text, compute)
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
		encoded := m.cached(m.logits, query+"\n"+passage, func() ([]byte, error) {
			values, err := m.reranker.Rerank(ctx, query, []string{passage})
			if err != nil {
				return nil, err
			}
			return binary.Append(nil, binary.BigEndian, values[0])
		})
		if encoded == nil {
			return nil
		}
		logits = append(logits, math.Float32frombits(binary.BigEndian.Uint32(encoded)))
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
