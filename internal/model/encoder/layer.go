package encoder

import "semantic-browser/internal/model/tensor"

// layer is self-attention and then a feed-forward network, each added to its input and normalized.
type layer struct {
	heads             int
	headWidth         int
	scale             float32  // of scores
	relative          relative // nil if positions are only in the embeddings
	query, key, value *tensor.Weights
	merge             *tensor.Weights
	attentionNorm     tensor.LayerNorm
	expand, contract  *tensor.Weights
	outputNorm        tensor.LayerNorm
}

// relative adds to a head's w.scores what the distances between tokens say. It may write to w.update and w.inner.
type relative interface {
	addScores(w *workspace, head int, queries, keys tensor.Matrix)
}

// byDistance holds a number for each position of a query, less that of a key.
type byDistance []int

func tabulate(maxTokens int, of func(distance int) int) byDistance {
	table := make(byDistance, 2*maxTokens+1)
	for i := range table {
		table[i] = of(i - maxTokens)
	}
	return table
}

func (t byDistance) at(distance int) int { return t[len(t)/2+distance] }

// apply updates the states of the first tokens, and drops the others.
func (l *layer) apply(w *workspace, tokens int) {
	w.input.Set(w.states)
	w.keys.Multiply(&w.input, l.key)
	w.values.Multiply(&w.input, l.value)
	if tokens < w.states.Rows() {
		w.states = w.states.Top(tokens)
		w.input.Set(w.states)
	}
	w.queries.Multiply(&w.input, l.query)
	l.attend(w)
	w.input.Set(w.attended)
	w.update.Multiply(&w.input, l.merge)
	l.attentionNorm.AddAndApply(w.states, w.update)

	w.input.Set(w.states)
	w.inner.Multiply(&w.input, l.expand)
	tensor.GELU(w.inner)
	w.input.Set(w.inner)
	w.update.Multiply(&w.input, l.contract)
	l.outputNorm.AddAndApply(w.states, w.update)
}

// attend sets w.attended to what each query gathers from the values, head by head.
func (l *layer) attend(w *workspace) {
	w.attended.Resize(w.queries.Rows(), l.heads*l.headWidth)
	for head := range l.heads {
		first := head * l.headWidth
		queries, keys := w.queries.Columns(first, l.headWidth), w.keys.Columns(first, l.headWidth)
		w.input.Set(queries)
		w.operand.Set(keys, nil)
		w.scores.Multiply(&w.input, &w.operand)
		if l.relative != nil {
			l.relative.addScores(w, head, queries, keys)
		}
		tensor.Softmax(w.scores, keys.Rows(), l.scale)

		w.input.Set(w.scores)
		w.transposed.Transpose(w.values.Columns(first, l.headWidth))
		w.operand.Set(w.transposed, nil)
		tensor.MultiplyInto(w.attended.Columns(first, l.headWidth), &w.input, &w.operand)
	}
}

// head classifies a text by the state of its first token.
type head struct {
	pool     *tensor.Weights
	activate func(tensor.Matrix)
	classify *tensor.Weights
}

func (h *head) apply(w *workspace) []float32 {
	w.input.Set(w.states)
	w.update.Multiply(&w.input, h.pool)
	h.activate(w.update)
	w.input.Set(w.update)
	w.scores.Multiply(&w.input, h.classify)
	return w.scores.Row(0)
}
