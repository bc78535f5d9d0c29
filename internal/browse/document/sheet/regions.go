package sheet

import "slices"

// People lay several tables, with titles and notes, on one sheet. Whatever is in doubt stays one table, since a
// wrong cut parts values from their labels.

// lookahead is how many rows show the width of a table, and so the most that can stand above it as its titles.
const lookahead = 12

// bands cuts the sheet at the blank rows after which another table starts.
func (s *Sheet) bands() [][]Row {
	rows := slices.DeleteFunc(slices.Clone(s.Rows), Row.isBlank)
	var bands [][]Row
	start := 0
	for i := 1; i < len(rows); i++ {
		if followsGap(rows, i) && startsTable(rows[max(start, i-lookahead):i], rows[i:min(len(rows), i+lookahead)], rows[start]) {
			bands, start = append(bands, rows[start:i]), i
		}
	}
	if start < len(rows) {
		bands = append(bands, rows[start:])
	}
	return bands
}

func followsGap(rows []Row, i int) bool { return rows[i].Number > rows[i-1].Number+1 }

// startsTable reports whether the rows below a gap open, perhaps after titles, with a header of their own: words in
// a column that was not in use, or words between figures.
func startsTable(above, below []Row, top Row) bool {
	first := slices.IndexFunc(below, func(row Row) bool { return len(row.filled()) > 1 })
	if first < 0 || first == len(below)-1 || followsGap(below, first+1) {
		return false
	}
	header, next, last := below[first], below[first+1], above[len(above)-1]
	if len(usedColumns(above)) < 2 {
		return false // Only titles so far, which belong to this table.
	}
	used := usedColumns(append([]Row{top}, above...))
	isNew, namesFigures := false, false
	for _, column := range header.filled() {
		if figure.MatchString(header.Cells[column]) {
			return false
		}
		_, isUsed := slices.BinarySearch(used, column)
		isNew = isNew || !isUsed
		if figure.MatchString(next.cell(column)) && last.cell(column) != "" {
			namesFigures = true
		}
	}
	return isNew || namesFigures
}

// splitSideBySide cuts a band at a blank column, if the table to its right starts lower than the one to its left.
// Tables that start level stay one, in which each value is still below its own header.
func splitSideBySide(rows []Row) [][]Row {
	columns := usedColumns(rows)
	tops := map[int]int{}
	for _, row := range slices.Backward(rows) {
		if filled := row.filled(); len(filled) > 1 {
			for _, column := range filled {
				tops[column] = row.Number
			}
		}
	}
	for i := 2; i+1 < len(columns); i++ {
		if columns[i] == columns[i-1]+1 {
			continue
		}
		left, right := max(tops[columns[i-2]], tops[columns[i-1]]), min(tops[columns[i]], tops[columns[i+1]])
		if right > left {
			return [][]Row{crop(rows, 0, columns[i]), crop(rows, columns[i], columns[len(columns)-1]+1)}
		}
	}
	return [][]Row{rows}
}

// crop returns the rows that hold something between two columns, with all else blank.
func crop(rows []Row, from, to int) []Row {
	var cropped []Row
	for _, row := range rows {
		row.Cells = slices.Clone(row.Cells[:min(to, len(row.Cells))])
		if clear(row.Cells[:min(from, len(row.Cells))]); !row.isBlank() {
			cropped = append(cropped, row)
		}
	}
	return cropped
}

// countTitles counts the rows above a table: those with one cell, or that start at its left edge and fill less than
// half of its width.
func (s *Sheet) countTitles(rows []Row) int {
	start := rows[:min(len(rows), lookahead)]
	columns, width := usedColumns(start), 0
	for _, row := range start {
		width = max(width, len(row.filled()))
	}
	if len(rows) == 1 && width == 1 {
		return 1
	}
	for i, row := range start {
		filled := row.filled()
		standsApart := i+1 < len(rows) && followsGap(rows, i+1)
		switch {
		case width == 1 && standsApart && i == 0:
			return 1
		case len(filled) == width:
			return i
		case len(filled) == 1 && standsApart:
		case len(filled) == 1 && filled[0] == columns[0]:
		case filled[0] != columns[0] || 2*len(filled) >= width || s.groupsColumns(row):
			return i
		}
	}
	return 0
}

// countNotes counts the rows of one cell that stand apart below a table of several columns.
func countNotes(rows []Row) int {
	notes := 0
	for i := len(rows) - 1; i > 0; i-- {
		if len(rows[i].filled()) > 1 {
			return notes
		}
		if followsGap(rows, i) {
			notes = len(rows) - i
		}
	}
	return 0
}

// countHeaderRows takes the first row, unless it is all figures, and one more below each that groups columns.
func (s *Sheet) countHeaderRows(rows []Row) int {
	isWord := func(text string) bool { return text != "" && !figure.MatchString(text) }
	hasCorner := rows[0].cell(usedColumns(rows[:min(len(rows), 2)])[0]) == ""
	if !hasCorner && !slices.ContainsFunc(rows[0].Cells, isWord) {
		return 0
	}
	count := 1
	for count < min(len(rows)-1, lookahead) && s.splitsGroups(rows[count-1], rows[count]) {
		count++
	}
	return count
}

// groupsColumns reports whether a row has a cell that is merged across columns.
func (s *Sheet) groupsColumns(row Row) bool {
	return slices.ContainsFunc(row.filled(), func(column int) bool { return s.Merges[Ref{row.Number, column}].Column > column })
}

// splitsGroups reports whether a row has cells of its own below a merged cell of the row above.
func (s *Sheet) splitsGroups(above, row Row) bool {
	return slices.ContainsFunc(above.filled(), func(column int) bool {
		last := s.Merges[Ref{above.Number, column}]
		return last.Column > column && row.cell(last.Column) != ""
	})
}
