// Package agree checks the figures of a page's sentences against its tables.
package agree

import (
	"slices"
	"strings"

	"semantic-browser/internal/text"
	"semantic-browser/internal/text/figure"
	"semantic-browser/internal/text/sentence"
)

// Statement is an English sentence, cut down to what it says.
type Statement struct {
	// terms are the stems of the words that carry meaning, in order. A figure
	// other than a year stands among them as "#" and its unit.
	terms   []string
	figures []figure.Figure
	negated bool
	// partial is set for "some", "often" and their kin: both it and its denial can hold.
	partial     bool
	conditional bool
}

var (
	// fillers leave what a sentence says unchanged.
	fillers = sentence.Set(`a an the do does did has have had that also however indeed actually still yet but so thus therefore
		itself really there at in on of`)
	asides = sentence.NewPhrases(`in fact, in total, in all, a total of, of course, in reality, in short`)
	// irregulars give the stem that a column's name would have.
	irregulars = map[string]string{
		"won": "win", "wo": "will", "ca": "can", "rose": "rise", "fell": "fall", "grew": "grow", "made": "make", "took": "take", "paid": "pay",
		"sold": "sell", "met": "meet", "found": "find", "wrote": "write", "built": "build", "left": "leave", "led": "lead", "lost": "lose",
		"gave": "give", "began": "begin", "became": "become", "went": "go", "came": "come", "ran": "run", "held": "hold", "bought": "buy",
	}
	partials   = sentence.Set(`some many few several sometimes often others other another either may might could`)
	conditions = sentence.Set(`if unless when whenever until only except or whether without neither nor nobody none`)
)

// Parse cuts a sentence down.
func Parse(tokens []sentence.Token) *Statement {
	s := &Statement{}
	for i := 0; i < len(tokens); {
		if length := asides.Prefix(tokens[i:]); length > 0 {
			i += length
		} else if f, length := figure.At(tokens, i); length > 0 {
			s.addFigure(f)
			i += length
		} else {
			s.addWord(tokens[i], i == 0)
			i++
		}
	}
	return s
}

func (s *Statement) addFigure(f figure.Figure) {
	if last := len(s.terms) - 1; f.Rough && last >= 0 {
		s.terms = s.terms[:last]
	}
	s.figures = append(s.figures, f)
	if !f.IsYear {
		s.terms = append(s.terms, "#"+f.Unit)
	}
}

func (s *Statement) addWord(token sentence.Token, opens bool) {
	word := token.Lower
	s.negated = s.negated || token.Negates()
	s.partial, s.conditional = s.partial || partials[word], s.conditional || conditions[word]
	// A capital letter after the first word is a label, as in "Plan A".
	isLabel := token.Text == "A" && !opens
	if isFiller := fillers[word] && !isLabel; isFiller || !token.IsWord() {
		return
	}
	if base, is := irregulars[word]; is {
		word = base
	}
	s.terms = append(s.terms, text.Stem(strings.TrimSuffix(word, "'s")))
}

// Mentions reports whether a stem is among the statement's.
func (s *Statement) Mentions(term string) bool { return slices.Contains(s.terms, term) }
