package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The number of rows in the model's tables of hashed features.
const (
	ShapeRows = 1 << 11
	PieceRows = 1 << 14
)

// Fold returns a word in lower case, without accents or typographic variants.
func Fold(word string) string {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return strings.Map(foldRune, norm.NFKD.String(word))
		}
	}
	return strings.ToLower(word)
}

func foldRune(r rune) rune {
	switch {
	case r == softHyphen, '\u0300' <= r && r <= '\u036f':
		return -1
	case r == '‘', r == '’':
		return '\''
	case r == '“', r == '”':
		return '"'
	case r == '‐':
		return '-'
	}
	return unicode.ToLower(r)
}

// Key identifies a folded word in the model's lexicon.
func Key(folded string) uint32 { return uint32(newHash('w').addString(folded)) }

// Shape returns the row for a word's pattern of capitals, small letters, digits
// and marks. "McCain" and "McAdams" share one.
func Shape(word string) int {
	const longestRun, mostRuns = 4, 5 // longer patterns are too rare to learn
	sum, last, run, runs := newHash('s'), rune(0), 0, 0
	for _, r := range word {
		class := classOf(r)
		if class == 0 {
			continue
		}
		if class != last {
			last, run = class, 0
			if runs++; runs > mostRuns {
				break
			}
		}
		if run++; run <= longestRun {
			sum = sum.add(class)
		}
	}
	return sum.row(ShapeRows)
}

func classOf(r rune) rune {
	switch {
	case unicode.IsUpper(r):
		return 'X'
	case unicode.IsLower(r):
		return 'x'
	case unicode.IsDigit(r):
		return '0'
	case unicode.IsLetter(r):
		return 'o'
	case r == softHyphen, unicode.IsMark(r):
		return 0
	case r == '.', r == '&', r == '@', r == '_':
		return r
	}
	return '-'
}

// Pieces returns the rows for a folded word's beginnings and endings, which
// stand in for a word that the lexicon lacks.
func Pieces(folded string) [6]int {
	head := func(n int) int { return newHash('h').addString(folded[:min(n, len(folded))]).row(PieceRows) }
	tail := func(n int) int { return newHash('t').addString(folded[max(len(folded)-n, 0):]).row(PieceRows) }
	return [...]int{head(2), head(3), head(4), tail(2), tail(3), tail(4)}
}

// hash is 32-bit FNV-1a. That of the standard library would allocate.
type hash uint32

func newHash(kind rune) hash { return hash(2166136261).add(kind) }

func (h hash) add(r rune) hash { return (h ^ hash(r)) * 16777619 }

func (h hash) addString(s string) hash {
	for i := range len(s) {
		h = h.add(rune(s[i]))
	}
	return h
}

func (h hash) row(rows int) int { return int(h>>16^h&0xffff) % rows }
