package cite

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const (
	// wholeTermChars is the longest passage that a link spells out in full.
	wholeTermChars = 120
	// termChars is about seven words: enough to be unique on nearly any page.
	termChars = 40
	// maxTermChars bounds a link where the text offers no place to cut.
	maxTermChars = 300
)

// TextFragment returns the directive, ":~:text=…", that makes a browser scroll
// to text. It follows the "#" of a URL, and any anchor. Blank text gives "".
func TextFragment(text string) string {
	return directiveFor(text).String()
}

// directive is a text directive of the URL Fragment Text Directives standard.
// A browser finds each term within one line, and only between word boundaries.
type directive struct {
	prefix, start, end, suffix string
}

func directiveFor(text string) directive {
	lines := linesOf(text)
	if len(lines) == 0 {
		return directive{}
	}
	first, last := []rune(lines[0]), []rune(lines[len(lines)-1])
	if len(lines) > 1 {
		return directive{start: head(first), end: tail(last)}
	}
	if len(first) <= wholeTermChars {
		return directive{start: lines[0]}
	}
	start := head(first)
	return directive{start: start, end: tail(first[len([]rune(start)):])}
}

func (d directive) String() string {
	if d.start == "" {
		return ""
	}
	terms := escapeTerm(d.start)
	if d.prefix != "" {
		terms = escapeTerm(d.prefix) + "-," + terms
	}
	if d.end != "" {
		terms += "," + escapeTerm(d.end)
	}
	if d.suffix != "" {
		terms += ",-" + escapeTerm(d.suffix)
	}
	return ":~:text=" + terms
}

// target is equal for two directives that scroll to the same place. A range
// begins at its first start, however far from it the end is.
func (d directive) target() string {
	if d.end != "" {
		d.end, d.suffix = "", ""
	}
	return strings.ToLower(d.String())
}

var termEscaper = strings.NewReplacer("+", "%20", "-", "%2D", "~", "%7E")

func escapeTerm(term string) string { return termEscaper.Replace(url.QueryEscape(term)) }

// linesOf splits text at line ends and at the tabs between table cells.
func linesOf(text string) []string {
	lines := strings.FieldsFunc(text, unicode.IsControl)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// head returns the first words of a line.
func head(line []rune) string {
	end := min(termChars, len(line))
	for end < min(maxTermChars, len(line)) && !endsWord(line[end]) {
		end++
	}
	return strings.TrimSpace(string(line[:end]))
}

// tail returns the last words of a line.
func tail(line []rune) string {
	start := max(len(line)-termChars, 0)
	for start > max(len(line)-maxTermChars, 0) && !endsWord(line[start-1]) {
		start--
	}
	return strings.TrimSpace(string(line[start:]))
}

// endsWord reports whether every browser sees a word boundary at r, whatever
// dictionary it splits Chinese or Japanese with.
func endsWord(r rune) bool {
	return r == ' ' || strings.ContainsRune("。、！？「」『』（）", r)
}
