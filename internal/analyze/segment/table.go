package segment

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// cell is a table cell as it was written.
type cell struct {
	text             string
	span             page.Span
	columns, rows    int
	isHeader, isBold bool
}

// row is a table row. A cell reaches no further down than its row's group.
type row struct {
	cells  []cell
	group  *html.Node
	inHead bool
}

// table writes a data table as one block, with a tab between cells and a line
// for each row. It reports whether the element was such a table.
func (w *walker) table(e *element) bool {
	if !w.isDataTable(e) {
		return false
	}
	caption := w.caption(e.Node)
	if w.at.role == page.RoleFigure {
		w.at.role = ""
	}
	w.at.kind, w.at.level, w.at.inCell = page.KindTable, 0, true
	rows := w.rows(e.Node, nil)
	if !w.inBlock {
		return true
	}
	w.block.Span[1] = w.out.position
	w.block.origin.Inner, w.block.lastElement = w.at.element, w.at.element
	if w.block.Table = w.grid(rows); w.block.Table == nil {
		w.block.Kind = page.KindParagraph
	} else {
		w.block.Table.Caption = caption
	}
	return true
}

// caption writes a table's caption as a block before it, and returns its text.
func (w *walker) caption(table *html.Node) string {
	first := len(w.extents)
	for child := range table.ChildNodes() {
		if child.DataAtom == atom.Caption {
			w.element(child)
		}
	}
	if len(w.extents) == first {
		return ""
	}
	return squeeze(string(w.out.text[w.extents[first].start:]))
}

// rows writes the rows below a table, or below a group of its rows, and appends them.
func (w *walker) rows(parent *html.Node, rows []row) []row {
	for node := range parent.ChildNodes() {
		var e element
		outer := w.at
		if node.Type != html.ElementNode || node.DataAtom == atom.Caption || w.stopped() || !w.enter(node, &e) {
			continue
		}
		if isRow(node) {
			w.out.owe(gapLine)
			cells := w.cells(node)
			if w.out.blankCells = 0; len(cells) > 0 || node.FirstChild == nil {
				rows = append(rows, row{cells: cells, group: parent, inHead: parent.DataAtom == atom.Thead})
			}
		} else {
			rows = w.rows(node, rows)
		}
		w.leave(&outer)
	}
	return rows
}

func (w *walker) cells(row *html.Node) []cell {
	var cells []cell
	for node := range row.ChildNodes() {
		var e element
		outer := w.at
		if node.Type != html.ElementNode {
			continue
		}
		if !w.enter(node, &e) {
			if e.hints&hintLineNumbers == 0 && takesUpRoom(&e) {
				cells = append(cells, cell{span: page.Span{w.out.position, w.out.position}, columns: 1, rows: 1})
			}
			continue
		}
		cells = append(cells, w.cell(&e))
		w.leave(&outer)
	}
	return cells
}

// takesUpRoom reports whether an unseen cell still holds its column's place.
func takesUpRoom(e *element) bool {
	return e.hints&hintOffScreen != 0 || strings.Contains(e.style, "visibility")
}

// maxColumnSpan is the HTML standard's limit.
const maxColumnSpan = 1000

func (w *walker) cell(e *element) cell {
	w.out.kept = w.out.kept[:0]
	w.out.owe(gapCell)
	w.open(rangeCell)
	first, pictures := len(w.doc.Elements), len(w.doc.pictures)
	w.children(e.Node)
	if !w.ranges[rangeCell].started {
		w.pictureCell(e, first, pictures)
	}
	result := cell{
		span:     page.Span{w.out.position, w.out.position},
		columns:  min(max(intAttr(e.Node, "colspan", intAttr(e.Node, "aria-colspan", 1)), 1), maxColumnSpan),
		rows:     intAttr(e.Node, "rowspan", intAttr(e.Node, "aria-rowspan", 1)),
		isHeader: e.DataAtom == atom.Th || e.role == "columnheader",
	}
	if written := w.ranges[rangeCell]; written.started {
		result.text, result.span[0] = string(w.out.text[written.startByte:]), written.start
		marks := w.block.Marks
		result.isBold = len(marks) > 0 && marks[len(marks)-1] == page.Mark{Kind: page.MarkStrong, Span: result.span}
	} else if w.visual {
		w.out.blankCells++
	}
	w.close(rangeCell)
	return result
}

// pictureCell writes what a cell without text shows. Its elements and pictures start at the given indices.
func (w *walker) pictureCell(e *element, elements, pictures int) {
	start := w.out.position
	for _, inner := range w.doc.Elements[elements:] {
		if !w.ranges[rangeCell].started && inner.Node.DataAtom == atom.Img {
			w.insert(Attr(inner.Node, "alt"))
		}
	}
	if isBare := e.FirstChild == nil && len(e.Attr) == 0; w.visual && !isBare && !w.ranges[rangeCell].started {
		w.insert(w.iconText(e.Node))
	}
	// A picture that a word or two can stand for is an icon.
	if written := w.out.position - start; 0 < written && written <= maxMarkLength {
		for i := pictures; i < len(w.doc.pictures); i++ {
			w.doc.pictures[i].decorative = true
		}
	}
}

func isRow(node *html.Node) bool { return node.DataAtom == atom.Tr || Attr(node, "role") == "row" }
