package model

import (
	"context"
	"crypto/sha256"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cachedVectors are those of a dozen of the longest pages, and take 4 MB with the default model.
const cachedVectors = 2500

type cacheKey struct {
	embedder string
	isQuery  bool
	text     [sha256.Size]byte
}

type vectorCache = lru.Cache[cacheKey, []float32]

// CachedEmbedder is Embedder with a memory of recent texts, for pages that are
// read again and again. Its vectors are shared, and must not be changed.
func (m *Models) CachedEmbedder(ctx context.Context) (Embedder, error) {
	e, err := m.Embedder(ctx)
	if err != nil {
		return nil, err
	}
	return cachedEmbedder{e, m.vectors}, nil
}

type cachedEmbedder struct {
	Embedder
	cache *vectorCache
}

func (c cachedEmbedder) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	key := cacheKey{c.ID(), true, sha256.Sum256([]byte(query))}
	if vector, ok := c.cache.Get(key); ok {
		return vector, nil
	}
	vector, err := c.Embedder.EmbedQuery(ctx, query)
	if err == nil {
		c.cache.Add(key, vector)
	}
	return vector, err
}

func (c cachedEmbedder) EmbedPassages(ctx context.Context, passages []string) ([][]float32, error) {
	vectors, keys := make([][]float32, len(passages)), make([]cacheKey, len(passages))
	var unknown []string
	for i, passage := range passages {
		keys[i] = cacheKey{c.ID(), false, sha256.Sum256([]byte(passage))}
		if vectors[i], _ = c.cache.Get(keys[i]); vectors[i] == nil {
			unknown = append(unknown, passage)
		}
	}
	fresh, err := c.Embedder.EmbedPassages(ctx, unknown)
	if err != nil {
		return nil, err
	}
	for i := range vectors {
		if vectors[i] == nil {
			vectors[i], fresh = fresh[0], fresh[1:]
			c.cache.Add(keys[i], vectors[i])
		}
	}
	return vectors, nil
}
