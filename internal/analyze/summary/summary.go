// Package summary picks the sentences that best stand for a page.
//
// It works in any language: a sentence ranks by its place, by the words it shares with the
// title and the rest of the page, and by whether it can be read alone. Two linear models,
// which tools/summary trains, choose the tl;dr and keep notices out.
package summary

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

// Model names the ranking in an analysis's provenance.
const Model = "summary-extractive-2"

const (
	// An abstract grows until it has abstractWords, about what people write for
	// a page, and takes no sentence that would carry it past abstractMaxWords.
	abstractWords     = 50
	abstractMaxWords  = 85
	abstractSentences = 4
	// keyPoints is as many as a reader takes in at a glance.
	keyPoints = 5
	// repeat is the similarity from which two sentences say the same.
	repeat = 0.6
)

// Input is one page.
type Input struct {
	// Blocks are those that a reader is shown.
	Blocks []page.Block
	Items  []page.Item
	// Description is what the page declares. Language is a BCP 47 tag. Each may be empty.
	Title, Description, Language string
}

// Extract summarises a page. Only one without a letter or digit gets no summary. The only error is the context's.
func Extract(ctx context.Context, in Input) (page.Summaries, error) {
	all := candidatesOf(ctx, in)
	if len(all) == 0 || ctx.Err() != nil {
		return page.Summaries{Description: in.Description}, ctx.Err()
	}
	gist, fittest := gistOf(all, in), slices.MaxFunc(all, func(a, b *candidate) int { return cmp.Compare(a.grade, b.grade) }).grade
	pool := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.grade < fittest })
	abstract := essentials(gist, all, in)
	if openingPost(in.Items)["acceptedAnswer"].Span.Len() == 0 { // Other answers would pass for part of it.
		abstract = abstractOf(ctx, pool, abstract)
	}
	points := pointsOf(ctx, pool, abstract)
	if len(points) == 0 {
		points = slices.DeleteFunc(slices.Clone(abstract), func(c *candidate) bool { return c == gist || c.words == 0 })
	}

	summaries := page.Summaries{TLDR: gist.Text, Description: in.Description, Spans: page.SummarySpans{TLDR: gist.Span}}
	var sentences []string
	sentences, summaries.Spans.Abstract = inPageOrder(abstract)
	summaries.Abstract = strings.Join(sentences, " ")
	summaries.KeyPoints, summaries.Spans.KeyPoints = inPageOrder(points)
	return summaries, ctx.Err()
}

func abstractOf(ctx context.Context, pool, chosen []*candidate) []*candidate {
	words := 0
	for _, c := range chosen {
		words += c.words
	}
	for words < abstractWords && len(chosen) < abstractSentences {
		next := best(ctx, pool, chosen, func(c *candidate) (float64, bool) {
			return c.abstractScore(chosen), words+c.words <= abstractMaxWords
		})
		if next == nil {
			break
		}
		chosen, words = append(chosen, next), words+next.words
	}
	return chosen
}

// pointsOf picks what the abstract left unsaid, from all over the page.
func pointsOf(ctx context.Context, pool, abstract []*candidate) []*candidate {
	chosen := slices.Clone(abstract)
	for range keyPoints {
		next := best(ctx, pool, chosen, func(c *candidate) (float64, bool) { return c.pointScore(chosen), true })
		if next == nil {
			break
		}
		chosen = append(chosen, next)
	}
	return chosen[len(abstract):]
}

// best returns the allowed candidate that scores highest and repeats none of the chosen, or nil.
func best(ctx context.Context, pool, chosen []*candidate, score func(*candidate) (value float64, allowed bool)) *candidate {
	var winner *candidate
	var highest float64
	for _, c := range until.Done(ctx, pool) {
		value, allowed := score(c)
		if !allowed || winner != nil && value <= highest {
			continue
		}
		overlap := c.overlap(chosen)
		if value -= overlapCost * overlap; overlap < repeat && (winner == nil || value > highest) && !c.isNotice() {
			winner, highest = c, value
		}
	}
	return winner
}

func inPageOrder(chosen []*candidate) (texts []string, spans []page.Span) {
	for _, c := range slices.SortedFunc(slices.Values(chosen), func(a, b *candidate) int { return cmp.Compare(a.Span.Start(), b.Span.Start()) }) {
		texts, spans = append(texts, c.Text), append(spans, c.Span)
	}
	return texts, spans
}
