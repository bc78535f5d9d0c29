package encoder

import (
	"math"

	"semantic-browser/internal/model/tensor"
)

// MPNet has so many buckets for each direction. The first half of them hold one distance each.
const mpnetBuckets, mpnetExact, mpnetMaxDistance = 16, 8, 128

// distanceBias is MPNet's attention, which it has from T5: each head adds a learned number for each distance.
type distanceBias struct {
	biases  []float32 // by bucket and then by head, as much larger as the softmax scales them down
	heads   int
	buckets byDistance
}

func loadDistanceBias(e *Encoder, l *loader) {
	b := &distanceBias{
		biases: l.vector(l.root+"encoder.relative_attention_bias.weight", 2*mpnetBuckets, e.Heads),
		heads:  e.Heads, buckets: tabulate(e.MaxTokens, mpnetBucket),
	}
	for i := range b.biases {
		b.biases[i] /= e.layers[0].scale
	}
	for i := range e.layers {
		e.layers[i].relative = b
	}
}

func mpnetBucket(distance int) int {
	if distance < 0 {
		return mpnetBuckets + mpnetBucket(-distance)
	}
	if distance < mpnetExact {
		return distance
	}
	share := math.Log2(float64(distance)/mpnetExact) / math.Log2(mpnetMaxDistance/mpnetExact)
	return min(mpnetExact+int(share*(mpnetBuckets-mpnetExact)), mpnetBuckets-1)
}

func (b *distanceBias) addScores(w *workspace, head int, queries, keys tensor.Matrix) {
	for i := range queries.Rows() {
		scores := w.scores.Row(i)[:keys.Rows()]
		for j := range scores {
			scores[j] += b.biases[b.buckets.at(i-j)*b.heads+head]
		}
	}
}
