package encoder

import (
	"fmt"

	"semantic-browser/internal/model/tensor"
	"semantic-browser/internal/model/tokenizer"
)

func loadBERT(e *Encoder, l *loader) error {
	if e.PositionKind != "absolute" {
		return fmt.Errorf("the position_embedding_type %q is not supported, only absolute", e.PositionKind)
	}
	root := "bert." // in a model that was saved with a head
	if !l.has(root + "embeddings.word_embeddings.weight") {
		root = ""
	}
	e.embeddings = embeddings{
		vocabulary: e.Vocabulary,
		tokens:     l.array(root+"embeddings.word_embeddings.weight", e.Vocabulary, e.Width),
		positions:  l.table(root+"embeddings.position_embeddings.weight", e.MaxTokens, e.Width),
		types:      l.table(root+"embeddings.token_type_embeddings.weight", e.TokenTypes, e.Width),
		norm:       l.layerNorm(root+"embeddings.LayerNorm", e.Width),
	}
	for i := 0; i < e.Layers && l.err == nil; i++ {
		name := fmt.Sprintf("%sencoder.layer.%d.", root, i)
		e.layers = append(e.layers, layer{
			heads:         e.Heads,
			headWidth:     e.Width / e.Heads,
			query:         l.linear(name+"attention.self.query", e.Width, e.Width),
			key:           l.linear(name+"attention.self.key", e.Width, e.Width),
			value:         l.linear(name+"attention.self.value", e.Width, e.Width),
			merge:         l.linear(name+"attention.output.dense", e.Width, e.Width),
			attentionNorm: l.layerNorm(name+"attention.output.LayerNorm", e.Width),
			expand:        l.linear(name+"intermediate.dense", e.InnerWidth, e.Width),
			contract:      l.linear(name+"output.dense", e.Width, e.InnerWidth),
			outputNorm:    l.layerNorm(name+"output.LayerNorm", e.Width),
		})
	}
	if l.has("classifier.weight") && len(e.Labels) > 0 {
		e.head = &head{
			pool:     l.linear(root+"pooler.dense", e.Width, e.Width),
			activate: tensor.Tanh,
			classify: l.linear("classifier", len(e.Labels), e.Width),
		}
	}
	return l.err
}

// embeddings give each token its first state: the normalized sum of the vectors of its id, position and type.
type embeddings struct {
	vocabulary int
	tokens     array
	positions  tensor.Matrix
	types      tensor.Matrix
	norm       tensor.LayerNorm
}

func (e *embeddings) apply(w *workspace, text tokenizer.Encoding) error {
	width := len(e.norm.Gain)
	w.states.Resize(len(text.IDs), width)
	for i, id := range text.IDs {
		typeID := int(text.Types[i])
		if id < 0 || int(id) >= e.vocabulary || typeID < 0 || typeID >= e.types.Rows() {
			return fmt.Errorf("the tokenizer is not this model's: it gave token %d of type %d", id, typeID)
		}
		state := w.states.Row(i)
		if err := e.tokens.read(state, int(id)*width, &w.bytes); err != nil {
			return err
		}
		for j, value := range e.types.Row(typeID) {
			state[j] += value
		}
	}
	e.norm.AddAndApply(w.states, e.positions)
	return nil
}
