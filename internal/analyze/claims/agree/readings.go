package agree

import (
	"slices"
	"strings"

	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

const (
	// shortestAside, in tokens, tells "(born 4 May 1970)" from a bracket that narrows the subject, like "(Europe)".
	shortestAside = 4
	// longestSubject and mostModifiers bound the readings of one sentence.
	longestSubject = 8
	mostModifiers  = 4
)

// privatives make a thing not what its noun says: a former minister is no minister.
var privatives = sentence.Set(`former ex fake fictional fictitious false alleged so would proposed planned future upcoming potential
	possible retired defunct non toy artificial aspiring deputy vice assistant half`)

// readings returns shorter sentences that follow from one: it without its
// aside, and "X is a series" from "X is an animated series for children".
func readings(tokens []sentence.Token) [][]sentence.Token {
	var shorter [][]sentence.Token
	if start, end := asideOf(tokens); end > 0 {
		tokens = slices.Concat(tokens[:start], tokens[end+1:])
		shorter = append(shorter, tokens)
	}
	verb := slices.IndexFunc(tokens, func(t sentence.Token) bool { return copulas[t.Lower] != "" })
	if verb < 1 || verb > longestSubject || verb+1 == len(tokens) || tokens[verb+1].Lower != "a" && tokens[verb+1].Lower != "an" {
		return shorter
	}
	lead, kind := tokens[:verb+2], kindOf(tokens[verb+2:])
	for first := max(0, len(kind)-1-mostModifiers); first < len(kind); first++ {
		shorter = append(shorter, slices.Concat(lead, kind[first:]))
	}
	if len(kind) > 2 {
		shorter = append(shorter, slices.Concat(lead, kind[:1], kind[len(kind)-1:]))
	}
	return shorter
}

// asideOf finds the brackets, or the commas, of an aside right after the subject.
func asideOf(tokens []sentence.Token) (start, end int) {
	for i, token := range tokens[:min(len(tokens)-1, longestSubject)] {
		closer := ")"
		if next := tokens[i+1].Lower; token.Lower == "," && (next == "which" || next == "who") {
			closer = ","
		} else if token.Lower != "(" {
			continue
		}
		if length := slices.IndexFunc(tokens[i+1:], func(t sentence.Token) bool { return t.Lower == closer }); length >= shortestAside {
			return i, i + 1 + length
		}
	}
	return 0, 0
}

// kindOf returns the words of the noun phrase that tokens start with, or nil if they may not be cut.
func kindOf(tokens []sentence.Token) []sentence.Token {
	for i, token := range tokens {
		switch {
		case privatives[token.Lower], token.Lower == "-", token.Lower == "of", token.Lower == "and", token.Lower == "or":
			return nil
		case !token.IsWord(), text.StopWords("en")[token.Lower]:
			return tokens[:i]
		case i > 0 && i+1 < len(tokens) && strings.HasSuffix(token.Lower, "ed") && text.StopWords("en")[tokens[i+1].Lower]:
			return tokens[:i] // "a series created by"
		}
	}
	return tokens
}
