package summary

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

// stemLetters is where a word is cut so that its inflections meet, in any language.
const stemLetters = 6

// vocabulary numbers the terms of one page.
type vocabulary struct {
	ids       map[string]int
	stopWords map[string]bool
}

func newVocabulary(language string) *vocabulary {
	return &vocabulary{ids: map[string]int{}, stopWords: text.StopWords(language)}
}

func (v *vocabulary) size() int { return len(v.ids) }

func (v *vocabulary) termsOf(text string) vector { return v.terms(sentence.Tokens(text)) }

// terms returns the distinct content words. Where a script sets no spaces, pairs of characters stand in.
func (v *vocabulary) terms(tokens []sentence.Token) vector {
	terms := make(vector, 0, len(tokens))
	for i, token := range tokens {
		key := stem(token.Lower)
		switch {
		case !token.IsWord() || v.stopWords[token.Lower]:
			continue
		case token.IsUnspaced():
			if i+1 == len(tokens) || !tokens[i+1].IsUnspaced() {
				continue
			}
			key = token.Text + tokens[i+1].Text
		}
		id, known := v.ids[key]
		if !known {
			id = len(v.ids)
			v.ids[key] = id
		}
		terms = append(terms, term{id: id})
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.id, b.id) })
	return slices.Compact(terms)
}

func stem(word string) string {
	word, letters := strings.TrimSuffix(word, "'s"), 0
	for offset := range word {
		if letters++; letters > stemLetters {
			return word[:offset]
		}
	}
	return strings.TrimSuffix(word, "s")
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
