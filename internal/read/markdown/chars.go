package markdown

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// char is one code point of a block, and how it is set.
type char struct {
	r      rune
	origin int32
	// link counts from 1 into the block's links.
	link  int32
	style style
	code  bool
	// raw is set for a checkbox, whose brackets are Markdown's own.
	raw bool
	// omitted is set for what a caller's selectors leave out.
	omitted bool
}

// style is a set of kinds of emphasis.
type style uint8

const (
	emphasis style = 1 << iota
	strong
	deleted
)

var delimiters = [...]string{emphasis: "*", strong: "**", emphasis | strong: "***", deleted: "~~"}

// plain returns text that has no formatting and no known place on the page.
func plain(text string) []char {
	chars := make([]char, 0, len(text))
	for _, r := range text {
		chars = append(chars, char{r: printable(r), origin: nowhere})
	}
	return chars
}

// printable keeps escape sequences away from a terminal that shows the Markdown.
func printable(r rune) rune {
	switch {
	case ' ' <= r && r <= '~', r == '\n' || r == '\t' || !unicode.IsControl(r):
		return r
	case unicode.IsSpace(r):
		return ' '
	}
	return unicode.ReplacementChar
}

// runs yields the bounds of each stretch of chars that agree in key.
func runs[K comparable](chars []char, key func(char) K) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, end := 0, 0; start < len(chars); start = end {
			for first := key(chars[start]); end < len(chars) && key(chars[end]) == first; {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

func linkOf(c char) int32   { return c.link }
func styleOf(c char) style  { return c.style }
func isCode(c char) bool    { return c.code }
func isOmitted(c char) bool { return c.omitted }
func isBreak(c char) bool   { return c.r == '\n' }

// isBlank includes the byte order mark, which parsers drop at a document's start.
func isBlank(c char) bool { return unicode.IsSpace(c.r) || c.r == '\ufeff' }

// trim drops the blanks at both ends, calling shed on each.
func trim(chars []char, shed func(*char)) []char {
	for ; len(chars) > 0 && isBlank(chars[0]); chars = chars[1:] {
		shed(&chars[0])
	}
	for ; len(chars) > 0 && isBlank(chars[len(chars)-1]); chars = chars[:len(chars)-1] {
		shed(&chars[len(chars)-1])
	}
	return chars
}

func trimmed(chars []char) []char { return trim(chars, func(*char) {}) }

// withoutOmitted closes the gaps that a caller's selectors leave. Outside code, one space parts the words around a gap.
func withoutOmitted(chars []char, isCode bool) []char {
	if !slices.ContainsFunc(chars, isOmitted) {
		return chars
	}
	kept := make([]char, 0, len(chars))
	for start, end := range runs(chars, isOmitted) {
		run, last := chars[start:end], runeAt(kept, len(kept)-1)
		switch {
		case run[0].omitted:
			continue
		case isCode || start == 0:
		case last == ' ' && run[0].r == ' ':
			run = run[1:]
		case len(kept) > 0 && kept[len(kept)-1].raw && !isBlank(run[0]), isAlphanumeric(last) && !isBlank(run[0]) && !unicode.IsPunct(run[0].r):
			kept = append(kept, char{r: ' ', origin: nowhere})
		}
		kept = append(kept, run...)
	}
	return kept
}

// oneLine returns a copy for a place that cannot hold a line break.
func oneLine(chars []char) []char {
	line := slices.Clone(trimmed(chars))
	for i := range line {
		if isBreak(line[i]) {
			line[i].r = ' '
		}
	}
	return line
}

func textOf(chars []char) string {
	text := make([]rune, len(chars))
	for i, c := range chars {
		text[i] = c.r
	}
	return string(text)
}

// runeAt reads past either end as a space.
func runeAt(chars []char, i int) rune {
	if i < 0 || i >= len(chars) {
		return ' '
	}
	return chars[i].r
}

// backticks returns a fence that is longer than any run of them in chars.
func backticks(chars []char, least int) string {
	for start, end := range runs(chars, func(c char) rune { return c.r }) {
		if chars[start].r == '`' {
			least = max(least, end-start+1)
		}
	}
	return strings.Repeat("`", least)
}
