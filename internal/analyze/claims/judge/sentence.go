package judge

import (
	"strings"
	"unicode"

	"semantic-browser/internal/text/sentence"
)

// Sentence is a sentence whose words have been given classes.
type Sentence struct {
	Text   string
	Tokens []sentence.Token
	// classes holds a class for each token. A function word or a mark is its own class.
	classes []string
	// speaker is whom the sentence attributes its content to, by the token at speakerVerb.
	speaker     string
	speakerVerb int
	// checkable and statement are its features, which several models read.
	checkable, statement []string
}

// Forget frees the features that the sentence has kept. They are worked out again if need be.
func (s *Sentence) Forget() { s.checkable, s.statement = nil, nil }

// The open classes, which stand in for parts of speech.
const (
	className     = "NAME"
	classNumber   = "NUM"
	classYear     = "YEAR"
	classPast     = "PAST"
	classGerund   = "ING"
	classAdverb   = "LY"
	classPlural   = "S" // or a verb in the third person
	classOpinion  = "OPINION"
	classChange   = "CHANGE"
	classTime     = "TIME"
	classAbstract = "TION"
	classWord     = "WORD"
)

// Parse prepares a sentence for judging.
func Parse(text string) *Sentence {
	s := &Sentence{Text: text, Tokens: sentence.Tokens(text)}
	s.classes = make([]string, len(s.Tokens))
	opening := true
	for i, token := range s.Tokens {
		s.classes[i] = classOf(token, opening)
		opensSpeech := token.Lower == `"` && (s.word(i-1) == "," || s.word(i-1) == ":")
		opening = opening && !token.IsWord() || opensSpeech
	}
	s.speaker, s.speakerVerb = s.attribution()
	return s
}

func classOf(token sentence.Token, opening bool) string {
	word := token.Lower
	switch {
	case !token.IsWord():
		return word
	case isYear(word):
		return classYear
	case token.IsNumber(), numberWords[word]:
		return classNumber
	case !opening && token.IsCapitalized() && !speakerWords[word]:
		return className
	case functionWords[word]:
		return word
	case opinionWords[word]:
		return classOpinion
	case changeWords[word]:
		return classChange
	case timeWords[word]:
		return classTime
	}
	return classByEnding(word)
}

func classByEnding(word string) string {
	ends := func(suffix string) bool { return len(word) > len(suffix)+1 && strings.HasSuffix(word, suffix) }
	switch {
	case irregularPast[word], ends("ed") && !ends("eed") && word != "need":
		return classPast
	case ends("ing") && !strings.HasSuffix(word, "thing"):
		return classGerund
	case ends("ly"):
		return classAdverb
	case ends("tion"), ends("ment"), ends("ity"), ends("ness"):
		return classAbstract
	case ends("s") && !ends("ss") && !ends("'s") && !ends("us"):
		return classPlural
	}
	return classWord
}

func isYear(word string) bool {
	word = strings.TrimSuffix(word, "s")
	return len(word) == 4 && word >= "1000" && word < "2100" && strings.TrimFunc(word, unicode.IsDigit) == ""
}

// word returns a token in lower case, and "" off either end.
func (s *Sentence) word(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[i].Lower
}

// class returns a token's class, and "" off either end.
func (s *Sentence) class(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.classes[i]
}

// stem returns the start of a word, where its inflections meet.
func stem(word string) string {
	const letters = 5
	seen := 0
	for offset := range word {
		if seen++; seen > letters {
			return word[:offset]
		}
	}
	return word
}
