package odt

import (
	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/sheet"
)

func (d *document) table(flow *markup.Flow, table *archive.Node) {
	var rows [][]*markup.Cell
	for _, row := range table.All("table-row") {
		cells := d.row(row)
		rows = append(rows, cells)
		for copies := row.Int("number-rows-repeated", 1); copies > 1 && d.mayRepeat(cells...); copies-- {
			rows = append(rows, cells)
		}
	}
	flow.Table(rows, max(len(table.Child("table-header-rows").All("table-row")), 1))
}

func (d *document) row(row *archive.Node) []*markup.Cell {
	var cells []*markup.Cell
	for _, node := range row.Children() {
		if node.Name != "table-cell" { // A covered cell lies under a merged one.
			continue
		}
		cell := &markup.Cell{
			HTML: d.html(node), Columns: node.Int("number-columns-spanned", 1), Rows: node.Int("number-rows-spanned", 1),
		}
		cells = append(cells, cell)
		for copies := node.Int("number-columns-repeated", 1); copies > 1 && d.mayRepeat(cell); copies-- {
			cells = append(cells, cell)
		}
	}
	return cells
}

// mayRepeat charges the file for a copy of cells.
func (d *document) mayRepeat(cells ...*markup.Cell) bool {
	if d.repeatedCells += max(len(cells), 1); d.repeatedCells > sheet.MaxCells {
		d.Fail(sheet.ErrTooManyCells())
	}
	for _, cell := range cells {
		d.Repeat(cell.HTML)
	}
	return d.Err() == nil
}
