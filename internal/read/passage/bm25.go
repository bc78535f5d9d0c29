package passage

import (
	"maps"
	"math"
	"slices"
)

// The usual parameters of BM25 (Robertson and Zaragoza, 2009).
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// bm25 scores each text against the query, judging a term's rarity by the texts themselves.
func bm25(q *query, texts []counts) []float64 {
	holders, words := make([]float64, len(q.weights)), 0
	for _, text := range texts {
		words += text.words
		for term := range text.terms {
			holders[term]++
		}
	}
	total := float64(len(texts))
	meanWords := float64(max(words, 1)) / total

	scores := make([]float64, len(texts))
	for i, text := range texts {
		if len(text.terms) == 0 {
			continue
		}
		damping := saturation * (1 - lengthEffect + lengthEffect*float64(text.words)/meanWords)
		// In a fixed order, so that rounding never reorders the passages under a cursor.
		for _, term := range slices.Sorted(maps.Keys(text.terms)) {
			count, rarity := text.terms[term], math.Log(1+(total-holders[term]+0.5)/(holders[term]+0.5))
			scores[i] += q.weights[term] * rarity * count / (count + damping)
		}
	}
	return scores
}
