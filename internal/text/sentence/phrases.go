package sentence

import (
	"slices"
	"strings"
)

// Phrases is a set of phrases to look for among tokens, in any letter case.
type Phrases struct {
	byFirstWord map[string][][]string
}

// NewPhrases reads a list of phrases that commas part.
func NewPhrases(list string) Phrases {
	phrases := Phrases{map[string][][]string{}}
	for phrase := range strings.SplitSeq(list, ",") {
		var words []string
		for _, token := range Tokens(phrase) {
			words = append(words, token.Lower)
		}
		if len(words) > 0 {
			phrases.byFirstWord[words[0]] = append(phrases.byFirstWord[words[0]], words)
		}
	}
	return phrases
}

// Prefix returns the number of tokens in the longest phrase that tokens start with, or 0.
func (p Phrases) Prefix(tokens []Token) int {
	if len(tokens) == 0 {
		return 0
	}
	longest := 0
	for _, words := range p.byFirstWord[tokens[0].Lower] {
		if len(words) > longest && len(words) <= len(tokens) &&
			slices.EqualFunc(words, tokens[:len(words)], func(word string, token Token) bool { return word == token.Lower }) {
			longest = len(words)
		}
	}
	return longest
}

// Starts reports whether tokens start with one of the phrases.
func (p Phrases) Starts(tokens []Token) bool { return p.Prefix(tokens) > 0 }

// Index returns the place of the first phrase among tokens, or -1.
func (p Phrases) Index(tokens []Token) int {
	for i := range tokens {
		if p.Starts(tokens[i:]) {
			return i
		}
	}
	return -1
}

// In reports whether one of the phrases occurs among tokens.
func (p Phrases) In(tokens []Token) bool { return p.Index(tokens) >= 0 }
