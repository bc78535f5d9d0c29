package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestWord bounds how far a decision looks to either side, which keeps Split linear.
const longestWord = 48

func isTerminal(char rune) bool {
	if char < utf8.RuneSelf {
		return char == '.' || char == '!' || char == '?'
	}
	return char == '…' || char == '།' || char == '\u037e' || unicode.Is(unicode.Sentence_Terminal, char)
}

// isWide reports whether a terminal mark needs no space after it.
func isWide(char rune) bool { return strings.ContainsRune("。！？｡।॥።။។", char) }

func isCloser(char rune) bool {
	return char == '"' || char == '\'' || unicode.In(char, unicode.Pe, unicode.Pf)
}

func isOpener(char rune) bool {
	return char == '"' || char == '\'' || unicode.In(char, unicode.Ps, unicode.Pi)
}

// isIdentifier recognises names that start a sentence in lower case: iPhone, os.path, open().
func isIdentifier(word string) bool {
	return !strings.HasSuffix(word, ".") && !strings.HasSuffix(word, ".,") &&
		strings.ContainsFunc(word[1:], func(char rune) bool {
			return unicode.IsUpper(char) || char == '_' || char == '(' || char == '.'
		})
}

func first(text string) rune {
	char, _ := utf8.DecodeRuneInString(text)
	return char
}

func last(text string) rune {
	char, _ := utf8.DecodeLastRuneInString(text)
	return char
}

func skipSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
}

func firstWord(text string) string {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	text = text[:min(len(text), longestWord)]
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// cutLastWord splits text before its last run of letters, digits and full stops.
func cutLastWord(text string) (rest, word string) {
	tail := text[max(0, len(text)-longestWord):]
	length := len(tail) - len(strings.TrimRightFunc(tail, func(char rune) bool {
		return char == '.' || char == '\'' || char == '’' || unicode.In(char, unicode.L, unicode.M, unicode.Nd)
	}))
	return text[:len(text)-length], strings.TrimLeft(text[len(text)-length:], "'")
}
