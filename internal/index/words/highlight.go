package words

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// Highlighter finds a query's words in the text of a hit.
type Highlighter struct {
	terms    map[string]bool
	prefixes []string
	phrases  [][]string
	// language is that of the text.
	language string
}

// NewHighlighter marks the query's words and phrases, and the terms to which
// a back end corrected them.
func NewHighlighter(query *Query, corrections []string) *Highlighter {
	h := &Highlighter{terms: map[string]bool{}, phrases: query.Phrases}
	for _, word := range query.Words {
		onlyInPhrase := word.Quoted && len(query.Phrases) > 0
		h.terms[word.Term] = !word.Optional && !onlyInPhrase
		if word.Prefix {
			h.prefixes = append(h.prefixes, word.Form)
		}
	}
	for _, term := range corrections {
		h.terms[term] = true
	}
	return h
}

// In returns the highlighter for text in a language.
func (h *Highlighter) In(language string) *Highlighter {
	in := *h
	in.language = language
	return &in
}

// Scores returns each field's BM25 among the fields, as a share of the best.
func (h *Highlighter) Scores(fields []string) []float64 {
	scores := make([]float64, len(fields))
	if len(h.terms) == 0 || len(fields) == 0 {
		return scores
	}
	counts, lengths := map[string]map[int]float64{}, make([]float64, len(fields))
	corpus := text.Corpus{Documents: len(fields)}
	for i, field := range fields {
		for token := range text.TokensIn(h.language, field) {
			if token.InSequence() {
				lengths[i]++
			}
			if _, asked := h.terms[token.Term]; asked || h.completes(token) {
				if counts[token.Term] == nil {
					counts[token.Term] = map[int]float64{}
				}
				counts[token.Term][i]++
			}
		}
		corpus.MeanLength += lengths[i] / float64(len(fields))
	}
	// In a fixed order, so that rounding breaks ties the same way each time.
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		rarity := corpus.Rarity(len(counts[term]))
		if _, asked := h.terms[term]; !asked {
			rarity = min(rarity, corpus.Rarity(len(fields))) // A completion only breaks ties.
		}
		for i, count := range counts[term] {
			scores[i] += rarity * corpus.Strength(count, lengths[i])
		}
	}
	if best := slices.Max(scores); best > 0 {
		for i := range scores {
			scores[i] /= best
		}
	}
	return scores
}

// Find returns the first matches in field, in code points, in order and apart.
func (h *Highlighter) Find(field string, limit int) []page.Span {
	if len(h.terms) == 0 || limit <= 0 {
		return nil
	}
	var found []page.Span // In bytes, until the end.
	var sequence []text.Token
	for token := range text.TokensIn(h.language, field) {
		if h.terms[token.Term] || h.completes(token) {
			found = extend(found, page.Span{token.Start, token.End})
		}
		if len(h.phrases) > 0 && token.InSequence() {
			sequence = append(sequence, token)
			for _, phrase := range h.phrases {
				if endsWith(sequence, phrase) {
					found = extend(found, page.Span{sequence[len(sequence)-len(phrase)].Start, token.End})
				}
			}
		}
		if len(found) > limit {
			found = found[:limit]
			break
		}
	}
	return inCodePoints(field, found)
}

func (h *Highlighter) completes(token text.Token) bool {
	return slices.ContainsFunc(h.prefixes, func(prefix string) bool {
		return strings.HasPrefix(token.Form, prefix) && (token.Class == text.Pair) == strings.Contains(prefix, text.Joiner)
	})
}

func endsWith(sequence []text.Token, phrase []string) bool {
	start := len(sequence) - len(phrase)
	return start >= 0 && slices.EqualFunc(sequence[start:], phrase, func(token text.Token, term string) bool { return token.Term == term })
}

// extend appends a span that ends no earlier than the others, absorbing those that it touches.
func extend(spans []page.Span, next page.Span) []page.Span {
	for len(spans) > 0 && spans[len(spans)-1].End() >= next.Start() {
		next[0] = min(next.Start(), spans[len(spans)-1].Start())
		spans = spans[:len(spans)-1]
	}
	return append(spans, next)
}

func inCodePoints(field string, spans []page.Span) []page.Span {
	bytes, codePoints := 0, 0
	for i, span := range spans {
		for side, offset := range span {
			codePoints += utf8.RuneCountInString(field[bytes:offset])
			bytes, spans[i][side] = offset, codePoints
		}
	}
	return spans
}
