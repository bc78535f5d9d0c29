package summary

import (
	"cmp"
	"math"
	"slices"

	"semantic-browser/internal/text"
)

// vocabulary numbers the terms of one page.
type vocabulary struct {
	ids       map[string]int
	stopWords map[string]bool
}

// termsOf returns the distinct content words.
func (v *vocabulary) termsOf(words string) (terms vector) {
	for token := range text.Tokens(words) {
		if token.InSequence() && !v.stopWords[token.Form] {
			id, known := v.ids[token.Term]
			if !known {
				id = len(v.ids)
				v.ids[token.Term] = id
			}
			terms = append(terms, term{id: id})
		}
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.id, b.id) })
	return slices.Compact(terms)
}

type term struct {
	id     int
	weight float64
}

// vector is sorted by id.
type vector []term

// weigh gives each term its weight, and scales the vector to length 1.
func (v vector) weigh(weights []float64) {
	var squares float64
	for _, t := range v {
		squares += weights[t.id] * weights[t.id]
	}
	for i, t := range v {
		v[i].weight = weights[t.id] / math.Sqrt(squares)
	}
}

func (v vector) dot(other vector) float64 {
	var sum float64
	for len(v) > 0 && len(other) > 0 {
		switch {
		case v[0].id < other[0].id:
			v = v[1:]
		case v[0].id > other[0].id:
			other = other[1:]
		default:
			sum += v[0].weight * other[0].weight
			v, other = v[1:], other[1:]
		}
	}
	return sum
}
