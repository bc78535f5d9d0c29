// Package sheet finds the tables and notes in a grid of cells, such as a worksheet or a CSV file.
package sheet

import (
	"regexp"
	"slices"
	"sort"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
)

// MaxCells bounds the cells of a file, with the blank ones before the last value of each row: 100,000 rows of 20.
const MaxCells = 2_000_000

// ErrTooManyCells is the error of a file past MaxCells.
func ErrTooManyCells() error {
	return page.Errorf(page.CodeTooLarge, "the file has more than the limit of %d cells; split it", MaxCells)
}

// Sheet is a grid of cells as their user sees them.
type Sheet struct {
	// Rows are in order. Blank ones may be left out.
	Rows []Row
	// Merges lead from the first cell of a merged range to its last.
	Merges map[Ref]Ref
	Links  map[Ref]string
}

// Row is the cells of a row, from the first column.
type Row struct {
	Number int
	Cells  []string
}

// Ref names a cell by its row's number and its column, from 0.
type Ref struct{ Row, Column int }

// Write adds the sheet's tables to a flow, and the titles and notes around them as paragraphs.
func (s *Sheet) Write(flow *markup.Flow) {
	for _, band := range s.bands() {
		for _, region := range splitSideBySide(band) {
			s.writeRegion(flow, region)
		}
	}
}

// filled returns the columns of a row that hold something.
func (r Row) filled() []int {
	var columns []int
	for column, text := range r.Cells {
		if text != "" {
			columns = append(columns, column)
		}
	}
	return columns
}

func (r Row) isBlank() bool {
	return !slices.ContainsFunc(r.Cells, func(text string) bool { return text != "" })
}

func (r Row) cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

// usedColumns returns the columns that hold something in any of the rows.
func usedColumns(rows []Row) []int {
	var used []bool
	for _, row := range rows {
		used = append(used, make([]bool, max(0, len(row.Cells)-len(used)))...)
		for column, text := range row.Cells {
			used[column] = used[column] || text != ""
		}
	}
	var columns []int
	for column, isUsed := range used {
		if isUsed {
			columns = append(columns, column)
		}
	}
	return columns
}

// figure matches a number, an amount, a date or a time.
var figure = regexp.MustCompile(`^[-+−(\p{Sc}\s]*\d[\d\s\p{Zs}\p{Sc}.,:/'%)eE+-]*$`)

func (s *Sheet) writeRegion(flow *markup.Flow, rows []Row) {
	titles, notes := s.countTitles(rows), 0
	if titles < len(rows) {
		notes = countNotes(rows[titles:])
	}
	s.writeParagraphs(flow, rows[:titles])
	s.writeTable(flow, rows[titles:len(rows)-notes])
	s.writeParagraphs(flow, rows[len(rows)-notes:])
}

func (s *Sheet) writeParagraphs(flow *markup.Flow, rows []Row) {
	for _, row := range rows {
		var line markup.Line
		for i, column := range row.filled() {
			if i > 0 {
				line.Text(" ", markup.Style{})
			}
			line.Text(row.Cells[column], markup.Style{Link: s.Links[Ref{row.Number, column}]})
		}
		flow.Block("p", line.HTML())
	}
}

// writeTable leaves out blank columns, and counts a merged cell's reach in the rows and columns that stay.
func (s *Sheet) writeTable(flow *markup.Flow, rows []Row) {
	if len(rows) == 0 {
		return
	}
	columns, headerRows := usedColumns(rows), s.countHeaderRows(rows)
	// coveredUntil holds, for each column, the first row below a merged cell.
	coveredUntil := make([]int, len(columns))
	flow.Markup("<table>")
	for y, row := range rows {
		flow.Row()
		for x := 0; x < len(columns) && columns[x] < len(row.Cells) && flow.Len() <= page.MaxBytes; x++ {
			if y < coveredUntil[x] {
				continue
			}
			at := Ref{row.Number, columns[x]}
			cell := markup.Cell{HTML: markup.Escape(row.Cells[at.Column])}
			if address, ok := s.Links[at]; ok {
				cell.HTML = markup.Link(row.Cells[at.Column], address)
			}
			if last, ok := s.Merges[at]; ok {
				cell.Columns = sort.SearchInts(columns[x:], last.Column+1)
				cell.Rows = sort.Search(len(rows)-y, func(i int) bool { return rows[y+i].Number > last.Row })
				for i := range cell.Columns {
					coveredUntil[x+i] = y + cell.Rows
				}
			}
			flow.Cell(cell, y < headerRows)
		}
	}
	flow.Markup("</table>\n")
}
