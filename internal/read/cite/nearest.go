package cite

import (
	"slices"

	"semantic-browser/internal/page"
)

const (
	// minSharedWords is the share of a quote's words that a passage needs to be near it.
	minSharedWords = 0.5
	// maxWordTokens bounds a compound such as an address.
	maxWordTokens = 32
)

// edit is a run of a quote's tokens, and what the page has in its place. One may be empty.
type edit struct{ quote, page extent }

// nearest returns the passage that is fewest edits from a quote, widened to
// whole words, and those edits. The passage is empty if none is near.
func (v *view) nearest(quote *lexer) (passage extent, edits []edit) {
	want := v.idsOf(quote)
	passage, edits = v.align(want, v.likeliest(quote, want))

	total, changed := wordsIn(quote, extent{0, len(want)}), 0
	for _, e := range edits {
		changed += wordsIn(quote, e.quote)
	}
	if shared := total - changed; shared == 0 || float64(shared) < minSharedWords*float64(total) {
		return extent{}, nil
	}
	whole := v.widen(passage)
	if whole.from < passage.from {
		edits = slices.Insert(edits, 0, edit{page: extent{whole.from, passage.from}})
	}
	if whole.to > passage.to {
		edits = append(edits, edit{extent{len(want), len(want)}, extent{passage.to, whole.to}})
	}
	return whole, merge(edits)
}

func wordsIn(l *lexer, e extent) (count int) {
	for _, x := range l.lexemes[e.from:e.to] {
		if x.kind.isWordLike() {
			count++
		}
	}
	return count
}

func (v *view) widen(e extent) extent {
	for limit := max(e.from-maxWordTokens, 0); e.from > limit && !v.tokens[e.from].opens; {
		e.from--
	}
	for limit := min(e.to+maxWordTokens, len(v.tokens)); e.to < limit && !v.tokens[e.to-1].closes; {
		e.to++
	}
	return e
}

// likeliest slides a window of the quote's length over the page, and returns
// the one that has most of its words, with a margin for words that it left out.
func (v *view) likeliest(quote *lexer, want []id) extent {
	missing := make([]int32, len(v.keys))
	for i, number := range want {
		if number != unknown && quote.lexemes[i].kind.isWordLike() {
			missing[number]++
		}
	}
	shared, most, end := 0, 0, 0
	for i, entering := range v.ids {
		if i >= len(want) {
			leaving := v.ids[i-len(want)]
			if missing[leaving]++; missing[leaving] > 0 {
				shared--
			}
		}
		if missing[entering]--; missing[entering] >= 0 {
			shared++
		}
		if shared > most {
			most, end = shared, i+1
		}
	}
	margin := len(want)/2 + 1
	return extent{max(end-len(want)-margin, 0), min(end+margin, len(v.ids))}
}

// move is a step of an alignment.
type move uint8

const (
	pairUp move = iota
	skipQuote
	skipPage
)

// align finds the stretch of a window with the least edit distance to all of want (Sellers, 1980).
func (v *view) align(want []id, window extent) (passage extent, edits []edit) {
	have := v.ids[window.from:window.to]
	moves, costs := editMoves(want, have)
	// Of equal costs take the last, so that a changed final word is replaced and not just dropped.
	least := slices.Min(costs)
	j := slices.Index(costs, least)
	for j < len(have) && costs[j+1] == least {
		j++
	}
	passage.to = window.from + j
	for i := len(want); i > 0; {
		step, quoteTo, pageTo := skipQuote, i, j
		if j > 0 {
			step = moves[i-1][j-1]
		}
		if step != skipPage {
			i--
		}
		if step != skipQuote {
			j--
		}
		if step != pairUp || want[i] != have[j] {
			edits = append(edits, edit{extent{i, quoteTo}, extent{window.from + j, window.from + pageTo}})
		}
	}
	passage.from = window.from + j
	slices.Reverse(edits)
	return passage, edits
}

// editMoves returns the best last step for each pair of prefixes, and the cost
// of ending all of want at each place in have.
func editMoves(want, have []id) (moves [][]move, costs []int) {
	moves, costs = make([][]move, len(want)), make([]int, len(have)+1)
	for i, wanted := range want {
		moves[i] = make([]move, len(have))
		diagonal := costs[0]
		costs[0]++
		for j, had := range have {
			cost, step := diagonal, pairUp
			if wanted != had {
				cost++
			}
			if costs[j+1]+1 < cost {
				cost, step = costs[j+1]+1, skipQuote
			}
			if costs[j]+1 < cost {
				cost, step = costs[j]+1, skipPage
			}
			diagonal, costs[j+1], moves[i][j] = costs[j+1], cost, step
		}
	}
	return moves, costs
}

// merge joins the edits that adjoin.
func merge(edits []edit) (merged []edit) {
	for _, e := range edits {
		if last := len(merged) - 1; last >= 0 && merged[last].quote.to == e.quote.from && merged[last].page.to == e.page.from {
			merged[last].quote.to, merged[last].page.to = e.quote.to, e.page.to
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// spanOf locates a run of lexemes in the lexer's own text.
func (l *lexer) spanOf(e extent) page.Span {
	if e.from == e.to {
		return page.Span{}
	}
	return page.Span{l.span(e.from).Start(), l.span(e.to - 1).End()}
}
