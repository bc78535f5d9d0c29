package service

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/index"
	"semantic-browser/internal/model"
	"semantic-browser/internal/page"
)

// searchModels serve one search, and note why they could not.
type searchModels struct {
	*Service
	diagnostics page.Diagnostics
}

// Embed implements index.Models. A query takes a few milliseconds, and so waits for no core.
func (m *searchModels) Embed(ctx context.Context, query string) *index.Probe {
	embedder, err := m.models.CachedEmbedder(ctx)
	var values []float32
	if err == nil {
		values, err = embedder.EmbedQuery(ctx, query)
	}
	if err != nil {
		m.diagnostics.Merge(m.withoutMeaning(ctx, err))
		return nil
	}
	m.diagnostics.Merge(m.vectorBacklog(ctx, embedder.ID()))
	return index.NewProbe(embedder, index.Quantize(values))
}

// Rerank implements index.Models.
func (m *searchModels) Rerank(ctx context.Context, query string, passages []string) []float32 {
	reranker, err := m.models.Reranker(ctx)
	if err != nil {
		m.diagnostics.Add("rerank_skipped", "the first hits were not reranked: the reranker %s", m.modelFault(ctx, err))
		return nil
	}
	release, isFree := m.cpu.TryAcquire(ctx, "rerank")
	if !isFree {
		m.diagnostics.Add("rerank_skipped", "the first hits were not reranked, as every core is in use")
		return nil
	}
	defer release()
	logits, err := reranker.Rerank(ctx, query, passages)
	if err != nil {
		m.diagnostics.Add("rerank_skipped", "the first hits were not reranked: the reranker %s", m.modelFault(ctx, err))
	}
	return logits
}

func (s *Service) withoutMeaning(ctx context.Context, cause error) (diagnostics page.Diagnostics) {
	diagnostics.Add("meaning_unavailable", "only the query's words were matched: the embedding model %s", s.modelFault(ctx, cause))
	return diagnostics
}

// modelFault logs a model's failure, and returns what a caller may be told of it.
func (s *Service) modelFault(ctx context.Context, err error) string {
	if !errors.Is(err, model.ErrMissing) && ctx.Err() == nil {
		s.log.Warn("a model failed", zap.Error(err))
	}
	return publicFault(err)
}

// publicFault leaves out the paths and addresses that a model's error may name.
func publicFault(err error) string {
	if errors.Is(err, model.ErrMissing) {
		return "is not installed; run `semantic-browser models pull`"
	}
	return "fails; `semantic-browser models list` says why"
}

// vectorBacklog says whether some pages cannot yet be found by a model's vectors. A store that cannot tell fails no search.
func (s *Service) vectorBacklog(ctx context.Context, modelID string) (diagnostics page.Diagnostics) {
	if pending, _ := s.store.CountUnembedded(ctx, maxBacklog); pending > 0 {
		diagnostics.Add("meaning_incomplete", "some pages have no vectors yet (pending: %s), and are found only by their words", countOf(pending))
	} else if held, _ := s.store.VectorModel(ctx); held != "" && held != modelID {
		diagnostics.Add("meaning_incomplete", "the index holds another model's vectors, so pages are found only by their words")
	}
	return diagnostics
}

// VectorStatus says how far search by meaning can be relied on.
type VectorStatus struct {
	// Pending counts the indexed pages that have no vectors yet.
	Pending int `json:"pending"`
	// Error says why none are being made.
	Error string `json:"error,omitempty"`
}

const (
	// StatusTimeout is within the second that a liveness probe waits.
	StatusTimeout = 500 * time.Millisecond
	// maxPending is as far as that leaves time to count.
	maxPending = 10_000
)

// Vectors returns the status at this moment.
func (s *Service) Vectors(ctx context.Context) (status VectorStatus) {
	ctx, cancel := context.WithTimeout(ctx, StatusTimeout)
	defer cancel()
	pending, err := s.vectors.Pending(ctx, maxPending)
	if status.Pending = pending; err != nil {
		status.Error = "the store cannot say how many pages are pending"
	}
	if err := s.models.Check(); err != nil {
		status.Error = "search goes by words: the embedding model " + publicFault(err)
	}
	return status
}

// JudgeOf returns what an analyze.Analyzer loads its entailment model with.
func JudgeOf(models *model.Models) func(context.Context) (analyze.Judge, error) {
	return func(ctx context.Context) (analyze.Judge, error) {
		judge, err := models.Judge(ctx)
		if err != nil {
			return nil, errors.New(publicFault(err))
		}
		return judge, nil
	}
}
