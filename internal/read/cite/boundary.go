package cite

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// groupDigits is the size of the groups in "1 000 000".
	groupDigits = 3
	// maxUnitLetters tells a unit with a power, as "km²", from a word with a footnote.
	maxUnitLetters = 2

	ideographicNumerals  = "〇零一二两三四五六七八九十百千万萬亿億兆"
	ideographicNegations = "不没沒未非无無勿莫负負"
)

// scales are the words that belong to the number before them.
var scales = strings.Fields(`hundred thousand million billion trillion millions milliard milliards
	millionen milliarde milliarden mio mrd millones milhões milioni miliardi`)

// joins reports whether lexeme i continues a word or number, so that a quote
// can neither start with it nor end before it.
func (l *lexer) joins(i int) bool {
	switch {
	case i <= 0 || i >= len(l.lexemes):
		return false
	case !l.touches(i):
		return l.continuesNumber(i)
	case l.splitsCharacter(i):
		return true
	}
	return l.continuesWord(i) || l.isSuffix(i) || l.isPrefix(i-1) || l.bridges(i) || l.bridges(i-1)
}

// splitsCharacter reports whether lexeme i and the one before come from one code point, such as "½".
func (l *lexer) splitsCharacter(i int) bool { return l.span(i-1).End() > l.span(i).Start() }

// touches reports whether no white space stands before lexeme i.
func (l *lexer) touches(i int) bool {
	if i <= 0 || i >= len(l.lexemes) {
		return false
	}
	return !slices.ContainsFunc(l.gap(i), func(c char) bool { return unicode.IsSpace(c.r) })
}

func (l *lexer) gap(i int) []char { return l.chars[l.lexemes[i-1].end:l.lexemes[i].start] }
func (l *lexer) first(i int) rune { return l.chars[l.lexemes[i].start].r }
func (l *lexer) size(i int) int   { return int(l.lexemes[i].end - l.lexemes[i].start) }

// continuesNumber is true of the second part of "12 000" and "12 million".
func (l *lexer) continuesNumber(i int) bool {
	if gap := l.gap(i); l.lexemes[i-1].kind != number || len(gap) != 1 || gap[0].r != ' ' {
		return false
	}
	if l.lexemes[i].kind != number {
		return slices.Contains(scales, l.key(i))
	}
	start := int(l.lexemes[i].start)
	return l.size(i-1) <= groupDigits && l.skip(start, unicode.IsDigit)-start == groupDigits
}

// continuesWord is true within "B52", "km²" and "十五".
func (l *lexer) continuesWord(i int) bool {
	left, right := l.lexemes[i-1].kind, l.lexemes[i].kind
	if left.isSpelled() && right.isSpelled() {
		return len(l.gap(i)) == 0 || left == number || l.size(i-1) <= maxUnitLetters
	}
	isNumeral := func(i int) bool {
		return l.lexemes[i].kind == number || strings.ContainsRune(ideographicNumerals, l.first(i))
	}
	isKatakana := func(i int) bool { return l.first(i) == 'ー' || unicode.Is(unicode.Katakana, l.first(i)) }
	return left.isWordLike() && right.isWordLike() &&
		(isNumeral(i-1) && isNumeral(i) || isKatakana(i-1) && isKatakana(i) || strings.ContainsRune(ideographicNegations, l.first(i-1)))
}

// isSuffix is true of the symbols in "5%", "10^3", "C++" and "a_".
func (l *lexer) isSuffix(i int) bool {
	left := l.lexemes[i-1].kind
	switch l.first(i) {
	case '%', '‰':
		return left == number
	case '^':
		return left == number || left == word && l.size(i-1) <= maxUnitLetters
	case '+', '#':
		return left == word && l.size(i-1) == 1 || l.first(i-1) == '+'
	case '_':
		return left.isSpelled()
	}
	return false
}

// isPrefix is true of the symbols in "-5", "-$5", "v.5", "^3" and "_a".
func (l *lexer) isPrefix(i int) bool {
	r, right := l.first(i), l.lexemes[i+1].kind
	switch {
	case l.lexemes[i].kind == sign || r == '^':
		return true
	case l.lexemes[i].kind == dash:
		return r != emDash && l.size(i) == 1 && l.startsAmount(int(l.lexemes[i].end))
	case r == '_':
		return right.isSpelled()
	case r == '.':
		return right == number && l.at(int(l.lexemes[i].start)-1) != '.'
	}
	return unicode.Is(unicode.Sc, r) && l.touches(i) && isDash(l.first(i-1)) && l.isPrefix(i-1)
}

// bridges is true of the symbols in "non-toxic", "can't", "U.S", "3–5" and "10:30".
func (l *lexer) bridges(i int) bool {
	if l.lexemes[i].kind.isWordLike() || !l.touches(i) || !l.touches(i+1) {
		return false
	}
	left, right := l.lexemes[i-1].kind, l.lexemes[i+1].kind
	if !left.isSpelled() || !right.isSpelled() {
		return false
	}
	switch r := l.first(i); {
	case left == number && right == number:
		return isDash(r) || strings.ContainsRune("/:'×*·", r)
	case r == '.':
		// A capital after a longer word starts a sentence that lacks its space.
		return l.size(i-1) == 1 || !unicode.IsUpper(l.first(i+1))
	default:
		return l.size(i) == 1 && strings.ContainsRune("-'`&@", r)
	}
}
