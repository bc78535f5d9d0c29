// Package encoder runs a transformer encoder from its config.json and model.safetensors.
package encoder

import (
	"context"
	"fmt"
	"io"
	"sync"

	"semantic-browser/internal/model/tensor"
	"semantic-browser/internal/model/tokenizer"
)

// Encoder is safe for concurrent use. A pass runs on the calling goroutine, and
// allocates nothing once its workspace has grown.
type Encoder struct {
	Config
	embeddings embeddings
	layers     []layer
	head       *head // nil unless the model classifies
	workspaces sync.Pool
}

// workspace holds what one pass writes.
type workspace struct {
	states, update, inner        tensor.Matrix
	queries, keys, values        tensor.Matrix
	scores, attended, transposed tensor.Matrix
	input                        tensor.Input
	operand                      tensor.Weights
	bytes                        []byte
}

// Load reads a model's weights. The Encoder goes on reading its table of
// tokens from them, since that is most of a model and a text needs few rows.
func Load(config Config, weights *io.SectionReader) (*Encoder, error) {
	file, err := openSafetensors(weights)
	if err != nil {
		return nil, err
	}
	e := &Encoder{Config: config}
	e.workspaces.New = func() any { return new(workspace) }
	if err := families[config.Family].load(e, &loader{file: file, epsilon: config.Epsilon}); err != nil {
		return nil, err
	}
	return e, nil
}

// Pooling is a way to make one vector of the states of a text's tokens.
type Pooling int

// The ways of pooling.
const (
	Mean Pooling = iota
	FirstToken
)

// Embed writes the pooled state of a text to vector, which must have the model's width.
func (e *Encoder) Embed(ctx context.Context, vector []float32, text tokenizer.Encoding, pooling Pooling) error {
	w := e.workspaces.Get().(*workspace)
	defer e.workspaces.Put(w)
	wanted := len(text.IDs)
	if pooling == FirstToken {
		wanted = 1
	}
	if err := e.run(ctx, w, text, wanted); err != nil {
		return err
	}
	clear(vector)
	share := 1 / float32(wanted)
	for token := range wanted {
		for i, value := range w.states.Row(token) {
			vector[i] += value * share
		}
	}
	return nil
}

// Classes returns how many logits Classify writes: none for a model without a head.
func (e *Encoder) Classes() int {
	if e.head == nil {
		return 0
	}
	return len(e.Labels)
}

// Classify writes a logit for each of the model's classes.
func (e *Encoder) Classify(ctx context.Context, logits []float32, text tokenizer.Encoding) error {
	w := e.workspaces.Get().(*workspace)
	defer e.workspaces.Put(w)
	if err := e.run(ctx, w, text, 1); err != nil {
		return err
	}
	copy(logits, e.head.apply(w))
	return nil
}

// run leaves the final states of the first wanted tokens in w.states.
func (e *Encoder) run(ctx context.Context, w *workspace, text tokenizer.Encoding, wanted int) error {
	tokens := len(text.IDs)
	if tokens == 0 || tokens > e.MaxTokens {
		return fmt.Errorf("the model reads 1 to %d tokens, not %d", e.MaxTokens, tokens)
	}
	if err := e.embeddings.apply(w, text); err != nil {
		return err
	}
	for i := range e.layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i == len(e.layers)-1 {
			tokens = wanted
		}
		e.layers[i].apply(w, tokens)
	}
	return nil
}
