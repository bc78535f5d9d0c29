package passage

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"

	"semantic-browser/internal/text"
)

// A model's work on a page is bounded by these counts, and never by time, which would change the order under a cursor.
const (
	// maxChunks of maxChunkBytes are a long chapter, and two seconds of a core.
	maxChunks = 160
	// maxChunkBytes leaves room for headings in the 256 tokens that the default model reads.
	maxChunkBytes = 800
	// maxPieces are more than a small budget holds; in a large one their order does not matter.
	maxPieces = 32
	// maxLabelBytes of headings leave most of a chunk to its text.
	maxLabelBytes = 120
)

// The weights of meaning, where the best window by words has 1.
const (
	chunkWeight = 1.0
	pieceWeight = 1.0
)

// Embedder gives texts vectors of unit length, whose dot product says how near their meanings are.
type Embedder interface {
	// Floor is the similarity that a query and an unrelated passage seldom pass.
	Floor() float32
	EmbedQuery(ctx context.Context, query string) ([]float32, error)
	EmbedPassages(ctx context.Context, passages []string) ([][]float32, error)
}

// meaning is a question as a model understands it.
type meaning struct {
	embedder Embedder
	vector   []float32
}

// nearness is 1 for a text that means the same, and below 0 for an unrelated one, whatever the model.
func (m meaning) nearness(ctx context.Context, texts []string) ([]float64, error) {
	vectors, err := m.embedder.EmbedPassages(ctx, texts)
	if err != nil {
		return nil, err
	}
	floor, nearness := float64(m.embedder.Floor()), make([]float64, len(vectors))
	for i, vector := range vectors {
		var similarity float32
		for j, value := range vector {
			similarity += value * m.vector[j]
		}
		nearness[i] = (float64(similarity) - floor) / (1 - floor)
	}
	return nearness, nil
}

// scoreMeaning looks at the page in chunks, and then at its best passages one by one.
func (r *ranker) scoreMeaning(ctx context.Context, question string, embedder Embedder) error {
	vector, err := embedder.EmbedQuery(ctx, question)
	if err != nil {
		return err
	}
	m := meaning{embedder, vector}
	if err := r.scoreChunks(ctx, m); err != nil {
		return err
	}
	return r.scorePieces(ctx, m)
}

func (r *ranker) scoreChunks(ctx context.Context, m meaning) error {
	chunks := r.chunks()
	if total := len(chunks); total > maxChunks {
		chunks = r.choose(chunks)
		r.diagnostics.Add("meaning_partial",
			"the page is long: all of it was searched by words, and %d of its %d stretches by meaning", maxChunks, total)
	}
	texts := make([]string, len(chunks))
	for i, c := range chunks {
		texts[i] = r.textOf(c)
	}
	nearness, err := m.nearness(ctx, texts)
	if err != nil {
		return err
	}
	// What was not looked at counts as the page's average.
	scores := slices.Repeat([]float64{mean(nearness)}, len(r.windows))
	least := minShare * slices.Max(nearness)
	for i, c := range chunks {
		for w := c.first; w < c.end; w++ {
			scores[w] = nearness[i]
			if nearness[i] > 0 && nearness[i] >= least {
				r.windows[w].answers = true
			}
		}
	}
	for i, score := range scores {
		r.windows[i].score += chunkWeight * score
	}
	return nil
}

// scorePieces reorders the best passages, which stay ahead of the others.
func (r *ranker) scorePieces(ctx context.Context, m meaning) error {
	best := r.best(func(p *piece) bool { return r.windows[p.window].answers })
	if best = best[:min(len(best), maxPieces)]; len(best) < 2 {
		return nil
	}
	texts := make([]string, len(best))
	for i, p := range best {
		texts[i] = r.labelOf(p.Block) + text.Clip(p.text, maxChunkBytes)
	}
	nearness, err := m.nearness(ctx, texts)
	if err != nil {
		return err
	}
	least := slices.Min(nearness)
	for i, p := range best {
		p.score += pieceWeight * (nearness[i] - least)
	}
	return nil
}

// chunk is neighbouring windows that the model reads as one.
type chunk struct{ first, end int }

// chunks joins windows only as far as it takes to have maxChunks.
func (r *ranker) chunks() []chunk {
	chunks := r.join(0)
	for size := maxChunkBytes / 8; len(chunks) > maxChunks && size <= maxChunkBytes; size *= 2 {
		chunks = r.join(size)
	}
	return chunks
}

// join makes chunks of up to so many bytes. It never leaves a heading at the end of one if it can help it.
func (r *ranker) join(limit int) (chunks []chunk) {
	size := 0
	for i, w := range r.windows {
		bytes := 0
		for _, p := range r.pieces[w.first:w.end] {
			bytes += len(p.text) + 1
		}
		startsSection := isHeading(&r.blocks[w.block]) && size > limit/2
		if size += bytes; i == 0 || size > limit || startsSection {
			chunks, size = append(chunks, chunk{first: i}), bytes
		}
		chunks[len(chunks)-1].end = i + 1
	}
	return chunks
}

// choose keeps the maxChunks that are best by words. Among equals it spreads its choice over the page.
func (r *ranker) choose(chunks []chunk) []chunk {
	type candidate struct {
		chunk
		score float64
		turn  uint
	}
	candidates := make([]candidate, len(chunks))
	for i, c := range chunks {
		best := slices.MaxFunc(r.windows[c.first:c.end], func(a, b window) int { return cmp.Compare(a.score, b.score) })
		candidates[i] = candidate{c, best.score, bits.Reverse(uint(i))}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.turn, b.turn))
	})
	chosen := make([]chunk, maxChunks)
	for i := range chosen {
		chosen[i] = candidates[i].chunk
	}
	return chosen
}

func (r *ranker) textOf(c chunk) string {
	var all strings.Builder
	all.WriteString(r.labelOf(r.windows[c.first].block))
	for _, p := range r.pieces[r.windows[c.first].first:r.windows[c.end-1].end] {
		all.WriteString(text.Clip(p.text, 2*windowChars) + " ")
	}
	return all.String()
}

// labelOf returns the heading that a block is under, and its columns if it is a table.
func (r *ranker) labelOf(block int) (label string) {
	if heading := r.headings[block]; heading != NoHeading {
		label = text.Clip(r.blocks[heading].Text, maxLabelBytes) + "\n"
	}
	if b := &r.blocks[block]; HasRows(b) {
		label += text.Clip(tableLabel(b), maxLabelBytes) + "\n"
	}
	return label
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
