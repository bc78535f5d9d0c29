package cite

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/page"
)

// kind is what a lexeme is.
type kind uint8

const (
	none kind = iota
	symbol
	dash
	// sign is a dash that makes a number negative. It never equals another dash.
	sign
	word
	number
	// ideograph is one character of a script that sets no spaces between words.
	ideograph
)

func (k kind) isWordLike() bool { return k >= word }

// isSpelled is true of the kinds that only a space or a symbol ends.
func (k kind) isSpelled() bool { return k == word || k == number }

// lexeme is a word, a number or a symbol. Two texts are the same quote when
// their lexemes have the same keys, so white space counts only where it parts two.
type lexeme struct {
	kind       kind
	start, end int32 // in lexer.chars
}

// lexer holds a text as lexemes.
type lexer struct {
	chars   []char
	lexemes []lexeme
}

// lex reads a short text, such as a quote.
func lex(text []rune) *lexer { return lexPage(context.Background(), text) }

// cancelled looks at the context every few milliseconds of a pass over the page.
func cancelled(ctx context.Context, step int) bool { return step%(1<<14) == 0 && ctx.Err() != nil }

func lexPage(ctx context.Context, text []rune) *lexer {
	l := &lexer{chars: fold(ctx, text), lexemes: make([]lexeme, 0, len(text)/3)}
	for start := 0; start < len(l.chars); {
		if cancelled(ctx, len(l.lexemes)) {
			return &lexer{}
		}
		kind, end := l.scan(start)
		if kind != none {
			end = l.skip(end, unicode.IsMark)
			l.lexemes = append(l.lexemes, lexeme{kind, int32(start), int32(end)})
		}
		start = end
	}
	return l
}

// at reads past either end as a space.
func (l *lexer) at(i int) rune {
	if i < 0 || i >= len(l.chars) {
		return ' '
	}
	return l.chars[i].r
}

func (l *lexer) skip(i int, over func(rune) bool) int {
	for over(l.at(i)) {
		i++
	}
	return i
}

func (l *lexer) scan(start int) (kind, int) {
	r, before := l.at(start), l.at(start-1)
	switch {
	case unicode.IsSpace(r) || r == joint:
		return none, start + 1
	case r == '^' && isLetter(before) && unicode.IsDigit(l.at(start+1)):
		return none, start + 1 // "m^2" is typed "m2" too
	case isLetter(r):
		return word, l.skip(start, isLetter)
	case isUnspaced(r):
		return ideograph, start + 1
	case unicode.IsDigit(r) || r == '.' && unicode.IsDigit(l.at(start+1)) && !endsValue(before) && before != '.':
		return number, l.scanNumber(start)
	case isDash(r):
		end := l.skip(start, isDash)
		if !endsValue(before) && l.startsAmount(end) {
			return sign, end
		}
		return dash, end
	case isPictograph(r):
		return symbol, l.scanEmoji(start)
	}
	return symbol, start + 1
}

func (l *lexer) scanNumber(end int) int {
	for {
		end = l.skip(end+1, unicode.IsDigit)
		if !strings.ContainsRune(".,٫٬", l.at(end)) || !unicode.IsDigit(l.at(end+1)) {
			return end
		}
	}
}

// startsAmount reports whether "5", ".5" or "$5" stands at i.
func (l *lexer) startsAmount(i int) bool {
	if l.at(i) == joint || unicode.Is(unicode.Sc, l.at(i)) {
		i++
	}
	if l.at(i) == '.' {
		i++
	}
	return unicode.IsDigit(l.at(i))
}

func endsValue(r rune) bool {
	return isLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("%)]°", r)
}
func isDash(r rune) bool { return r == hyphen || r == enDash || r == emDash }

func isLetter(r rune) bool {
	return (unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)) && !isUnspaced(r)
}

func isUnspaced(r rune) bool {
	return r >= '\u0e00' && unicode.IsLetter(r) && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

var caseFolder = cases.Fold()

// appendKey appends what lexeme i has in common with every way to type it.
func (l *lexer) appendKey(key []byte, i int) []byte {
	x := l.lexemes[i]
	switch {
	case x.kind == dash:
		return append(key, hyphen)
	case x.kind == sign:
		return append(key, "−"...)
	case l.at(int(x.start)) == '"' && !unicode.IsDigit(l.at(int(x.start)-1)):
		return append(key, '\'') // after a digit they are inches, and not feet
	}
	start := len(key)
	for _, c := range l.chars[x.start:x.end] {
		key = utf8.AppendRune(key, unicode.ToLower(c.r))
	}
	if len(key)-start > int(x.end-x.start) {
		key = append(key[:start], caseFolder.Bytes(norm.NFD.Bytes(key[start:]))...)
	}
	return key
}

func (l *lexer) key(i int) string { return string(l.appendKey(nil, i)) }

// span locates lexeme i in the text, with any invisible characters inside it.
func (l *lexer) span(i int) page.Span {
	x := l.lexemes[i]
	return page.Span{int(l.chars[x.start].at), int(l.chars[x.end-1].at) + 1}
}
