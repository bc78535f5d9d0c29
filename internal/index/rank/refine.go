// Package rank orders hits: BM25 over all of them, then a closer look at the best.
package rank

import (
	"math"

	"semantic-browser/internal/index/words"
)

// GuessWeight keeps a completion or a correction behind the word as it was typed.
const GuessWeight = 0.5

// Depth is how many of the best hits get a closer look. It is the same for
// every window, so that paging sees one order.
const Depth = 100

// What each sign of a good hit adds. Cranfield's and XQuAD's development
// queries score about the same for a wide range of these.
const (
	// nearWeight and contextWeight are in units of the rarity of the words concerned.
	nearWeight    = 0.4
	contextWeight = 0.3
	// verbatimWeight is a share of the hit's own score.
	verbatimWeight = 0.5
)

// Term is a word of a query, with the index's terms that stand for it.
type Term struct {
	Variants []string
	Rarity   float64
}

// Candidate is a hit with what Refine reads of it.
type Candidate struct {
	Score float64
	// Context is the title and the heading trail above Text.
	Text, Context Sequence
}

// Refine raises the scores of candidates, which come best first, for what BM25
// cannot see. It lowers none, so they stay ahead of later hits. Terms are in the order typed.
func Refine(query *words.Query, terms []Term, candidates []*Candidate) {
	matcher := newMatcher(terms)
	typed := SequenceOf(query.Sequence...)
	for _, candidate := range candidates {
		if typed.Len() > 1 && candidate.Text.Contains(typed) {
			candidate.Score *= 1 + verbatimWeight
		}
		candidate.Score += nearWeight*matcher.nearness(candidate.Text) + contextWeight*matcher.coverage(candidate.Context)
	}
}

// matcher finds a query's terms in sequences.
type matcher struct {
	terms  []Term
	places map[uint32]int
	// sieve has the low byte of each hash, and spares most look-ups.
	sieve [256]bool
}

func newMatcher(terms []Term) *matcher {
	m := &matcher{terms: terms, places: map[uint32]int{}}
	for place, term := range terms {
		for _, variant := range term.Variants {
			hash := hashOf(variant)
			m.places[hash], m.sieve[byte(hash)] = place, true
		}
	}
	return m
}

// each visits the query's terms in text, with their places in the query.
func (m *matcher) each(text Sequence, visit func(position, place int)) {
	for position := range text.Len() {
		if hash := text.at(position); m.sieve[byte(hash)] {
			if place, found := m.places[hash]; found {
				visit(position, place)
			}
		}
	}
}

// coverage sums the rarity of the terms that text holds.
func (m *matcher) coverage(text Sequence) float64 {
	var seen [words.MaxWords]bool
	sum := 0.0
	m.each(text, func(_, place int) {
		if !seen[place] {
			seen[place] = true
			sum += m.terms[place].Rarity
		}
	})
	return sum
}

// nearness rewards each two neighbours of the query by how close they come in text.
func (m *matcher) nearness(text Sequence) float64 {
	if len(m.terms) < 2 {
		return 0
	}
	// last is where each term stood last, from 1, and closest the least gap from each to the next.
	var last, closest [words.MaxWords]int
	note := func(pair, gap int) {
		if closest[pair] == 0 || gap < closest[pair] {
			closest[pair] = gap
		}
	}
	m.each(text, func(position, place int) {
		last[place] = position + 1
		if place > 0 && last[place-1] > 0 {
			note(place-1, last[place]-last[place-1])
		}
		if place+1 < len(m.terms) && last[place+1] > 0 {
			note(place, last[place]-last[place+1]+1) // The wrong order costs one more.
		}
	})
	sum := 0.0
	for pair, gap := range closest {
		if gap > 0 {
			sum += math.Min(m.terms[pair].Rarity, m.terms[pair+1].Rarity) / float64(gap)
		}
	}
	return sum
}
