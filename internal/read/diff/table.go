package diff

import (
	"cmp"
	"strconv"

	"semantic-browser/internal/page"
)

// cellEdits pairs rows by their first cells, and columns by their names.
func cellEdits(from, to *page.Table) []Edit {
	fromRows, toRows, fromColumns, toColumns := rowNames(from), rowNames(to), columnNames(from), columnNames(to)
	columns := matchByName(fromColumns, toColumns)
	var edits []Edit
	for _, column := range columns {
		if before, after := at(from.Columns, column[0]), at(to.Columns, column[1]); before != after {
			edits = append(edits, Edit{
				Kind: EditText, From: before, To: after, Column: cmp.Or(after, before),
				FromSpan: at(from.ColumnSpans, column[0]), ToSpan: at(to.ColumnSpans, column[1]),
			})
		}
	}
	for _, row := range matchByName(fromRows, toRows) {
		for _, column := range columns {
			if before, after := at(at(from.Rows, row[0]), column[0]), at(at(to.Rows, row[1]), column[1]); before != after {
				edits = append(edits, Edit{
					Kind: EditText, From: before, To: after,
					FromSpan: at(at(from.CellSpans, row[0]), column[0]), ToSpan: at(at(to.CellSpans, row[1]), column[1]),
					Row:    cmp.Or(at(toRows, row[1]), at(fromRows, row[0])),
					Column: cmp.Or(at(toColumns, column[1]), at(fromColumns, column[0])),
				})
			}
		}
	}
	return edits
}

// maxNameLength, in code points, bounds a name that each edit in its row or column repeats.
const maxNameLength = 160

// nameOr names a row or a column that has no name by its number, from 1.
func nameOr(name string, index int) string {
	if runes := []rune(name); len(runes) > maxNameLength {
		return string(runes[:maxNameLength-1]) + "…"
	}
	return cmp.Or(name, strconv.Itoa(index+1))
}

func rowNames(table *page.Table) []string {
	names := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		names[i] = nameOr(at(row, 0), i)
	}
	return names
}

func columnNames(table *page.Table) []string {
	names := make([]string, max(len(table.Columns), len(at(table.Rows, 0))))
	for i := range names {
		names[i] = nameOr(at(table.Columns, i), i)
	}
	return names
}

// nameCells gives each edit the row and the column in which it starts.
func nameCells(edits []Edit, table *page.Table) {
	waiting := map[int][]*Edit{}
	for i := range edits {
		if span := edits[i].ToSpan; span.Len() > 0 {
			waiting[span.Start()] = append(waiting[span.Start()], &edits[i])
		}
	}
	rows, columns, seen := rowNames(table), columnNames(table), map[page.Span]bool{}
	for i, spans := range table.CellSpans {
		for j, span := range spans {
			for offset := span.Start(); offset < span.End() && !seen[span]; offset++ {
				for _, edit := range waiting[offset] {
					edit.Row, edit.Column = at(rows, i), at(columns, j)
				}
			}
			seen[span] = true
		}
	}
}
