package pdf

import (
	"math"
	"strings"
	"unicode"
)

// In heights of the larger of two words: a gap under touchGap is no space, type
// under scriptScale is an index, and one whose foot is raisedBy higher is a power.
const touchGap, scriptScale, raisedBy = 0.05, 0.9, 0.15

// joinWords spells powers and indices as they are spelled for HTML: 10^3, H2O.
// Poppler makes a word of each, which would read as a second number.
func joinWords(words []pdfLine) string {
	var text strings.Builder
	afterIndex := false
	for i, word := range words {
		if i > 0 {
			between := separator(words[i-1], word, afterIndex)
			text.WriteString(between)
			afterIndex = between == ""
		}
		text.WriteString(word.text)
	}
	return text.String()
}

func separator(before, word pdfLine, afterIndex bool) string {
	first := firstRune(word.text)
	shrinks, grows := word.height < scriptScale*before.height, before.height < scriptScale*word.height
	raised := before.top+before.height-(word.top+word.height) > raisedBy*before.height
	switch {
	case math.Abs(word.left-before.right) > touchGap*max(before.height, word.height):
		return " "
	case shrinks && raised && (unicode.IsDigit(first) || first == '-' || first == '−'):
		return "^"
	case shrinks && !raised && unicode.IsDigit(first) && unicode.IsLetter(lastRune(before.text)),
		grows && (unicode.IsPunct(first) || afterIndex && unicode.IsLetter(first)):
		return ""
	}
	return " "
}
