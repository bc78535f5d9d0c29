package table

import (
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
)

// grid cuts the region into cells. It returns nil for less than two rows or columns.
func (r *region) grid(judge logit.Judge) *Table {
	if len(r.lines) < 2 || len(r.dividers) == 0 {
		return nil
	}
	s := r.stacker()
	cells, above := s.stack(judge)
	starts := s.rowStarts(cells, above)
	if len(starts) < 2 {
		return nil
	}
	table := &Table{Box: r.Box, dividers: r.dividers, Slots: make([][]*Cell, len(starts))}
	for i := range table.Slots {
		table.Slots[i] = make([]*Cell, len(r.dividers)+1)
	}
	rowOf := func(line int) int {
		at, exact := slices.BinarySearch(starts, line)
		if exact {
			return at
		}
		return at - 1
	}
	for _, cell := range cells {
		table.place(cell, extent{rowOf(cell.lines.first), rowOf(cell.lines.last)})
	}
	s.spreadAcross(table)
	s.spreadDown(table, starts)
	return table
}

// rowStarts returns the lines at which rows start: as few as keep each cell under those above it.
func (s *stacker) rowStarts(cells []*Cell, above map[*Cell][]*Cell) []int {
	starts, crossing := make([]bool, len(s.lines)), make([]float64, len(s.lines))
	for _, cell := range cells {
		for i := cell.lines.first + 1; i <= cell.lines.last; i++ {
			crossing[i]++
		}
	}
	for i, l := range s.lines {
		starts[i] = i == 0 || l.rule > 0.5
	}
	gap := func(i int) float64 { return s.lines[i].Top - s.lines[i-1].Bottom }
	merit := func(i int) float64 { return 100*s.lines[i].rule - crossing[i] + gap(i)/100 }
	unruled := 0
	for _, cell := range cells {
		for _, over := range above[cell] {
			from, to := over.lines.last+1, cell.lines.first
			if from > to || slices.Contains(starts[from:to+1], true) {
				continue
			}
			best := to
			for i := from; i < to; i++ {
				if merit(i) > merit(best) {
					best = i
				}
			}
			starts[best], unruled = true, unruled+1
		}
	}
	var lines []int
	for i := range starts {
		// Without rules, lines that share no column are still rows of their own.
		if !starts[i] && unruled >= s.bands {
			starts[i] = crossing[i] == 0 && gap(i) > -0.2*s.lines[i].Height()
		}
		if starts[i] {
			lines = append(lines, i)
		}
	}
	return lines
}

// place puts a cell in the slots that it covers, as far as they are free.
func (t *Table) place(cell *Cell, rows extent) {
	columns := cell.columns
	if taken := t.Slots[rows.first][columns.first]; taken != nil {
		taken.Lines = append(taken.Lines, cell.Lines...)
		return
	}
	for !t.isBlank(extent{rows.first, rows.first}, columns) {
		columns.last--
	}
	for !t.isBlank(rows, columns) {
		rows.last--
	}
	t.fill(cell, rows, columns)
}

func (t *Table) isBlank(rows, columns extent) bool {
	return !slices.ContainsFunc(t.Slots[rows.first:rows.last+1], func(slots []*Cell) bool {
		return len(cellsOf(slots[columns.first:columns.last+1])) > 0
	})
}

func (t *Table) fill(cell *Cell, rows, columns extent) {
	for _, slots := range t.Slots[rows.first : rows.last+1] {
		for c := columns.first; c <= columns.last; c++ {
			slots[c] = cell
		}
	}
}

// Span returns how many rows and columns the cell in a slot covers, or zeros if it starts in another slot.
func (t *Table) Span(row, column int) (rows, columns int) {
	if t.Slots[row][column] == nil {
		return 1, 1
	}
	down, across := t.extentOf(row, column)
	if down.first != row || across.first != column {
		return 0, 0
	}
	return down.size(), across.size()
}

func (t *Table) extentOf(row, column int) (rows, columns extent) {
	cell := t.Slots[row][column]
	run := func(at, count int, slot func(int) *Cell) extent {
		e := extent{at, at}
		for e.first > 0 && slot(e.first-1) == cell {
			e.first--
		}
		for e.last+1 < count && slot(e.last+1) == cell {
			e.last++
		}
		return e
	}
	return run(row, len(t.Slots), func(r int) *Cell { return t.Slots[r][column] }),
		run(column, len(t.Slots[row]), func(c int) *Cell { return t.Slots[row][c] })
}

// spreadAcross widens cells over the blank slots from which no rule parts them, though rules part most rows there.
func (s *stacker) spreadAcross(t *Table) {
	usual := make([]bool, len(s.dividers))
	for c, d := range s.dividers {
		usual[c] = d.ruled && geom.Share(s.lines, func(l line) bool { return s.ruledAt(d, l.MidY()) }) >= 0.5
	}
	spread := func(row, from, to int) {
		cell, between := t.Slots[row][from], min(from, to)
		if cell == nil || t.Slots[row][to] != nil || !usual[between] {
			return
		}
		rows, _ := t.extentOf(row, from)
		if t.isBlank(rows, extent{to, to}) && !s.ruledAt(s.dividers[between], cell.Bounds().MidY()) {
			t.fill(cell, rows, extent{to, to})
		}
	}
	for row, slots := range t.Slots {
		// Figures side by side with no rule between them show that this row is not ruled at all.
		if geom.Count(cellsOf(slots), func(c *Cell) bool { return geom.IsFigure(c.Text()) }) > 0 && row >= s.body &&
			!slices.ContainsFunc(s.dividers, func(d divider) bool { return s.ruledAt(d, geom.Around(cellsOf(slots)).MidY()) }) {
			continue
		}
		for c := range s.dividers {
			spread(row, c, c+1)
		}
		for c := len(s.dividers); c > 0; c-- {
			spread(row, c, c-1)
		}
	}
}

// spreadDown lengthens cells over the blank slots from which no rule parts them, though one parts their neighbours.
func (s *stacker) spreadDown(t *Table, starts []int) {
	spread := func(from, to int) {
		i := starts[max(from, to)]
		if s.lines[i].rule < 0.2 {
			return
		}
		for c, cell := range t.Slots[from] {
			if cell == nil || t.Slots[to][c] != nil {
				continue
			}
			_, columns := t.extentOf(from, c)
			between := s.columnBox(columns)
			between.Top, between.Bottom = s.lines[i-1].MidY(), s.lines[i].MidY()
			// An accountant's rule over a sum leaves the other columns open, but does not merge them.
			walled := s.ruledAt(s.dividers[min(c, len(s.dividers)-1)], between.MidY())
			if walled && s.ruleCover(between) < 0.3 && t.isBlank(extent{to, to}, columns) {
				t.fill(cell, extent{to, to}, columns)
			}
		}
	}
	for row := 1; row < len(starts); row++ {
		spread(row-1, row)
	}
	for row := len(starts) - 1; row > 0; row-- {
		spread(row, row-1)
	}
}
