package encoder

import (
	"fmt"

	"semantic-browser/internal/model/tensor"
	"semantic-browser/internal/model/tokenizer"
)

// embeddings give each token its first state: the normalized sum of the vectors of its id, position and type.
type embeddings struct {
	vocabulary int
	tokens     array
	norm       tensor.LayerNorm
	// A family may have neither of these tables.
	positions, types tensor.Matrix
	// padding is the token, and the position, that RoBERTa counts on from. It is -1 for BERT.
	padding int
}

func (l *loader) embeddings(c *Config) embeddings {
	e := embeddings{
		vocabulary: c.Vocabulary,
		tokens:     l.array(l.root+"embeddings.word_embeddings.weight", c.Vocabulary, c.Width),
		norm:       l.layerNorm(l.root+"embeddings.LayerNorm", c.Width),
		padding:    c.Positions - c.MaxTokens - 1,
	}
	if c.AbsolutePositions {
		e.positions = l.table(l.root+"embeddings.position_embeddings.weight", c.Positions, c.Width)
	}
	if c.TokenTypes > 0 {
		e.types = l.table(l.root+"embeddings.token_type_embeddings.weight", c.TokenTypes, c.Width)
	}
	return e
}

func (e *embeddings) apply(w *workspace, text tokenizer.Encoding) error {
	width := len(e.norm.Gain)
	w.states.Resize(len(text.IDs), width)
	w.update.Resize(len(text.IDs), width)
	clear(w.update.Values())
	next := e.padding + 1
	for i, id := range text.IDs {
		if id < 0 || int(id) >= e.vocabulary {
			return fmt.Errorf("the tokenizer is not this model's: it gave token %d", id)
		}
		if err := e.tokens.read(w.states.Row(i), int(id)*width, &w.bytes); err != nil {
			return err
		}
		position := e.padding
		if int(id) != e.padding {
			position, next = next, next+1
		}
		addRow(w.update.Row(i), e.positions, position)
		addRow(w.update.Row(i), e.types, int(text.Types[i]))
	}
	e.norm.AddAndApply(w.states, w.update)
	return nil
}

// addRow adds a row of a table, or its last if it has no such row: a model of one type reads both texts as that.
func addRow(dst []float32, table tensor.Matrix, row int) {
	if table.Rows() == 0 {
		return
	}
	for i, value := range table.Row(min(max(row, 0), table.Rows()-1)) {
		dst[i] += value
	}
}
