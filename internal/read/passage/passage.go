// Package passage finds the parts of a page that answer a question.
package passage

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
)

// MaxQueryChars leaves room for a paragraph, and bounds the terms to count.
const MaxQueryChars = 2000

const (
	// sentenceWeight lets the best sentence of a fair paragraph pass the worst of a good one.
	sentenceWeight = 0.5
	// leadShare is how much of an introduction's score goes to what it introduces.
	leadShare = 0.8
	// minShare of the best score is where passages stop being answers.
	minShare = 0.35
)

// Passage is a sentence, a run of code lines, or a table row.
type Passage struct {
	// Block is a position among the blocks that were ranked.
	Block int
	// Start and End count rows if the block HasRows, and else code points of its text.
	Start, End int
}

// Rank returns the passages that bear on a question, best first. It scores
// each with BM25, both alone and with the paragraph and headings around it.
func Rank(blocks []page.Block, question string) ([]Passage, error) {
	if size := utf8.RuneCountInString(question); size > MaxQueryChars {
		return nil, page.Errorf(page.CodeInvalidRequest, "query has %d characters; the limit is %d", size, MaxQueryChars)
	}
	q := parseQuery(question)
	t := tallyOf(blocks, q)
	if len(t.passages) == 0 {
		return nil, nil
	}
	windowScores, scores := bm25(q, t.windows), bm25(q, t.sentences)
	t.followLeads(blocks, windowScores)

	var order []int
	least := minShare * slices.Max(windowScores)
	for i, window := range t.windowOf {
		if score := windowScores[window]; score > 0 && score >= least {
			scores[i] = score + sentenceWeight*scores[i]
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	ranked := make([]Passage, len(order))
	for rank, i := range order {
		ranked[rank] = t.passages[i]
	}
	return ranked, nil
}

// tally holds the query's terms in each passage of a page, and in each window of passages.
type tally struct {
	passages  []Passage
	sentences []counts
	windowOf  []int

	windows []counts
	blockOf []int
}

func tallyOf(blocks []page.Block, q *query) (t tally) {
	// below holds what each heading, with those above it, says about its section.
	below := map[int]counts{}
	for i, heading := range Headings(blocks) {
		b := &blocks[i]
		var context counts
		context.addAll(below[heading])
		if HasRows(b) {
			context.addAll(q.count(b.Table.Caption + " " + strings.Join(b.Table.Columns, " ")))
		}
		for _, window := range windowsOf(b, i) {
			t.addWindow(window, context, q)
		}
		if isHeading(b) {
			context.addAll(q.count(b.Text))
			below[i] = context
		}
	}
	return t
}

func (t *tally) addWindow(window []piece, context counts, q *query) {
	var sum counts
	sum.addAll(context)
	for _, p := range window {
		c := q.count(p.text)
		sum.addAll(c)
		sum.words += c.words
		t.passages, t.sentences, t.windowOf = append(t.passages, p.Passage), append(t.sentences, c), append(t.windowOf, len(t.windows))
	}
	t.windows, t.blockOf = append(t.windows, sum), append(t.blockOf, window[0].Block)
}

// followLeads raises the code, table or list that follows an
// introduction such as "To install it, run:", whose words it seldom repeats.
func (t *tally) followLeads(blocks []page.Block, scores []float64) {
	var lead *page.Block
	leadScore := 0.0
	for window, position := range t.blockOf {
		b := &blocks[position]
		if lead != nil && (b.Kind == page.KindCode || b.Kind == page.KindTable || len(b.Nesting) > len(lead.Nesting)) {
			scores[window] = max(scores[window], leadShare*leadScore)
			continue
		}
		lead, leadScore = nil, scores[window]
		if strings.HasSuffix(b.Text, ":") || strings.HasSuffix(b.Text, "：") {
			lead = b
		}
	}
}
