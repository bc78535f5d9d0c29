package passage

import (
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/text"
)

const (
	// prefixChars is how much of a word stands in for its stem in any language.
	prefixChars = 5
	// prefixWeight ranks a shared prefix below a shared stem.
	prefixWeight = 0.5
)

// counts says how often a text has each term of a query.
type counts struct {
	terms map[int]float64
	words int
}

func (c *counts) add(term int, count float64) {
	if c.terms == nil {
		c.terms = map[int]float64{}
	}
	c.terms[term] += count
}

func (c *counts) addAll(other counts) {
	for term, count := range other.terms {
		c.add(term, count)
	}
}

// query numbers the terms of a question: the stem and the prefix of each word.
type query struct {
	stems, prefixes map[string]int
	weights         []float64
}

func parseQuery(question string) *query {
	all := slices.DeleteFunc(slices.Collect(text.Tokens(question)), func(t text.Token) bool { return t.Class > text.Pair })
	// A short page has too few blocks to show that stop words are common.
	tokens := slices.DeleteFunc(slices.Clone(all), func(t text.Token) bool { return text.IsStopWord(t.Form) })
	if len(tokens) == 0 {
		tokens = all
	}
	q := &query{stems: map[string]int{}, prefixes: map[string]int{}}
	number := func(numbers map[string]int, term string, weight float64) {
		if _, seen := numbers[term]; !seen {
			numbers[term], q.weights = len(q.weights), append(q.weights, weight)
		}
	}
	for _, token := range tokens {
		number(q.stems, token.Term, 1)
		number(q.prefixes, prefixOf(token), prefixWeight)
	}
	return q
}

// prefixOf leaves whole what has no endings: a number, or a name such as os.path.
func prefixOf(token text.Token) string {
	if first, _ := utf8.DecodeRuneInString(token.Term); unicode.IsDigit(first) || token.Class == text.Pair {
		return token.Term
	}
	chars := 0
	for at := range token.Term {
		if chars++; chars > prefixChars {
			return token.Term[:at]
		}
	}
	return token.Term
}

func (q *query) count(passage string) (c counts) {
	for token := range text.Tokens(passage) {
		if token.InSequence() {
			c.words++
		}
		if number, asked := q.stems[token.Term]; asked {
			c.add(number, 1)
		}
		if number, asked := q.prefixes[prefixOf(token)]; asked {
			c.add(number, 1)
		}
	}
	return c
}

// score gives each text its BM25, judging a term's rarity by the texts themselves.
func (q *query) score(texts []counts) []float64 {
	holders, words := make([]int, len(q.weights)), 0
	for _, c := range texts {
		words += c.words
		for term := range c.terms {
			holders[term]++
		}
	}
	corpus := text.Corpus{Documents: len(texts), MeanLength: float64(words) / float64(len(texts))}
	scores := make([]float64, len(texts))
	for i, c := range texts {
		if len(c.terms) == 0 {
			continue
		}
		// In a fixed order, so that rounding never reorders the passages under a cursor.
		for _, term := range slices.Sorted(maps.Keys(c.terms)) {
			scores[i] += q.weights[term] * corpus.Rarity(holders[term]) * corpus.Strength(c.terms[term], float64(c.words))
		}
	}
	return scores
}
