package docx

import (
	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

func (s *story) table(table *archive.Node) {
	var rows [][]*markup.Cell
	headerRows := 0
	// above holds the cells of the last row by the column that they start in.
	above := map[int]*markup.Cell{}
	for _, row := range table.All("tr") {
		properties := row.Child("trPr")
		if properties.Child("del") != nil {
			s.SetAside(deletions, s.story(s.part, row).HTML())
			continue
		}
		if toggle(properties.Child("tblHeader"), false) && headerRows == len(rows) {
			headerRows++
		}
		var cells []*markup.Cell
		cells, above = s.row(row, above)
		rows = append(rows, cells)
	}
	if headerRows == len(rows) { // Some programs mark every row.
		headerRows = 1
	}
	s.flow.Table(rows, max(headerRows, 1))
}

// row returns the cells that start in a row, and all that reach into it by their column.
func (s *story) row(row *archive.Node, above map[int]*markup.Cell) (cells []*markup.Cell, reaching map[int]*markup.Cell) {
	reaching = map[int]*markup.Cell{}
	column := row.Child("trPr", "gridBefore").Int("val", 0)
	if column > 0 {
		cells = append(cells, &markup.Cell{Columns: column})
	}
	for _, node := range row.All("tc") {
		properties := node.Child("tcPr")
		continues := func(merge string) bool {
			return properties.Child(merge) != nil && value(properties.Child(merge)) != "restart"
		}
		span := max(properties.Child("gridSpan").Int("val", 1), 1)
		switch {
		case continues("vMerge") && above[column] != nil:
			reaching[column] = above[column]
			reaching[column].Rows++
		case continues("hMerge") && len(cells) > 0:
			cells[len(cells)-1].Columns += span
		default:
			reaching[column] = &markup.Cell{HTML: s.story(s.part, node).HTML(), Columns: span, Rows: 1}
			cells = append(cells, reaching[column])
		}
		column += span
	}
	return cells, reaching
}
