package segment

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Without header cells, a cell beyond these is a column of a page, not a value.
const (
	maxValueBytes  = 600
	maxValueBlocks = 3
)

// survey is what tells data from layout.
type survey struct {
	rows, widest int
	// fullRows have more than one cell.
	fullRows int
	// declared is set by a header cell or a caption.
	declared bool
	// hasPageParts is set by a cell that holds what no value does.
	hasPageParts bool
	hasTable     bool
	// stray is set by content outside the cells, which only ARIA tables can have.
	stray bool
}

// isDataTable tells a table of data from one that lays a page out.
func (w *walker) isDataTable(e *element) bool {
	switch {
	case e.role == "presentation" || e.role == "none":
		return false
	case e.DataAtom != atom.Table && e.role != "table" && e.role != "grid":
		return false
	case w.doc.SourceType != "" && w.visual && !strings.Contains(w.doc.SourceType, "markdown"):
		// We wrote this HTML, and gave a role to what is layout.
		return true
	}
	var s survey
	switch {
	case !s.group(e.Node) || s.stray || s.hasTable && s.hasPageParts:
		return false
	case s.declared:
		return s.widest > 1 || s.rows > 1
	}
	return s.fullRows > 1 && 2*s.fullRows >= s.rows && !s.hasPageParts
}

// group surveys the rows below parent. It reports false as soon as they
// cannot be data.
func (s *survey) group(parent *html.Node) bool {
	for node := range parent.ChildNodes() {
		switch {
		case node.Type != html.ElementNode:
			s.stray = s.stray || hasText(node)
		case node.DataAtom == atom.Caption:
			s.declared = true
		case node.DataAtom == atom.Script || node.DataAtom == atom.Style || node.DataAtom == atom.Template:
		case isTable(node):
			return false
		case isRow(node):
			if !s.row(node) {
				return false
			}
		case !s.group(node):
			return false
		}
	}
	return true
}

func (s *survey) row(row *html.Node) bool {
	cells := 0
	for node := range row.ChildNodes() {
		if node.Type != html.ElementNode {
			s.stray = s.stray || hasText(node)
			continue
		}
		cells++
		s.declared = s.declared || node.DataAtom == atom.Th || Attr(node, "role") == "columnheader" || row.Parent.DataAtom == atom.Thead
		if !s.cell(node) {
			return false
		}
	}
	s.rows, s.widest = s.rows+1, max(s.widest, cells)
	if cells > 1 {
		s.fullRows++
	}
	return true
}

// maxCellBytes is beyond any cell, even below a header: forums lay posts out so.
const maxCellBytes = 4000

func (s *survey) cell(cell *html.Node) bool {
	size, blocks := 0, 0
	for node := following(cell, cell); node != nil; node = following(node, cell) {
		switch node.DataAtom {
		case atom.H1, atom.H2, atom.H3, atom.Pre, atom.Form, atom.Blockquote, atom.Nav, atom.Hr:
			s.hasPageParts = true
		case atom.P, atom.Li:
			blocks++
		}
		if node.Type == html.TextNode && node.Parent.DataAtom != atom.Script && node.Parent.DataAtom != atom.Style {
			size += len(strings.TrimSpace(node.Data))
		} else if node.Type == html.ElementNode && isTable(node) {
			s.hasTable = true
		}
		if size > maxCellBytes || s.hasTable && !s.declared {
			return false
		}
	}
	s.hasPageParts = s.hasPageParts || size > maxValueBytes || blocks > maxValueBlocks
	return true
}

func isTable(node *html.Node) bool {
	role := Attr(node, "role")
	return node.DataAtom == atom.Table || role == "table" || role == "grid"
}

func hasText(node *html.Node) bool {
	return node != nil && node.Type == html.TextNode && strings.TrimSpace(node.Data) != ""
}
