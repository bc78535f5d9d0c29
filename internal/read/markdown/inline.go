package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

const (
	// maxEntityName is the length of HTML's longest entity name.
	maxEntityName = 32
	// maxLinkBytes of addresses is 100,000 ordinary links; later ones keep only
	// their text. One long address around many lines is written for each of them.
	maxLinkBytes = 8 << 20
)

var entityLike = regexp.MustCompile(`(&#?[0-9A-Za-z]+);`)

// line writes one line of text, which has no blank at either end.
func (w *writer) line(line []char) {
	w.rationLinks(line)
	fitFormatting(line, w.place == inTable)
	w.blockMarker = blockMarkerIn(line)
	for start, end := range runs(line, linkOf) {
		link := line[start].link
		if link == 0 {
			w.styled(line, start, end)
			continue
		}
		w.markup("[")
		w.styled(line, start, end)
		w.markup("](" + destinationOf(w.links[link-1].URL) + ")")
	}
}

func (w *writer) rationLinks(line []char) {
	for start, end := range runs(line, linkOf) {
		if line[start].link == 0 {
			continue
		}
		if w.linkBytes += len(w.links[line[start].link-1].URL); w.linkBytes > maxLinkBytes {
			w.linksDropped = true
			for i := start; i < end; i++ {
				line[i].link = 0
			}
		}
	}
}

func (w *writer) styled(line []char, start, end int) {
	for from, to := range runs(line[start:end], styleOf) {
		from, to = start+from, start+to
		delimiter := delimiters[line[from].style]
		w.markup(delimiter)
		for i, j := range runs(line[from:to], isCode) {
			if line[from+i].code {
				w.codeSpan(line[from+i : from+j])
			} else {
				w.escaped(line, from+i, from+j)
			}
		}
		w.markup(delimiter)
	}
}

func (w *writer) codeSpan(code []char) {
	fence, padding := backticks(code, 1), ""
	if len(fence) > 1 {
		padding = " "
	}
	w.markup(fence + padding)
	for _, c := range code {
		if c.r == '|' && w.place == inTable {
			w.markup(`\`)
		}
		w.put(c)
	}
	w.markup(padding + fence)
}

// escaped writes line[start:end], a stretch with no markup inside it. It
// escapes only where it must, since every backslash costs a reader a token.
func (w *writer) escaped(line []char, start, end int) {
	for i := start; i < end; i++ {
		var escape bool
		switch line[i].r {
		case '\\', '`', '*', '[', ']', '~':
			escape = !line[i].raw
		case '_':
			escape = i == start || i == end-1 || !isAlphanumeric(line[i-1].r) || !isAlphanumeric(line[i+1].r)
		case '<':
			escape = i == end-1 || line[i+1].r != ' '
		case '&':
			escape = startsEntity(line[i+1:])
		case '!':
			escape = i == end-1 && end < len(line)
		case '|':
			escape = w.place == inTable
		case '#':
			escape = w.place == inHeading && i > 0 && isBlank(line[i-1]) && (i == len(line)-1 || line[i+1].r == '#')
		}
		if escape || i == w.blockMarker && w.place != inTable {
			w.markup(`\`)
		}
		w.put(line[i])
	}
}

// blockMarkerIn returns the position of the character that would make a line a
// heading, quote, list item, rule or table, or else -1.
func blockMarkerIn(line []char) int {
	first := runeAt(line, 0)
	if strings.ContainsRune("#>=:|", first) || (first == '-' || first == '+') && !isAlphanumeric(runeAt(line, 1)) {
		return 0
	}
	digits := 0
	for unicode.IsDigit(runeAt(line, digits)) {
		digits++
	}
	if after := runeAt(line, digits); digits > 0 && (after == '.' || after == ')') && unicode.IsSpace(runeAt(line, digits+1)) {
		return digits
	}
	return -1
}

func startsEntity(rest []char) bool {
	for i, c := range rest[:min(len(rest), maxEntityName+1)] {
		if c.r != '#' && !isAlphanumeric(c.r) {
			return c.r == ';' && i > 0
		}
	}
	return false
}

// destinationOf returns url as it can stand in a link, or "" if it is not safe to follow.
func destinationOf(url string) string {
	if !page.IsFollowable(url) {
		return ""
	}
	unsafe := " <>\\`|\""
	if !hasPlainParentheses(url) {
		unsafe += "()"
	}
	if strings.Contains(url, ";") {
		url = entityLike.ReplaceAllString(url, "$1%3B")
	}
	var out strings.Builder
	out.Grow(len(url))
	for _, b := range []byte(url) {
		if b < ' ' || b > '~' || strings.IndexByte(unsafe, b) >= 0 {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// hasPlainParentheses reports whether they are balanced and not nested, as every parser accepts.
func hasPlainParentheses(url string) bool {
	open := false
	for _, r := range url {
		if r == '(' || r == ')' {
			if open == (r == '(') {
				return false
			}
			open = !open
		}
	}
	return !open
}
