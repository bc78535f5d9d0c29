package cite

import "unicode"

const (
	zeroWidthJoiner = '\u200d'
	// blackFlag, with tags after it, is the flag of a region such as Wales.
	blackFlag = '🏴'
)

// isPictograph is true of the symbols from the arrows on, where all emoji that form sequences lie.
func isPictograph(r rune) bool { return r >= '←' && unicode.IsSymbol(r) }
func isSkinTone(r rune) bool   { return '\U0001f3fb' <= r && r <= '\U0001f3ff' }
func isFlagLetter(r rune) bool { return '\U0001f1e6' <= r && r <= '\U0001f1ff' }
func isTag(r rune) bool        { return '\U000e0020' <= r && r <= '\U000e007f' }

// shapesEmoji reports whether the invisible character that starts rest makes
// another emoji of the one that ends chars.
func shapesEmoji(chars []char, rest []rune) bool {
	if len(chars) == 0 {
		return false
	}
	before := chars[len(chars)-1].r
	if rest[0] == zeroWidthJoiner {
		return isPictograph(before) && len(rest) > 1 && isPictograph(rest[1])
	}
	return isTag(rest[0]) && (before == blackFlag || isTag(before))
}

// scanEmoji returns the end of a sequence that readers see as one picture (Unicode TS 51).
func (l *lexer) scanEmoji(start int) int {
	end := start + 1
	if isFlagLetter(l.at(start)) && isFlagLetter(l.at(end)) {
		return end + 1
	}
	for l.at(end-1) == zeroWidthJoiner || l.at(end) == zeroWidthJoiner || isSkinTone(l.at(end)) || isTag(l.at(end)) {
		end++
	}
	return end
}
