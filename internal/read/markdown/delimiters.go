package markdown

import (
	"strings"
	"unicode"
)

// fitFormatting narrows or drops the formatting of a line wherever CommonMark would
// not read it back, since a stray delimiter would change the text. Afterwards
// links hold whole styles, and styles hold whole code spans.
func fitFormatting(line []char, inTable bool) {
	for start, end := range runs(line, linkOf) {
		trim(line[start:end], func(c *char) { c.link = 0 })
	}
	for start, end := range runs(line, linkOf) {
		keepNumbersWhole(line[start:end])
		fitCode(line[start:end], inTable)
		fitStyles(line[start:end])
	}
}

// keepNumbersWhole takes the emphasis off a number that has it only in part, as a price with bold units does.
func keepNumbersWhole(chars []char) {
	for start := 0; start < len(chars); start++ {
		end, isMixed := start, false
		for ; isInNumber(chars, end); end++ {
			isMixed = isMixed || chars[end].style != chars[start].style
		}
		for ; start < end; start++ {
			if isMixed && chars[start].style != deleted {
				chars[start].style = 0
			}
		}
	}
}

func isInNumber(chars []char, i int) bool {
	isDigitAt := func(at int) bool { return unicode.IsDigit(runeAt(chars, at)) }
	switch r := runeAt(chars, i); {
	case r == '.' || r == ',':
		return isDigitAt(i-1) && isDigitAt(i+1)
	case unicode.Is(unicode.Sc, r):
		return isDigitAt(i-1) || isDigitAt(i+1)
	}
	return isDigitAt(i)
}

func fitCode(chars []char, inTable bool) {
	unset := func(c *char) { c.code = false }
	for start, end := range runs(chars, isCode) {
		if !chars[start].code {
			continue
		}
		span := trim(chars[start:end], unset)
		// Tables and link definitions are parsed before code spans are.
		text := textOf(span)
		leaks := inTable && strings.Contains(text, `\|`) || chars[start].link != 0 && strings.Contains(text, "]:")
		for i := range span {
			span[i].code, span[i].style = !leaks, span[0].style
		}
	}
}

// fitStyles keeps each delimiter flanking: inside it is no blank, and there
// is a letter inside it or else a blank or punctuation outside.
func fitStyles(chars []char) {
	for start, end := range runs(chars, styleOf) {
		set := chars[start].style
		if set == 0 {
			continue
		}
		from, to := start, end
		for from < to && (!canDelimit(chars[from], runeAt(chars, from-1)) || touches(chars, from, start, set)) {
			from = skip(chars, from, +1)
		}
		for from < to && !canDelimit(chars[to-1], runeAt(chars, to)) {
			to = skip(chars, to-1, -1) + 1
		}
		for i := start; i < end; i++ {
			if i < from || i >= to {
				chars[i].style = 0
			}
		}
	}
}

// touches reports whether an opening delimiter at i would fuse with the closing one before it.
func touches(chars []char, i, start int, set style) bool {
	return i == start && i > 0 && chars[i-1].style != 0 && chars[i-1].style != deleted && set != deleted
}

// skip steps over one character, or over a whole code span.
func skip(chars []char, i, step int) int {
	for 0 <= i+step && i+step < len(chars) && chars[i].code && chars[i+step].code {
		i += step
	}
	return i + step
}

func canDelimit(inside char, outside rune) bool {
	// A parser counts an escaped tilde beside a delimiter as part of it.
	if isBlank(inside) || inside.style == deleted && (inside.r == '~' || outside == '~') {
		return false
	}
	return !inside.code && isAlphanumeric(inside.r) ||
		outside == '\t' || unicode.In(outside, unicode.Zs, unicode.P) || outside < unicode.MaxASCII && unicode.IsSymbol(outside)
}

func isAlphanumeric(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
