package segment

import (
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// slotCost is about what an empty slot of a grid takes, in bytes.
const slotCost = 16

// grid makes the open block's table. It returns nil for one too large to hold.
func (w *walker) grid(rows []row) *page.Table {
	slots, fits := w.place(rows)
	if !fits {
		w.doc.Diagnostics.Add("table_flattened", "a table's merged or missing cells would make it far larger than the page, so it is kept as plain text")
		return nil
	}
	width := 0
	for _, line := range slots {
		width = max(width, len(line))
	}
	table := &page.Table{Rows: [][]string{}}
	headers := countHeaderRows(rows)
	for y, line := range slots {
		texts, spans := w.fill(line, width)
		if y < headers {
			table.HeaderRows = append(table.HeaderRows, texts)
			table.ColumnSpans = lowestSpans(table.ColumnSpans, spans)
		} else if slices.ContainsFunc(texts, func(text string) bool { return text != "" }) {
			table.Rows, table.CellSpans = append(table.Rows, texts), append(table.CellSpans, spans)
		}
	}
	table.Columns = columnNames(table.HeaderRows)
	if headers < 2 {
		table.HeaderRows = nil
	}
	return table
}

// place puts each cell into every slot that it covers, while the budget lasts.
func (w *walker) place(rows []row) ([][]*cell, bool) {
	// One huge table leaves enough for the ordinary ones after it.
	budget := w.cellBudget / 2
	defer func(granted int) { w.cellBudget -= granted - max(budget, 0) }(budget)

	slots := make([][]*cell, len(rows))
	width, natural := 0, naturalWidth(rows)
	for y := range rows {
		x := 0
		for i := range rows[y].cells {
			c := &rows[y].cells[i]
			for x < len(slots[y]) && slots[y][x] != nil {
				x++
			}
			columns := c.columns
			if len(rows[y].cells) == 1 && natural > 0 {
				// Pages write colspan="100" for "all the columns".
				columns = min(columns, natural)
			}
			if grown := x + columns - width; grown > 0 {
				width, budget = width+grown, budget-grown*len(rows)*slotCost
			}
			for below := y; covers(rows, y, c, below); below++ {
				if budget -= columns * (len(c.text) + 1); budget < 0 {
					return nil, false
				}
				slots[below] = occupy(slots[below], x, columns, c)
			}
			x += columns
		}
	}
	return slots, true
}

// naturalWidth is that of the widest row with several cells.
func naturalWidth(rows []row) int {
	width := 0
	for _, r := range rows {
		if len(r.cells) > 1 {
			width = max(width, widthOf(r))
		}
	}
	return width
}

func widthOf(r row) int {
	width := 0
	for _, c := range r.cells {
		width += c.columns
	}
	return width
}

// covers reports whether a cell of row y reaches the row below. A span of 0 reaches all.
func covers(rows []row, y int, c *cell, below int) bool {
	return below == y || below < len(rows) && rows[below].group == rows[y].group && (c.rows == 0 || below < y+c.rows)
}

func occupy(line []*cell, x, columns int, c *cell) []*cell {
	if missing := x + columns - len(line); missing > 0 {
		line = append(line, make([]*cell, missing)...)
	}
	for i := x; i < x+columns; i++ {
		if line[i] == nil {
			line[i] = c
		}
	}
	return line
}

// fill returns a row's texts and spans. An empty slot gets an empty span within the block.
func (w *walker) fill(line []*cell, width int) ([]string, []page.Span) {
	texts, spans := make([]string, width), make([]page.Span, width)
	end := w.block.Span.Start()
	for x := range width {
		if x < len(line) && line[x] != nil {
			end = max(line[x].span.End(), w.block.Span.Start())
			texts[x] = line[x].text
		}
		spans[x] = page.Span{end, end}
		if texts[x] != "" {
			spans[x] = line[x].span
		}
	}
	return texts, spans
}

// countHeaderRows takes the rows of <thead>, or else the leading rows of
// header cells, or else a first row in bold.
func countHeaderRows(rows []row) int {
	leading := func(isHeader func(row) bool) int {
		if count := slices.IndexFunc(rows, func(r row) bool { return !isHeader(r) }); count >= 0 {
			return count
		}
		return min(len(rows), 1)
	}
	if count := leading(func(r row) bool { return r.inHead }); count > 0 {
		return count
	}
	if count := leading(func(r row) bool { return allCells(r, func(c cell) bool { return c.isHeader }) }); count > 0 {
		// A last row of one cell across the table titles the rows below it.
		if count > 1 && len(rows[count-1].cells) == 1 && widthOf(rows[count-1]) >= widthOf(rows[0]) {
			count--
		}
		return count
	}
	isBold := func(r row) bool { return allCells(r, func(c cell) bool { return c.isBold }) }
	if len(rows) > 1 && isBold(rows[0]) && !isBold(rows[1]) {
		return 1
	}
	return 0
}

// allCells reports whether a row's cells pass the test, apart from an empty corner.
func allCells(r row, test func(cell) bool) bool {
	cells := r.cells
	if len(cells) > 1 && cells[0].text == "" {
		cells = cells[1:]
	}
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(c cell) bool { return !test(c) })
}

// lowestSpans fills the empty cells of a header row from the rows above it.
func lowestSpans(above, spans []page.Span) []page.Span {
	for x := range above {
		if spans[x].Len() == 0 {
			spans[x] = above[x]
		}
	}
	return spans
}

// columnNames joins the header rows from the top down.
func columnNames(headers [][]string) []string {
	if len(headers) == 0 {
		return nil
	}
	names := make([]string, len(headers[0]))
	for x := range names {
		var parts []string
		for _, header := range headers {
			if header[x] != "" {
				parts = append(parts, header[x])
			}
		}
		names[x] = strings.Join(slices.Compact(parts), " / ")
	}
	return names
}
