// Package passage finds the parts of a page that answer a question.
package passage

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"semantic-browser/internal/page"
)

// MaxQueryChars leaves room for a paragraph, and bounds the terms to count.
const MaxQueryChars = 2000

// minShare of the best score is where passages stop being answers.
const minShare = 0.35

// Passage is a sentence, a run of code lines, or a table row.
type Passage struct {
	// Block is a position among the blocks that were ranked.
	Block int
	// Start and End count rows if the block HasRows, and else code points of its text.
	Start, End int
}

// Ranking is the passages that bear on a question, best first.
type Ranking struct {
	Passages []Passage
	// Nearest is the best of the page, if it has text and none of it bears on the question.
	Nearest     *Passage
	Diagnostics page.Diagnostics
}

// Rank judges each passage both alone and with the paragraph and headings around
// it: by its words and, unless the embedder is nil, by its meaning. The same
// blocks, question and embedder always give the same order.
func Rank(ctx context.Context, blocks []page.Block, question string, embedder Embedder) (Ranking, error) {
	if size := utf8.RuneCountInString(question); size > MaxQueryChars {
		return Ranking{}, page.Errorf(page.CodeInvalidRequest, "query has %d characters; the limit is %d", size, MaxQueryChars)
	}
	r := ranker{blocks: blocks, headings: Headings(blocks)}
	if err := r.split(ctx); err != nil || len(r.pieces) == 0 {
		return Ranking{}, err
	}
	if err := r.scoreWords(ctx, parseQuery(question)); err != nil {
		return Ranking{}, err
	}
	if embedder != nil {
		if err := r.scoreMeaning(ctx, question, embedder); err != nil {
			return Ranking{}, err
		}
	}
	ranking := Ranking{Diagnostics: r.diagnostics}
	for _, p := range r.best(func(p *piece) bool { return r.windows[p.window].answers }) {
		ranking.Passages = append(ranking.Passages, p.Passage)
	}
	if len(ranking.Passages) == 0 {
		nearest := slices.MaxFunc(r.pieces, func(a, b piece) int { return cmp.Compare(r.scoreOf(&a), r.scoreOf(&b)) })
		ranking.Nearest = &nearest.Passage
	}
	return ranking, nil
}

// ranker holds a page's passages while they are scored.
type ranker struct {
	blocks      []page.Block
	headings    []int
	windows     []window
	pieces      []piece
	diagnostics page.Diagnostics
}

// window is passages that give one another their context, such as a paragraph's.
type window struct {
	block      int
	first, end int // among the pieces
	score      float64
	answers    bool
}

// piece is a passage and its text. Its score adds to its window's.
type piece struct {
	Passage
	text   string
	window int
	score  float64
}

func (r *ranker) split(ctx context.Context) error {
	for i := range r.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, pieces := range windowsOf(&r.blocks[i], i) {
			first := len(r.pieces)
			for _, p := range pieces {
				p.window = len(r.windows)
				r.pieces = append(r.pieces, p)
			}
			r.windows = append(r.windows, window{block: i, first: first, end: len(r.pieces)})
		}
	}
	return nil
}

// best returns the wanted pieces by their score, and equal ones in the page's order.
func (r *ranker) best(wanted func(*piece) bool) (order []*piece) {
	for i := range r.pieces {
		if wanted(&r.pieces[i]) {
			order = append(order, &r.pieces[i])
		}
	}
	slices.SortStableFunc(order, func(a, b *piece) int { return cmp.Compare(r.scoreOf(b), r.scoreOf(a)) })
	return order
}

func (r *ranker) scoreOf(p *piece) float64 { return r.windows[p.window].score + p.score }
