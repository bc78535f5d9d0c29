// Package model gives the embedder, the reranker and the judge: transformer encoders that
// run in this process from a folder of their published files, or an embeddings
// server. It never downloads but in Pull.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	lru "github.com/hashicorp/golang-lru/v2"
)

// ErrMissing is the cause of a failure to use a model whose files are not there.
var ErrMissing = errors.New("not installed")

var errNoModels = fmt.Errorf("the models are %w", ErrMissing)

// Embedder gives texts vectors of unit length, whose dot product says how near
// their meanings are. It reads only the start of a long text, and is safe for concurrent use.
type Embedder interface {
	// ID is 16 hexadecimal digits that change with the model. Vectors of two IDs cannot be compared.
	ID() string
	Dimensions() int
	// Floor is the similarity that a query and an unrelated passage seldom pass.
	Floor() float32
	// Knows reports whether the model reads a language, given by its tag; its vectors of any other are noise.
	// A language that is not known counts as English.
	Knows(language string) bool
	EmbedQuery(ctx context.Context, query string) ([]float32, error)
	EmbedPassages(ctx context.Context, passages []string) ([][]float32, error)
}

// Reranker reads a query together with each passage. It is safe for concurrent use.
type Reranker interface {
	// Rerank returns, for each passage, the log-odds that it answers the query.
	Rerank(ctx context.Context, query string, passages []string) ([]float32, error)
}

// Options choose the models. The zero value chooses the default ones.
type Options struct {
	// Dir holds the downloaded models.
	Dir string
	// Embed is the embedder's name on the hub or its folder or, with EmbedURL, its name on that server.
	Embed string
	// EmbedURL is a server of OpenAI's embeddings API, and EmbedKey its key if it needs one.
	EmbedURL, EmbedKey string
	// Transport carries HTTPS to that server. It may be nil, for net/http's own.
	Transport http.RoundTripper
	// Judge is the entailment model's name on the hub, or its folder.
	Judge string
}

// DefaultDir is in the user's cache folder or, for want of one, the working directory.
func DefaultDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "semantic-browser", "models")
}

// Models loads each model when it is first asked for, and tries again after a
// failure, so a running server picks up a download. A nil *Models has no model.
type Models struct {
	options                                     Options
	embedderSource, rerankerSource, judgeSource source

	embedder lazy[*embedder]
	reranker lazy[*Classifier]
	judge    lazy[*Judge]
	vectors  *vectorCache
}

// Open loads nothing yet.
func Open(options Options) *Models {
	options.Embed = cmp.Or(options.Embed, DefaultEmbedder)
	m := &Models{
		options:        options,
		embedderSource: locate(options.Dir, options.Embed),
		rerankerSource: locate(options.Dir, DefaultReranker),
		judgeSource:    locate(options.Dir, cmp.Or(options.Judge, DefaultJudge)),
	}
	m.vectors, _ = lru.New[cacheKey, []float32](cachedVectors) // the size is valid
	m.embedder.load = m.loadEmbedder
	m.reranker.load = func(context.Context) (*Classifier, error) { return m.rerankerSource.loadClassifier() }
	m.judge.load = func(context.Context) (*Judge, error) { return loadJudge(m.judgeSource) }
	return m
}

func (m *Models) loadEmbedder(ctx context.Context) (*embedder, error) {
	if m.IsRemote() {
		return connectEmbedder(ctx, m.options, m.embedder.report)
	}
	return loadEmbedder(ctx, m.embedderSource)
}

// Embedder returns the embedder. Once it is loaded, a call costs nothing.
func (m *Models) Embedder(ctx context.Context) (Embedder, error) {
	if m == nil {
		return nil, errNoModels
	}
	e, err := m.embedder.get(ctx)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Reranker returns the reranker. Once it is loaded, a call costs nothing.
func (m *Models) Reranker(ctx context.Context) (Reranker, error) {
	if m == nil {
		return nil, errNoModels
	}
	r, err := m.reranker.get(ctx)
	if err != nil {
		return nil, err
	}
	return reranker{r}, nil
}

// Judge returns the entailment model. Once it is loaded, a call costs nothing.
func (m *Models) Judge(ctx context.Context) (*Judge, error) {
	if m == nil {
		return nil, errNoModels
	}
	return m.judge.get(ctx)
}

// IsRemote reports whether a server does the embedding.
func (m *Models) IsRemote() bool { return m != nil && m.options.EmbedURL != "" }

// Check says why the embedder cannot be used, as far as is known without loading or calling it.
func (m *Models) Check() error {
	if m == nil {
		return errNoModels
	}
	loaded, err := m.embedder.state()
	if loaded || m.IsRemote() {
		return err
	}
	if err != nil && !errors.Is(err, ErrMissing) {
		return err
	}
	return m.embedderSource.check()
}
