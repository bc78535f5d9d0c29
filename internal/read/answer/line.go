package answer

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"semantic-browser/internal/text/sentence"
)

// unwritten is the origin of a byte that the answer does not hold.
const unwritten = -1

// line is a block's plain text.
type line struct {
	text []byte
	// origins has each byte's offset in the answer, and linked says whether it is a link's.
	origins        []int
	linked         []bool
	citations      []citation
	isRow, isQuote bool
	// breaks start sentences that open with code, and so with no capital. Raised is where a <sup> began.
	breaks []int
	raised int
	// context holds the headings and the bullets that the line is under, innermost first.
	context []string
}

// citation is an address, or else the key of a note. At is where it ends in the line's text.
type citation struct {
	at            int
	address, note string
}

func footnoteKey(index int) string { return "^" + strconv.Itoa(index) }

func (l *line) addresses() (addresses []string) {
	for _, c := range l.citations {
		if c.address != "" {
			addresses = append(addresses, c.address)
		}
	}
	return addresses
}

var sourceLabel = regexp.MustCompile(`(?i)^\W*(?:sources?|references?|see(?: also)?|and)\W*$`)

// says reports whether a range holds words besides links and a label for them. A link that is a whole sentence counts.
func (l *line) says(r sentence.Range) bool {
	var own, linked []byte
	for i := r.Start; i < r.End; i++ {
		if l.linked[i] {
			linked = append(linked, l.text[i])
		} else if l.origins[i] != unwritten {
			own = append(own, l.text[i])
		}
	}
	const shortestSentence = 4 // words
	isSentence := len(strings.Fields(string(linked))) >= shortestSentence && sentence.Ends(string(l.text[r.Start:r.End]))
	return isSentence || strings.ContainsFunc(string(own), isWordPart) && !sourceLabel.Match(own)
}

func (l *line) add(text []byte, origin int, linked bool) {
	for i, char := range text {
		l.text, l.linked, l.origins = append(l.text, char), append(l.linked, linked), append(l.origins, unwritten)
		if origin != unwritten {
			l.origins[len(l.origins)-1] = origin + i
		}
	}
}

func (l *line) truncate(size int) {
	l.text, l.origins, l.linked = l.text[:size], l.origins[:size], l.linked[:size]
}

func (s *splitter) read(block ast.Node) *line {
	l := &line{}
	_, l.isQuote = block.Parent().(*ast.Blockquote)
	s.write(l, block, false)
	return l
}

// readRow reads "Plan: Basic; Price: $5".
func (s *splitter) readRow(row *east.TableRow) *line {
	l := &line{isRow: true}
	name := row.Parent().FirstChild().FirstChild()
	for cell := row.FirstChild(); cell != nil && name != nil; cell, name = cell.NextSibling(), name.NextSibling() {
		before := len(l.text)
		if before > 0 {
			l.add([]byte("; "), unwritten, false)
		}
		if label := s.read(name).text; len(label) > 0 {
			l.add(append(label, ": "...), unwritten, false)
		}
		start := len(l.text)
		if s.write(l, cell, false); !l.says(sentence.Range{Start: start, End: len(l.text)}) && (before > 0 || start == len(l.text)) {
			l.truncate(before) // It is blank, or a column of sources.
		}
	}
	return l
}

var (
	// noteMark is "[2]", "[1, 3]", "[1-2]", "(Source 2)" or "【2†source】".
	noteMark = regexp.MustCompile(`(?i)\s*(?:\[\^?|[\[(]sources? |【)(\d{1,2}(?:(?:, ?|[-–])\d{1,2})*)(?:†[^】]*)?[\])】]$`)
	// markText is the text of a link that only cites, and bareNumber one that may also be a fact.
	markText   = regexp.MustCompile(`(?i)^(?:[\[^(]+\d{1,2}[\])]*|\W*(?:source(?: \d+)?|link|ref|https?://\S+)?\W*)$`)
	bareNumber = regexp.MustCompile(`^(?:1?\d|20)$`)
	// goesOn is text that continues the phrase before it, as " days" does.
	goesOn  = regexp.MustCompile(`^(?: ?[%\p{Sc}]| ?\pL+)`)
	joins   = regexp.MustCompile(`^ (?:and|but|which|while|so)\b`)
	escaped = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;|[\])】]`)
)

func (s *splitter) write(l *line, parent ast.Node, linked bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			s.writeText(l, node, linked)
		case *ast.Link:
			start := len(l.text)
			s.write(l, node, true)
			if s.isMark(l, start, node) {
				l.truncate(start)
			}
			l.citations = append(l.citations, citation{at: len(l.text), address: string(util.UnescapePunctuations(node.Destination))})
		case *ast.AutoLink:
			if node.AutoLinkType == ast.AutoLinkEmail {
				l.add(node.Label(s.source), unwritten, linked)
			} else {
				l.citations = append(l.citations, citation{at: len(l.text), address: string(node.URL(s.source))})
			}
		case *east.FootnoteLink:
			l.citations = append(l.citations, citation{at: len(l.text), note: footnoteKey(node.Index)})
		case *ast.RawHTML:
			s.writeTag(l, node)
		case *ast.CodeSpan:
			if sentence.Ends(strings.TrimSpace(string(l.text[max(len(l.text)-len("etc. "), 0):]))) && !abbreviation.Match(l.text[max(len(l.text)-len(" e.g. "), 0):]) {
				l.breaks = append(l.breaks, len(l.text))
			}
			s.write(l, node, linked)
		case *ast.Image, *east.Strikethrough:
		default:
			s.write(l, node, linked)
		}
	}
}

// isMark reports whether the link that was just written, from start on, is no part of its sentence.
func (s *splitter) isMark(l *line, start int, link ast.Node) bool {
	var after []byte
	if next, isText := link.NextSibling().(*ast.Text); isText {
		after = next.Value(s.source)
	}
	before, _ := utf8.DecodeLastRune(l.text[:start])
	if bareNumber.Match(l.text[start:]) && !unicode.Is(unicode.Sc, before) {
		return sentence.Ends(strings.TrimSpace(string(l.text[:start]))) || !goesOn.Match(after) || joins.Match(after)
	}
	inBrackets := before == '(' && bytes.HasPrefix(after, []byte(")")) && !bytes.ContainsAny(l.text[start:], "$€£%")
	return inBrackets || markText.Match(l.text[start:])
}

// writeTag takes "<sup>2</sup>" after a word or a stop for a mark.
func (s *splitter) writeTag(l *line, tag *ast.RawHTML) {
	switch strings.ToLower(string(tag.Segments.Value(s.source))) {
	case "<sup>":
		l.raised = len(l.text)
	case "</sup>":
		start := min(l.raised, len(l.text))
		if wordEnd.Match(l.text[max(start-len("word"), 0):start]) && bareNumber.Match(l.text[start:]) {
			l.citations = append(l.citations, citation{at: start, note: string(l.text[start:])})
			l.truncate(start)
		}
	case "<br>", "<br/>", "<br />":
		l.add([]byte(" "), unwritten, false)
	}
}

var (
	wordEnd      = regexp.MustCompile(`(?:\pL{3}|[.,;])$`)
	abbreviation = regexp.MustCompile(`\b(?:e\.g|i\.e|vs|cf)\. $`)
)

// writeText resolves escapes, and takes a mark such as "[2]" out as soon as its bracket closes.
func (s *splitter) writeText(l *line, node *ast.Text, linked bool) {
	raw, origin, done := s.source[node.Segment.Start:node.Segment.Stop], node.Segment.Start, 0
	for _, at := range escaped.FindAllIndex(raw, -1) {
		if node.IsRaw() {
			break
		}
		l.add(raw[done:at[0]], origin+done, linked)
		meant := util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(raw[at[0]:at[1]])))
		l.add(meant, max(origin+at[1]-len(meant), 0), linked)
		done = at[1]
		const longestMark = 40 // bytes
		if mark := noteMark.FindSubmatch(l.text[max(len(l.text)-longestMark, 0):]); mark != nil && !linked {
			for _, number := range numbersIn(string(mark[1])) {
				l.citations = append(l.citations, citation{at: len(l.text) - len(mark[0]), note: strconv.Itoa(number)})
			}
			l.truncate(len(l.text) - len(mark[0]))
		}
	}
	l.add(raw[done:], origin+done, linked)
	if node.SoftLineBreak() || node.HardLineBreak() {
		l.add([]byte(" "), unwritten, false)
	}
}

// numbersIn reads "1, 3-5".
func numbersIn(list string) (numbers []int) {
	for part := range strings.SplitSeq(strings.ReplaceAll(list, "–", "-"), ",") {
		from, to, _ := strings.Cut(strings.TrimSpace(part), "-")
		first, _ := strconv.Atoi(from) // The pattern admits only numbers.
		last, _ := strconv.Atoi(to)
		for number := first; number <= max(first, last); number++ {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// sentences splits the line, but for a row.
func (l *line) sentences() (ranges []sentence.Range) {
	if l.isRow {
		return []sentence.Range{{End: len(l.text)}}
	}
	start := 0
	for _, end := range append(slices.Clip(l.breaks), len(l.text)) {
		end = min(max(end, start), len(l.text))
		for _, r := range sentence.Split(string(l.text[start:end])) {
			ranges = append(ranges, sentence.Range{Start: start + r.Start, End: start + r.End})
		}
		start = end
	}
	return ranges
}
