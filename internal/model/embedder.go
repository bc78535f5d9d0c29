package model

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/text"
)

// embedder is what a local model and a server have in common.
type embedder struct {
	encode       func(ctx context.Context, texts []string) ([][]float32, error)
	name         string
	prompts      prompts
	id           string
	dimensions   int
	floor        float32
	multilingual bool
}

// prompts are what a model was trained to see before a query and before a passage.
type prompts struct{ query, passage string }

// e5Name finds the E5 models, whose prompts are in no file of theirs.
var e5Name = regexp.MustCompile(`(?i)\be5[-_](small|base|large)`)

func promptsByName(name string) prompts {
	if e5Name.MatchString(name) {
		return prompts{"query: ", "passage: "}
	}
	return prompts{}
}

// identify digests all that decides a model's vectors.
func identify(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:8])
}

func (e *embedder) ID() string      { return e.id }
func (e *embedder) Dimensions() int { return e.dimensions }
func (e *embedder) Floor() float32  { return e.floor }

// Knows also trusts a name such as bge-small-zh, since a model of one other language fails the probes.
func (e *embedder) Knows(language string) bool {
	named := strings.FieldsFunc(strings.ToLower(e.name), func(r rune) bool { return r == '-' || r == '_' })
	return e.multilingual || text.CountsAsEnglish(language) || slices.Contains(named, text.BaseLanguage(language))
}

func (e *embedder) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	vectors, err := e.embed(ctx, e.prompts.query, []string{query})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

func (e *embedder) EmbedPassages(ctx context.Context, passages []string) ([][]float32, error) {
	return e.embed(ctx, e.prompts.passage, passages)
}

func (e *embedder) embed(ctx context.Context, prompt string, texts []string) ([][]float32, error) {
	prompted := make([]string, len(texts))
	for i, input := range texts {
		prompted[i] = prompt + input
	}
	vectors, err := e.encode(ctx, prompted)
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		if !isFinite(vector) {
			return nil, errNotFinite
		}
		length := math.Sqrt(dot(vector, vector))
		for i := range vector {
			vector[i] /= max(float32(length), math.SmallestNonzeroFloat32)
		}
	}
	return vectors, nil
}

var errNotFinite = errors.New("the model gave a number that is not finite")

func isFinite(values []float32) bool { return dot(values, values) < math.Inf(1) } // false of NaN too

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}
