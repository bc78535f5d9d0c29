// Package token splits text into the units that the entity tagger labels, and
// describes their spelling. The trainer gets its tokens and features from this
// package too, so a change here calls for a new model.
package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Token is a word, a number, an address or one punctuation mark, as byte
// offsets into the text that it came from.
type Token struct {
	Start, End int
}

// In returns the token's part of text.
func (t Token) In(text string) string { return text[t.Start:t.End] }

// Glued reports whether no space lies between tokens[i] and the token before.
func Glued(tokens []Token, i int) bool { return i > 0 && tokens[i-1].End == tokens[i].Start }

// Split returns the tokens of text. Hyphens and a possessive "'s" stand alone,
// since names end at them; "U.S.", "AT&T", "Node.js" and "C++" stay whole.
func Split(text string) []Token {
	const bytesPerToken = 5 // typical of English
	tokens := make([]Token, 0, len(text)/bytesPerToken+1)
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		if isBlank(r) {
			start += size
			continue
		}
		switch rest := text[start:]; {
		case isWordRune(r):
			size = wordLen(rest)
		case start > 0 && text[start-1] != ' ':
			size = max(size, possessiveLen(rest))
		}
		tokens = append(tokens, Token{start, start + size})
		start += size
	}
	return tokens
}

func wordLen(s string) int {
	end := runLen(s)
	if end == len(s) || s[end] == ' ' {
		return end
	}
	if strings.HasPrefix(s[end:], "://") || s[:end] == "www" && s[end] == '.' {
		return addressLen(s)
	}
	if n := initialsLen(s); n > 0 {
		return n
	}
	for {
		n := joinerLen(s[:end], s[end:])
		if n == 0 {
			return end + sharpLen(s[:end], s[end:])
		}
		end += n + runLen(s[end+n:])
	}
}

// runLen measures the letters and digits that s starts with.
func runLen(s string) int {
	for i, r := range s {
		if !isWordRune(r) {
			return i
		}
	}
	return len(s)
}

// addressLen measures a web address, less the punctuation that follows it.
func addressLen(s string) int {
	if end := strings.IndexFunc(s, isBlank); end >= 0 {
		s = s[:end]
	}
	return len(strings.TrimRight(s, `.,;:!?)]"'`))
}

// initialsLen measures "J.", "U.S." and "e.g.", or returns 0.
func initialsLen(s string) int {
	end := 0
	for end+1 < len(s) && s[end+1] == '.' && s[end] < utf8.RuneSelf && unicode.IsLetter(rune(s[end])) {
		end += 2
	}
	next, _ := utf8.DecodeRuneInString(s[end:])
	if isWordRune(next) || end == 2 && unicode.IsLower(rune(s[0])) {
		return 0
	}
	return end
}

// joinerLen measures the mark at the start of rest if the word goes on past it.
func joinerLen(word, rest string) int {
	mark, size := utf8.DecodeRuneInString(rest)
	next, nextSize := utf8.DecodeRuneInString(rest[size:])
	if !isWordRune(next) {
		return 0
	}
	last, _ := utf8.DecodeLastRuneInString(word)
	joins := false
	switch mark {
	case '&', '@':
		joins = true
	case '\'', '’':
		joins = possessiveLen(rest) == 0
	case ',', ':':
		joins = unicode.IsDigit(last) && unicode.IsDigit(next)
	case '.':
		// "ended.Then" is two sentences that lack a space.
		afterNext, _ := utf8.DecodeRuneInString(rest[size+nextSize:])
		joins = !unicode.IsUpper(next) || !unicode.IsLower(afterNext)
	}
	if !joins {
		return 0
	}
	return size
}

func possessiveLen(s string) int {
	mark, size := utf8.DecodeRuneInString(s)
	if mark != '\'' && mark != '’' || size == len(s) || s[size] != 's' && s[size] != 'S' {
		return 0
	}
	if next, _ := utf8.DecodeRuneInString(s[size+1:]); isWordRune(next) {
		return 0
	}
	return size + 1
}

// sharpLen measures the ending of "C++" and "F#".
func sharpLen(word, rest string) int {
	switch {
	case strings.HasPrefix(rest, "++"):
		return len("++")
	case len(word) == 1 && strings.HasPrefix(rest, "#"):
		return len("#")
	}
	return 0
}

func isBlank(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' '
	}
	return unicode.IsSpace(r) || r != softHyphen && unicode.Is(unicode.Cf, r)
}

const softHyphen = '\u00ad'

// unspaced lists the scripts in which a name may touch the next word. Each of
// their characters is a token, so that a known name can be found anywhere.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_'
	}
	inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == softHyphen
	return inWord && !unicode.In(r, unspaced...)
}
