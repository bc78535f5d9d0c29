package entities

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/text/sentence"
)

func startsUpper(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

func hasUpper(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func isLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r) && !hasUpper(s)
}

func isUpper(s string) bool { return hasUpper(s) && !strings.ContainsFunc(s, unicode.IsLower) }

func isPunctuation(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return !unicode.IsLetter(r) && !unicode.IsNumber(r)
}

// allOrdinary reports whether nothing but capitals could make the words a name.
func allOrdinary(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool {
		return hasLetter(w.text) && len(w.text) > 1 && tagger.UsageOf(w.folded) != tagger.Ordinary
	})
}

// habits record how one page uses its words.
type habits struct {
	small map[string]bool // written in small letters, in prose
	code  map[string]bool // written as code
	words int
}

func habitsOf(ctx context.Context, passages []*passage) habits {
	h := habits{small: map[string]bool{}, code: map[string]bool{}}
	for _, p := range until.Done(ctx, passages) {
		h.words += len(p.words)
		for _, w := range until.Done(ctx, p.words) {
			switch {
			case w.code:
				h.code[w.text] = true
			case w.text == w.folded:
				h.small[w.text] = true
			}
		}
	}
	return h
}

// alsoSmall reports whether the page has each of the words in small letters too.
func (h habits) alsoSmall(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !h.small[w.folded] })
}

var setOf = sentence.Set
