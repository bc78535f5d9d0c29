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

// Table adds a table whose first rows are its header. One row alone only lays out what is in it.
func (f *Flow) Table(rows [][]*Cell, headerRows int) {
	if len(rows) == 1 {
		for _, cell := range rows[0] {
			f.Block("div", cell.HTML)
		}
		return
	}
	if len(rows) == 0 {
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
	if strings.Count(cell.HTML, "<p>") == 1 && strings.HasPrefix(cell.HTML, "<p>") && strings.HasSuffix(cell.HTML, "</p>\n") {
		cell.HTML = cell.HTML[len("<p>") : len(cell.HTML)-len("</p>\n")]
	}
	f.out.WriteString(cell.HTML)
}
