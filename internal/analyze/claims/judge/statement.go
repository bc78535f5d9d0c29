package judge

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/text/sentence"
)

const (
	// fewestWords allows "Galois died young."
	fewestWords = 3
	// mostTokens is far beyond any sentence; such a run is a list or a dump.
	mostTokens = 200
	// Never is the log odds of what cannot be.
	Never = -math.MaxFloat32
)

// Statement returns the log odds that the sentence is a statement, and no question, instruction, lead-in or label.
func (s *Sentence) Statement() float32 {
	words, last := 0, s.word(len(s.Tokens)-1)
	for _, token := range s.Tokens {
		if token.IsWord() {
			words++
		}
	}
	switch {
	case words < fewestWords || len(s.Tokens) > mostTokens || last == ":" || s.word(0) == "©":
		return Never
	case s.speaker != "" && s.contentKind(s.speakerVerb) == "quote" && last == `"`:
		return 1 // `Lee asked, "Is it safe?"`
	case sentence.Asks(s.Text):
		return Never
	}
	return statements().Score(s.StatementFeatures())
}

// StatementFeatures describes the sentence's grammar: how each clause opens, and where its verbs may be.
func (s *Sentence) StatementFeatures() []string {
	if s.statement != nil {
		return s.statement
	}
	closed := strconv.FormatBool(sentence.Ends(s.Text))
	features := []string{"t closed " + closed, "last " + s.class(len(s.Tokens)-1)}
	tags := make([]string, len(s.Tokens)+2)
	for i := range s.Tokens {
		tags[i] = s.tag(i)
	}
	previous := ""
	for i, tag := range tags[:len(s.Tokens)] {
		features = append(features, "t has "+tag+" "+closed, "vv "+previous+" "+tag, "vvv "+previous+" "+tag+" "+tags[i+1])
		if i == 0 || !s.Tokens[i-1].IsWord() && previous != "-" {
			opening := "open " + previous + " "
			features = append(features, opening+s.word(i), "t "+opening+tag, "t "+opening+tag+" "+tags[i+1], opening+tag+" "+tags[i+1]+" "+tags[i+2])
		}
		previous, features = tag, append(features, "word "+s.word(i))
	}
	slices.Sort(features)
	s.statement = slices.Clip(slices.Compact(features))
	return s.statement
}

// tag refines a token's class by whether the word can be a verb.
func (s *Sentence) tag(i int) string {
	word, class := s.word(i), s.classes[i]
	if class == className || class == word {
		return class
	}
	for n, base := range []string{word, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es"), strings.TrimSuffix(word, "ies") + "y"} {
		if weight, isVerb := verbs()[base]; isVerb && class != classPast {
			tag := "NOUNVERB"
			if weight > 0 {
				tag = "VERB"
			}
			return tag + strings.Repeat("S", min(n, 1))
		}
	}
	return class
}
