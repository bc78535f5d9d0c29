package sentence

import (
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"

	"semantic-browser/internal/text"
)

// Token is a word, a number or a punctuation mark.
type Token struct {
	Range
	Text string
	// Lower is Text in lower case, with straight quotes and apostrophes.
	Lower string
}

// IsWord reports whether the token is a word or a number.
func (t Token) IsWord() bool { return unicode.In(first(t.Text), unicode.L, unicode.Nd) }

// IsNumber reports whether the token starts with a digit.
func (t Token) IsNumber() bool { return unicode.IsDigit(first(t.Text)) }

// IsCapitalized reports whether the token starts with a capital.
func (t Token) IsCapitalized() bool { return unicode.IsUpper(first(t.Text)) }

// IsUnspaced reports whether the token is of a script that sets no spaces
// between words. Such a token is mostly one character, not one word.
func (t Token) IsUnspaced() bool { return text.IsUnspaced(first(t.Text)) }

// Tokens splits text at Unicode's word boundaries, and drops the white space.
func Tokens(text string) []Token {
	const bytesPerToken = 5
	tokens := make([]Token, 0, len(text)/bytesPerToken+1)
	for segments := words.FromString(text); segments.Next(); {
		if word := segments.Value(); !unicode.IsSpace(first(word)) {
			tokens = append(tokens, Token{Range{segments.Start(), segments.End()}, word, strings.Map(fold, word)})
		}
	}
	return tokens
}

func fold(char rune) rune {
	switch char {
	case '‘', '’':
		return '\''
	case '“', '”', '„':
		return '"'
	case '\u00ad':
		return -1
	}
	return unicode.ToLower(char)
}
