package words

import (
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
}

// NewHighlighter marks the query's words and phrases, and the terms to which
// a back end corrected them.
func NewHighlighter(query *Query, corrections []string) *Highlighter {
	h := &Highlighter{terms: map[string]bool{}, phrases: query.Phrases}
	for _, word := range query.Words {
		h.terms[word.Term] = !word.Optional && (!word.Quoted || len(query.Phrases) == 0)
		if word.Prefix {
			h.prefixes = append(h.prefixes, word.Form)
		}
	}
	for _, term := range corrections {
		h.terms[term] = true
	}
	return h
}

// Find returns the first matches in field, in code points, in order and apart.
func (h *Highlighter) Find(field string, limit int) []page.Span {
	if len(h.terms) == 0 || limit <= 0 {
		return nil
	}
	var found []page.Span // In bytes, until the end.
	var sequence []text.Token
	for token := range text.Tokens(field) {
		if h.matches(token) {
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

func (h *Highlighter) matches(token text.Token) bool {
	return h.terms[token.Term] || slices.ContainsFunc(h.prefixes, func(prefix string) bool {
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
