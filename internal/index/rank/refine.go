package rank

import "semantic-browser/internal/index/words"

// Depth is how many of the best hits get a closer look. It is the same for
// every window, so that paging sees one order.
const Depth = 100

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

// Refine raises the candidates' scores. It lowers none, so they stay ahead of later hits.
func Refine(query *words.Query, terms []Term, candidates []*Candidate) {
	typed := SequenceOf(query.Sequence...)
	for i := range candidates {
		if typed.Len() > 1 && candidates[i].Text.Contains(typed) {
			candidates[i].Score *= 1.5
		}
	}
}
