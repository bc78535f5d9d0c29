package segment

import (
	"bytes"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// Highlighters lay code out as a table: a gutter of line numbers beside a cell
// with all the lines, or a row for each line.

var (
	gutterClass = regexp.MustCompile(`(?i)gutter|line-?n(o|um)|(blob|crayon|highlighter)-nums?|\b(ln|lnum|lno)\b`)
	codeClass   = regexp.MustCompile(`(?i)code|highlight|syntax|source|\bline`)
)

// codeLines returns the cells that hold the code, if a table is a listing.
func (w *walker) codeLines(table *html.Node) (lines []*html.Node) {
	var signs codeSigns
	previous := -1
	for row := range rowsOf(table) {
		gutter, line, isLine := splitGutter(row)
		if !isLine {
			return nil
		}
		if number, isNumbered := firstNumber(gutter); isNumbered {
			if previous >= 0 && number != previous+1 {
				return nil
			}
			previous = number
		}
		signs.add(gutter, line)
		lines = append(lines, line)
	}
	signs.named = signs.named || codeClass.MatchString(classOf(table))
	if w.at.kind != page.KindCode && !signs.suffice() {
		return nil
	}
	return lines
}

// rowsOf yields the rows of an HTML table.
func rowsOf(table *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for group := range table.ChildNodes() {
			for row := range group.ChildNodes() {
				if row.Type == html.ElementNode && !yield(row) {
					return
				}
			}
		}
	}
}

// splitGutter returns the two cells of a row whose first has nothing but digits.
func splitGutter(row *html.Node) (gutter, line *html.Node, ok bool) {
	for cell := range row.ChildNodes() {
		if cell.Type != html.ElementNode {
			continue
		}
		if gutter != nil {
			return nil, nil, false
		}
		gutter, line = line, cell
	}
	if gutter == nil || line.DataAtom != atom.Td {
		return nil, nil, false
	}
	for node := gutter; node != nil; node = following(node, gutter) {
		if node.DataAtom == atom.Table || node.Type == html.TextNode && strings.Trim(node.Data, "0123456789 \t\r\n\u00a0") != "" {
			return nil, nil, false
		}
	}
	return gutter, line, true
}

func firstText(root *html.Node) string {
	for node, steps := root, 0; node != nil && steps < peekNodes; node, steps = following(node, root), steps+1 {
		if node.Type == html.TextNode {
			return node.Data
		}
	}
	return ""
}

func firstNumber(gutter *html.Node) (int, bool) {
	number, err := strconv.Atoi(strings.TrimSpace(firstText(gutter)))
	return number, err == nil
}

// codeSigns tell a listing from a ranking, or from a table of error codes.
type codeSigns struct{ isPre, keepsSpace, named, hasGutter, indented bool }

func (s *codeSigns) add(gutter, line *html.Node) {
	inner := soleChild(line)
	for inner != nil && inner.DataAtom == atom.Div {
		inner = soleChild(inner)
	}
	s.isPre = s.isPre || inner != nil && inner.DataAtom == atom.Pre
	s.keepsSpace = s.keepsSpace || hasAttr(line, page.AttrPreformatted) || strings.Contains(Attr(line, "style"), "white-space")
	s.named = s.named || inner != nil && inner.DataAtom == atom.Code || codeClass.MatchString(classOf(line))
	s.hasGutter = s.hasGutter || hasAttr(gutter, "data-line-number") || gutterClass.MatchString(classOf(gutter))
	for _, indent := range [...]string{"  ", "\t", "\u00a0\u00a0"} {
		s.indented = s.indented || strings.HasPrefix(firstText(line), indent)
	}
}

func (s *codeSigns) suffice() bool {
	count := 0
	for _, sign := range [...]bool{s.keepsSpace, s.named, s.hasGutter, s.indented} {
		if sign {
			count++
		}
	}
	return s.isPre || count >= 2
}

// soleChild returns the element that is all of a parent's content, or nil.
func soleChild(parent *html.Node) (only *html.Node) {
	for child := range parent.ChildNodes() {
		if child.Type != html.ElementNode && !hasText(child) {
			continue
		}
		if only != nil {
			return nil
		}
		only = child
	}
	return only
}

// codeTable writes a table that is a listing as code, without its line numbers. It reports whether the element was one.
func (w *walker) codeTable(e *element) bool {
	if !w.visual || e.DataAtom != atom.Table || w.at.inCell || w.doc.SourceType != "" {
		return false
	}
	lines := w.codeLines(e.Node)
	if len(lines) == 0 {
		return false
	}
	if w.at.kind != page.KindCode {
		w.at.kind, w.at.level, w.at.language = page.KindCode, 0, codeLanguage(e.Node)
	}
	if pre := peek(lines[0], func(node *html.Node) bool { return node.DataAtom == atom.Pre }); pre != nil && w.at.language == "" {
		w.at.language = codeLanguage(pre)
	}
	w.at.keepsSpace, w.at.inListing = true, true
	for _, line := range lines {
		var row, cell element
		outer := w.at
		if w.stopped() || !w.enter(line.Parent, &row) {
			continue
		}
		if inRow := w.at; w.enter(line, &cell) {
			w.codeLine(line)
			w.leave(&inRow)
		}
		w.leave(&outer)
	}
	return true
}

// codeLine ends with one line break, whatever the cell's own markup ends with.
func (w *walker) codeLine(cell *html.Node) {
	position, owed := w.out.position, bytes.Count(w.out.kept, []byte("\n"))
	w.children(cell)
	if w.out.position > position {
		owed = 0
	}
	w.out.kept = w.out.kept[:0]
	// Past two, empty lines tell nothing more.
	for range min(owed, 2) + 1 {
		w.out.kept = append(w.out.kept, '\n')
	}
}

// isSourceLayout reports whether a text node only indents the HTML around a listing's lines.
func isSourceLayout(node *html.Node) bool {
	isBox := func(node *html.Node) bool {
		return node == nil || node.DataAtom == atom.Div || node.DataAtom == atom.Pre
	}
	return !hasText(node) && strings.Contains(node.Data, "\n") && (isBox(node.PrevSibling) || isBox(node.NextSibling))
}

// isLineNumber recognises the number that opens a line of code.
func (w *walker) isLineNumber(e *element) bool {
	if w.at.kind != page.KindCode || e.class == "" || !gutterClass.MatchString(e.class) {
		return false
	}
	text, short := ShortText(e.Node, maxMarkLength)
	return short && text != "" && strings.Trim(text, "0123456789 ") == ""
}
