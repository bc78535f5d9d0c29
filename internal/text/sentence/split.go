// Package sentence finds the sentences of a text, in any script.
//
// Unicode's own rules (UAX #29) break after "Dr." and inside ".[3]", and both
// are everywhere on the web, so only its list of terminal marks is used.
package sentence

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/text"
)

// Range is [Start, End) in bytes.
type Range struct{ Start, End int }

// In returns the range's part of text.
func (r Range) In(text string) string { return text[r.Start:r.End] }

const (
	// wrappedLine is the least length, in bytes, of a line that an editor wrapped.
	// Shorter ones, as in addresses and lists, were broken on purpose.
	wrappedLine = 55
	// thaiSentence is about 60 letters. Thai parts both clauses and sentences
	// by a space, so only length tells them apart.
	thaiSentence = 180
)

// note matches a footnote mark: [3], [a], [1, 4–6], [note 2], [citation needed], [who?], ².
const note = `\[(?:\^?\d{1,3}(?:[,;–-] ?\d{1,3}){0,12}|[a-z]|(?i:note|nb|n|anm\.) ?\d{1,3}|[a-z ]{3,24} needed|[a-z ]{3,20}\?)\]`

var leadingNote = regexp.MustCompile(`^(?:[ \x{a0}]?` + note + `|\(\d{1,2}\)|[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]+)`)

var anyNote = regexp.MustCompile(note)

// Notes returns the footnote marks in square brackets.
func Notes(text string) []Range {
	var notes []Range
	for _, match := range anyNote.FindAllStringIndex(text, -1) {
		notes = append(notes, Range{match[0], match[1]})
	}
	return notes
}

// Split returns the sentences of text in order, without the white space around
// them. Every other character lies in exactly one. A sentence keeps the closing
// quotes and footnote marks that follow its full stop.
func Split(text string) []Range {
	var sentences []Range
	start, line := skipSpace(text, 0), 0
	for at := start; at < len(text); {
		char, size := utf8.DecodeRuneInString(text[at:])
		end, ends := at+size, false
		switch {
		case char == '\n':
			ends, line = breaksAtLine(text[line:at], text[end:]), end
		case char == '\u2029':
			ends = true
		case char == ' ':
			ends = at-start > thaiSentence && unicode.Is(unicode.Thai, last(text[:at])) && unicode.Is(unicode.Thai, first(text[end:]))
		case isTerminal(char):
			end = skipEnding(text, at)
			ends = breaksAtMark(text[start:at], text[at:end], text[end:])
		}
		if ends {
			sentences = appendTrimmed(sentences, text, start, end)
			end = skipSpace(text, end)
			if lineEnd := strings.LastIndexByte(text[at:end], '\n'); lineEnd >= 0 {
				line = at + lineEnd + 1
			}
			start = end
		}
		at = end
	}
	return appendTrimmed(sentences, text, start, len(text))
}

func appendTrimmed(sentences []Range, text string, start, end int) []Range {
	if length := len(strings.TrimRightFunc(text[start:end], unicode.IsSpace)); length > 0 {
		return append(sentences, Range{start, start + length})
	}
	return sentences
}

func breaksAtLine(line, rest string) bool {
	rest = strings.TrimLeft(rest, " \t\r")
	next, previous := first(rest), last(strings.TrimRightFunc(line, unicode.IsSpace))
	switch {
	case next == '\n' || strings.ContainsRune("-*•", next):
		return true
	case unicode.IsLower(next):
		return false
	}
	return len(line) < wrappedLine || !unicode.IsLower(previous) && previous != ','
}

// breaksAtMark decides on an ending: terminal marks and what clings to them.
func breaksAtMark(before, ending, after string) bool {
	if isWide(first(ending)) {
		// A quotation that runs on: 「行く。」と言った。
		return !isCloser(last(ending)) || !strings.ContainsRune("とっ，、", first(after))
	}
	if !unicode.IsSpace(first(after)) {
		return first(ending) != '.' && text.IsUnspaced(last(before)) && text.IsUnspaced(first(after))
	}
	next := firstWord(after)
	if strings.ContainsRune(",;:)", first(next)) || isTerminal(first(next)) && len(next) == 1 {
		return false
	}
	if unicode.IsLower(first(strings.TrimLeftFunc(next, isOpener))) && !isIdentifier(next) {
		return false
	}
	if ending == "." {
		return !isAbbreviated(before, strings.TrimLeftFunc(next, isOpener))
	}
	// A bracketed aside, as in "(really!) Paris" or "[...] Paris", is part of its sentence.
	return !strings.HasSuffix(ending, "…]") && !strings.HasSuffix(ending, "..]") && ending != "!)" && ending != "?)"
}

// skipEnding returns the offset after the terminal marks at an offset, their closers and footnote marks.
func skipEnding(text string, at int) int {
	for at < len(text) {
		char, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case isTerminal(char), isCloser(char):
			at += size
		case (char == '“' || char == '«' || char == '‘') && !unicode.IsLetter(first(text[at+size:])):
			at += size // German closes a quotation with the marks that open one elsewhere.
		case unicode.IsSpace(char) && char != '\n' && strings.HasPrefix(text[at+size:], "»") && !unicode.IsLetter(first(text[at+size+len("»"):])):
			at += size // French sets a space before the closing mark.
		default:
			length := noteLength(text[at:])
			if length == 0 {
				return at
			}
			at += length
		}
	}
	return at
}

func noteLength(text string) int {
	if len(text) < 2 || text[0] < utf8.RuneSelf && text[0] != '[' && text[0] != '(' && text[1] != '[' {
		return 0
	}
	return len(leadingNote.FindString(text))
}

// Ends reports whether a sentence closes with a full stop or its like in any script.
func Ends(sentence string) bool {
	return isTerminal(closingMark(sentence))
}

// Asks reports whether a sentence closes with a question mark.
func Asks(sentence string) bool {
	return strings.ContainsRune("?？؟\u037e‽", closingMark(sentence))
}

func closingMark(sentence string) rune {
	return last(strings.TrimRightFunc(sentence, func(char rune) bool {
		return isCloser(char) || isOpener(char) || unicode.IsSpace(char)
	}))
}
