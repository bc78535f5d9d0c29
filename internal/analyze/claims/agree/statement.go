// Package agree tells which statements of a page support or contradict one
// another. It compares words and figures and knows nothing of the world, so it
// answers only where two statements are all but the same.
package agree

import (
	"slices"
	"strings"

	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

// Statement is an English sentence, cut down to what it says.
type Statement struct {
	// terms are the stems of the words that carry meaning, in order. A figure
	// other than a year stands among them as "#" and its unit.
	terms   []string
	figures []figure
	// cuts are the places where the statement could stop and still be true.
	cuts      []cut
	negations int
	// implied holds shorter statements that follow from this one.
	implied []*Statement
	// Named is set when a capital shows the subject to be a name, and Pronoun when a pronoun stands in.
	Named, Pronoun bool
	// partial is set for "some", "often" and their kin: both it and its denial can hold.
	partial bool
	// conditional statements are true only whole.
	conditional bool
	// once is set for what happens on one date only, such as a birth.
	once bool
}

type cut struct {
	terms, figures, negations int
	// atClause is set when what follows adds to the statement and does not narrow it.
	atClause bool
}

var (
	// fillers leave what a sentence says unchanged.
	fillers = sentence.Set(`a an the do does did has have had that also however indeed actually still yet but so thus therefore
		itself really there at in on of`)
	asides = sentence.NewPhrases(`in fact, in total, in all, a total of, of course, in reality, in short`)
	// Tense is kept: what "was" need not be.
	copulas = map[string]string{"is": "is", "are": "is", "am": "is", "was": "was", "were": "was"}
	// irregulars give the stem that "did not" brings out.
	irregulars = map[string]string{
		"won": "win", "wo": "will", "ca": "can", "rose": "rise", "fell": "fall", "grew": "grow", "made": "make", "took": "take", "paid": "pay",
		"sold": "sell", "met": "meet", "found": "find", "wrote": "write", "built": "build", "left": "leave", "led": "lead", "lost": "lose",
		"gave": "give", "began": "begin", "became": "become", "went": "go", "came": "come", "ran": "run", "held": "hold", "bought": "buy",
	}

	negators = sentence.Set(`not no never`)
	pronouns = sentence.Set(`it its he his she her they their them this these those i my we our you your it's here`)
	// possessives after the subject point back to it.
	possessives = sentence.Set(`its his her their`)
	partials    = sentence.Set(`some many few several sometimes often others other another either may might could`)
	conditions  = sentence.Set(`if unless when whenever until only except or whether without neither nor nobody none`)
	onceVerbs   = sentence.Set(`born died founded established opened built completed released launched published invented discovered
		signed formed created incorporated premiered ended began`)
	clauseMarks = sentence.Set(`; which but because`)
	narrowers   = sentence.Set(`, and in on at with after during near since while`)
)

// Parse cuts a sentence down.
func Parse(tokens []sentence.Token) *Statement {
	s := parse(tokens)
	if len(tokens) > 0 && !s.conditional {
		for _, reading := range readings(tokens) {
			s.implied = append(s.implied, parse(reading))
		}
	}
	return s
}

func parse(tokens []sentence.Token) *Statement {
	s := &Statement{}
	for i := 0; i < len(tokens); {
		word := tokens[i].Lower
		if clauseMarks[word] || narrowers[word] {
			s.cuts = append(s.cuts, cut{len(s.terms), len(s.figures), s.negations, clauseMarks[word] || startsClause(tokens[i:])})
		}
		if length := asides.Prefix(tokens[i:]); length > 0 {
			i += length
		} else if f, length := figureAt(tokens, i); length > 0 {
			s.addFigure(f)
			i += length
		} else {
			s.addWord(tokens[i], i == 0)
			i++
		}
	}
	return s
}

func startsClause(tokens []sentence.Token) bool {
	return len(tokens) > 1 && tokens[0].Lower == "," && (tokens[1].Lower == "and" || clauseMarks[tokens[1].Lower])
}

func (s *Statement) addFigure(f figure) {
	if last := len(s.terms) - 1; f.rough && last >= 0 {
		s.terms = s.terms[:last]
	}
	s.figures = append(s.figures, f)
	if !f.isYear {
		s.terms = append(s.terms, "#"+f.unit)
	}
}

func (s *Statement) addWord(token sentence.Token, opens bool) {
	word, negated := strings.CutSuffix(token.Lower, "n't")
	if word == "cannot" {
		word, negated = "can", true
	}
	if negated || negators[word] {
		s.negations++
	}
	s.partial, s.conditional = s.partial || partials[word], s.conditional || conditions[word]
	meansSubject := possessives[word] && len(s.terms) > 0
	s.Pronoun, s.once = s.Pronoun || pronouns[word] && !meansSubject, s.once || onceVerbs[word]
	// A capital letter after the first word is a label, as in "Plan A".
	if isLabel := token.Text == "A" && !opens; !token.IsWord() || negators[word] || fillers[word] && !isLabel {
		return
	}
	const subjectTerms = 2
	s.Named = s.Named || !opens && len(s.terms) < subjectTerms && token.IsCapitalized() && !text.StopWords("en")[word]
	s.terms = append(s.terms, stem(word))
}

func stem(word string) string {
	if copula, is := copulas[word]; is {
		return copula
	}
	if base, is := irregulars[word]; is {
		word = base
	}
	return text.Stem(strings.TrimSuffix(word, "'s"))
}

// Subject returns the stem of the statement's first word, or "".
func (s *Statement) Subject() string {
	if len(s.terms) == 0 {
		return ""
	}
	return s.terms[0]
}

// Mentions reports whether a stem is among the statement's.
func (s *Statement) Mentions(term string) bool { return slices.Contains(s.terms, term) }
