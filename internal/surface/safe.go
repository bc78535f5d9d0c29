package surface

import (
	"strings"
	"unicode"
)

// clean puts a text on one line: every line break, control and run of white
// space becomes one space, and what cannot be seen is removed. That covers bidi
// controls, zero-width characters, tag characters and variation selectors.
func clean(text string) string {
	if isClean(text) {
		return text
	}
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, text)), " ")
}

// isClean recognises printable ASCII with single spaces, which most text is.
func isClean(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		switch c := text[i]; {
		case c < ' ', c > '~', c == ' ' && previous == ' ':
			return false
		}
		previous = text[i]
	}
	return previous != ' '
}

// escapes keeps a text within its quotes and the fence. Angle brackets are
// spelt out rather than deleted, since "< 5 ms" is not "5 ms", and so is each
// character that Unicode normalisation turns into a bracket or a quote.
var escapes = strings.NewReplacer(
	`\`, `\\`, "＼", `\\`, "﹨", `\\`, `"`, `\"`, "＂", `\"`,
	"<", "&lt;", "＜", "&lt;", "﹤", "&lt;", "≮", "&nlt;",
	">", "&gt;", "＞", "&gt;", "﹥", "&gt;", "≯", "&ngt;",
)

// quote takes a clean text.
func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// token writes a unit, version or locale, in quotes only if it needs them.
func token(text string) string {
	text = clean(text)
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("%/+°$€£¥", r) }) {
		return text
	}
	return quote(text)
}

// isPlainWord reports whether a text could be taken for nothing but a string.
func isPlainWord(text string) bool {
	switch text {
	case "", "true", "false", "null", "Infinity":
		return false
	}
	first := text[0] | 0x20
	return first >= 'a' && first <= 'z' && !strings.ContainsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool {
	if r > unicode.MaxASCII {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' || r == '.'
}

// clip cuts a text to a number of characters, the last of which is then an ellipsis.
func clip(text string, limit int) string {
	count, last := 0, 0
	for offset := range text {
		if count == limit {
			return text[:last] + "…"
		}
		count, last = count+1, offset
	}
	return text
}
