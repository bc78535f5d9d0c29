package passage

import (
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

const (
	// sentenceWeight lets the best sentence of a fair paragraph pass the worst of a good one.
	sentenceWeight = 0.5
	// leadShare is how much of an introduction's score goes to what it introduces.
	leadShare = 0.8
)

// scoreWords scores by BM25, on a scale where the best window has 1.
func (r *ranker) scoreWords(ctx context.Context, q *query) error {
	windows, pieces := make([]counts, len(r.windows)), make([]counts, len(r.pieces))
	labels := r.countLabels(q)
	for i, w := range r.windows {
		if err := ctx.Err(); err != nil {
			return err
		}
		windows[i].addAll(labels[r.headings[w.block]])
		if HasRows(&r.blocks[w.block]) {
			windows[i].addAll(labels[w.block])
		}
		for p := w.first; p < w.end; p++ {
			pieces[p] = q.count(r.pieces[p].text)
			windows[i].addAll(pieces[p])
			windows[i].words += pieces[p].words
		}
	}

	scores := q.score(windows)
	r.followLeads(scores)
	best := slices.Max(scores)
	if best == 0 {
		return nil
	}
	for i, score := range scores {
		r.windows[i].score, r.windows[i].answers = score/best, score/best >= minShare
	}
	for i, score := range q.score(pieces) {
		r.pieces[i].score = sentenceWeight * score / best
	}
	return nil
}

// countLabels returns, by block, what a table's caption and columns say about its
// rows, and what a heading with those above it says about its section.
func (r *ranker) countLabels(q *query) map[int]counts {
	labels := map[int]counts{}
	for i := range r.blocks {
		if b := &r.blocks[i]; HasRows(b) {
			labels[i] = q.count(tableLabel(b))
		} else if isHeading(b) {
			label := q.count(b.Text)
			label.addAll(labels[r.headings[i]])
			labels[i] = label
		}
	}
	return labels
}

func tableLabel(b *page.Block) string {
	return b.Table.Caption + " " + strings.Join(b.Table.Columns, " ")
}

// followLeads raises the code, table or list that follows an
// introduction such as "To install it, run:", whose words it seldom repeats.
func (r *ranker) followLeads(scores []float64) {
	var lead *page.Block
	leadScore := 0.0
	for i, w := range r.windows {
		b := &r.blocks[w.block]
		if lead != nil && follows(lead, b) {
			scores[i] = max(scores[i], leadShare*leadScore)
			continue
		}
		lead, leadScore = nil, scores[i]
		if strings.HasSuffix(b.Text, ":") || strings.HasSuffix(b.Text, "：") {
			lead = b
		}
	}
}

func follows(lead, b *page.Block) bool {
	return b.Kind == page.KindCode || b.Kind == page.KindTable || len(b.Nesting) > len(lead.Nesting)
}
