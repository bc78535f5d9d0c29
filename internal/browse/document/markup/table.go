package markup

import (
	"fmt"
	"slices"
	"strings"
)

// Cell is a table cell, with the columns and rows that it covers if they are more than one.
type Cell struct {
	HTML          string
	Columns, Rows int
}

// isLine reports whether the cell holds one paragraph at most.
func (c *Cell) isLine() bool {
	return c.HTML == "" || onlyParagraph(c.HTML) != c.HTML
}

// onlyParagraph returns the inside of blocks that are one paragraph, and other blocks as they are.
func onlyParagraph(blocks string) string {
	inside, opens := strings.CutPrefix(blocks, "<p>")
	if end := strings.Index(inside, "</p>"); opens && inside[max(end, 0):] == "</p>\n" {
		return inside[:end]
	}
	return blocks
}

// isLayout is true of a box around text, and of one row or column of whole passages.
func isLayout(rows [][]*Cell) bool {
	cells := slices.Concat(rows...)
	if len(rows) > 1 && len(cells) > len(rows) {
		return false
	}
	return len(cells) <= 1 || slices.ContainsFunc(cells, func(cell *Cell) bool { return !cell.isLine() })
}

// Table adds a table whose first rows are its header, or the content of one that only lays it out.
func (f *Flow) Table(rows [][]*Cell, headerRows int) {
	if isLayout(rows) {
		for _, cell := range slices.Concat(rows...) {
			f.Markup(cell.HTML)
		}
		return
	}
	if headerRows == 1 && slices.ContainsFunc(rows[0], func(cell *Cell) bool { return cell.Columns > 1 }) {
		// A header with groups of columns is as deep as its tallest cell.
		for _, cell := range rows[0] {
			headerRows = max(headerRows, min(cell.Rows, len(rows)-1))
		}
	}
	f.Markup("<table>")
	for y, row := range rows {
		f.Row()
		for _, cell := range row {
			f.Cell(*cell, y < headerRows)
		}
	}
	f.Markup("</table>\n")
}

// Row opens a row of a table. End tags are left out, as HTML allows: in a large sheet they would be a third of the page.
func (f *Flow) Row() { f.out.WriteString("\n<tr>") }

// Cell adds a cell to the open row.
func (f *Flow) Cell(cell Cell, isHeader bool) {
	if isHeader {
		f.out.WriteString("<th")
	} else {
		f.out.WriteString("<td")
	}
	if cell.Columns > 1 {
		fmt.Fprintf(&f.out, ` colspan="%d"`, cell.Columns)
	}
	if cell.Rows > 1 {
		fmt.Fprintf(&f.out, ` rowspan="%d"`, cell.Rows)
	}
	f.out.WriteByte('>')
	f.out.WriteString(onlyParagraph(cell.HTML))
}
