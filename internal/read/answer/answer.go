// Package answer splits a model's Markdown answer into the statements that can be checked.
package answer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

// Statement is a sentence or a table row.
type Statement struct {
	// Text has no Markdown and no marks of citation.
	Text string
	// Span is its place in the answer, in code points.
	Span page.Span
	// Links are the addresses that it links or footnotes. Notes are its marks, such as 2 for "[2]", that lead to none.
	Links []string
	Notes []int
	// Subjects are what it may be about if it does not say, likeliest first: the last sentence's subject, and its headings.
	Subjects []string
	// IsQuote is set within a block quotation.
	IsQuote bool
}

var parser = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Parser()

// Split returns the statements in order. Headings, code, questions, lead-ins and lists of sources are none.
func Split(markdown string) []Statement {
	s := splitter{source: []byte(markdown), notes: map[string][]string{}}
	root := parser.Parse(text.NewReader(s.source))
	var lines []*line
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The function gives no error.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			s.enter(node.Level, string(s.read(node).text))
		case *ast.Paragraph, *ast.TextBlock:
			if l := s.read(node); !s.isReference(node, l) {
				l.context = s.contextOf(node)
				lines = append(lines, l)
			}
		case *east.TableRow:
			lines = append(lines, s.readRow(node))
		case *east.Footnote:
			s.notes[footnoteKey(node.Index)] = s.read(node).addresses()
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	var statements []Statement
	for _, l := range lines {
		statements = append(statements, s.statementsOf(l)...)
	}
	return statements
}

type splitter struct {
	source []byte
	// notes holds the addresses that a footnote or a numbered source names.
	notes map[string][]string
	// headings are the open ones, by level. InSources is set below one, or a lead-in, that announces sources.
	headings  [7]string
	inSources bool
}

var sourceEntry = regexp.MustCompile(`(?m)^\\?\[(\d+)\\?\]:?\s.*?(https?://[^\s<>]*[^\s<>).,;])`)

// isReference reports whether a block lists sources, as "[1] Title, URL" and "1. [Title](URL)" do, and notes them.
func (s *splitter) isReference(block ast.Node, l *line) bool {
	entries := sourceEntry.FindAllSubmatch(block.Lines().Value(s.source), -1)
	for _, entry := range entries {
		s.notes[string(entry[1])] = []string{string(entry[2])}
	}
	if sourcesHeading.Match(l.text) {
		s.inSources = true
		return true
	}
	item, isItem := block.Parent().(*ast.ListItem)
	if isItem && item.Parent().(*ast.List).IsOrdered() && len(l.addresses()) > 0 && (s.inSources || !l.says(sentence.Range{End: len(l.text)})) {
		number := item.Parent().(*ast.List).Start
		for before := item.PreviousSibling(); before != nil; before = before.PreviousSibling() {
			number++
		}
		s.notes[strconv.Itoa(number)] = l.addresses()
	}
	opensWithMark := len(l.citations) > 0 && l.citations[0].at == 0
	s.inSources = s.inSources && (isItem || opensWithMark)
	return len(entries) > 0 || s.inSources
}

func (s *splitter) statementsOf(l *line) (statements []Statement) {
	plain, ranges, subjects := string(l.text), l.sentences(), l.context
	kept := make([]int, len(ranges)) // how many statements there are up to each range
	for i, r := range ranges {
		said := tidy(r.In(plain))
		if label := labelled.FindStringSubmatch(said); i == 0 && label != nil && !l.isRow && !pronoun.MatchString(label[2]) {
			said = label[2]
		}
		isSignature := l.isQuote && strings.IndexAny(said, "—–") == 0
		if l.says(r) && !sentence.Asks(said) && !strings.HasSuffix(said, ":") && !isSignature {
			statement := Statement{Text: said, Span: s.spanOf(l.origins[r.Start:r.End]), IsQuote: l.isQuote}
			if subjects = subjectsAfter(said, subjects, l.context); needsSubject(said) {
				statement.Subjects = subjects
			}
			statements = append(statements, statement)
		}
		kept[i] = len(statements)
	}
	for _, c := range l.citations {
		// A mark after a full stop, or "Source: …" in a sentence of its own, belongs to the statement before.
		at, _ := slices.BinarySearchFunc(ranges, c.at, func(r sentence.Range, at int) int { return r.Start - at })
		if at > 0 && kept[at-1] > 0 {
			s.cite(&statements[kept[at-1]-1], c)
		}
	}
	return statements
}

func (s *splitter) cite(statement *Statement, c citation) {
	if c.address != "" {
		statement.Links = append(statement.Links, c.address)
	} else if addresses := s.notes[c.note]; len(addresses) > 0 {
		statement.Links = append(statement.Links, addresses...)
	} else if number, err := strconv.Atoi(c.note); err == nil {
		statement.Notes = append(statement.Notes, number)
	}
}

func (s *splitter) spanOf(origins []int) page.Span {
	origins = slices.DeleteFunc(slices.Clone(origins), func(origin int) bool { return origin == unwritten })
	return page.Span{utf8.RuneCount(s.source[:origins[0]]), utf8.RuneCount(s.source[:origins[len(origins)-1]+1])}
}

// remains are what a dropped citation leaves: empty brackets, and a space before a stop.
var remains = regexp.MustCompile(`(?i)\s*\((?:\s*(?:see|sources?:?))?[\s,;]*\)|\s+([.,;!?])(\s|$)`)

func tidy(said string) string {
	return strings.Join(strings.Fields(remains.ReplaceAllString(said, "$1$2")), " ")
}

var quotation = regexp.MustCompile(`(?:^|[^\pL\pN])(?:"([^"]+)"|“([^”]+)”|«([^»]+)»|„([^“”]+)[“”])`)

// Quotes returns what a statement puts in quotation marks, without a comma or a stop that it tucks inside them.
func Quotes(statement string) (quotes []string) {
	for _, match := range quotation.FindAllStringSubmatch(statement, -1) {
		quote := strings.TrimRight(strings.TrimSpace(strings.Join(match[1:], "")), ",.")
		if strings.ContainsFunc(quote, isWordPart) {
			quotes = append(quotes, quote)
		}
	}
	return quotes
}

func isWordPart(char rune) bool { return unicode.IsLetter(char) || unicode.IsNumber(char) }
