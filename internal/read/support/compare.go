package support

import (
	"slices"

	"semantic-browser/internal/text/sentence"
)

// copyShare of their terms in common make a statement a copy of a sentence.
const copyShare = 0.75

// alters reports whether the statement copies a unit but swaps a detail, or adds or drops a negation.
// The swapped detail may well stand elsewhere on the page, so that is no excuse.
func (s *statement) alters(u *unit) bool {
	if min(s.terms.shareIn(u.terms), u.terms.shareIn(s.terms)) < copyShare {
		return false
	}
	own := detailsOf(u.text, false)
	swaps := len(s.missingFrom(&own)) > 0 && len(own.missingFrom(&s.details)) > 0
	swaps = swaps || hasNameBeyond(s.text, u.text) && hasNameBeyond(u.text, s.text)
	return swaps || own.negations != s.negations
}

// hasNameBeyond reports whether a text has a capitalised word, after its first, more often than another.
func hasNameBeyond(text, other string) bool {
	surplus, tokens := map[string]int{}, sentence.Tokens(text)
	for _, token := range tokens {
		surplus[token.Lower]++
	}
	for _, token := range sentence.Tokens(other) {
		surplus[token.Lower]--
	}
	return slices.ContainsFunc(tokens[min(1, len(tokens)):], func(t sentence.Token) bool { return t.IsCapitalized() && surplus[t.Lower] > 0 })
}

// subjectShare of a statement's terms in the evidence show that both speak of one matter.
const subjectShare = 0.4

// sharesSubject asks for the statement's first name too: that Paris was founded in 250 says nothing of Rome.
func (s *statement) sharesSubject(p *premise) bool {
	if len(s.names) > 0 && !slices.ContainsFunc(s.names[0], p.hasWord) {
		return false
	}
	return s.terms.shareIn(p.terms) >= subjectShare
}

func (s *statement) missingIn(p *premise) []string { return slices.Compact(s.missingFrom(&p.details)) }
