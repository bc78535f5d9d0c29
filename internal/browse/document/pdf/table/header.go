package table

import (
	"math"
	"regexp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// maxHeaderRows is as deep as headings of columns are nested.
const maxHeaderRows = 4

var year = regexp.MustCompile(`^\D{0,3}(?:19|20)\d\d(?:[-–/]\d{2,4})?\D?$`)

// isValue reports whether a cell holds a figure that would not name a column.
func isValue(cell *Cell) bool { return geom.IsFigure(cell.Text()) && !year.MatchString(cell.Text()) }

// hasDistinctHeader reports whether the first row differs from the last, in its type or by naming figures.
func (t *Table) hasDistinctHeader() bool {
	differ, compared := 0, 0
	for c, top := range t.Slots[0] {
		cells := cellsOf(t.column(c))
		if top == nil || len(cells) < 2 {
			continue
		}
		compared++
		middle := cells[len(cells)/2]
		if !isValue(top) && geom.HasLetters(top.Text()) && geom.Share(cells[1:], isValue) > 0.8 {
			return true
		}
		if top.style().Bold != middle.style().Bold || top.style().Color != middle.style().Color {
			differ++
		}
	}
	return 2*differ > compared
}

func (t *Table) countHeaderRows() int {
	if first := t.Slots[0]; !t.hasDistinctHeader() && first[0] != nil {
		// A list of labels and values has no header, nor has a table that starts with data.
		if len(first) == 2 || geom.Share(cellsOf(first[1:]), isValue) >= 0.5 {
			return 0
		}
	}
	count := 1
	for count < min(maxHeaderRows, len(t.Slots)-1) && t.headerGoesOn(count) {
		count++
	}
	return count
}

// headerGoesOn reports whether a row holds the headings under those of the row above.
func (t *Table) headerGoesOn(row int) bool {
	above, slots := t.Slots[row-1], t.Slots[row]
	if len(cellsOf(slots)) < 2 {
		return false
	}
	named := geom.Share(cellsOf(slots), isValue) < 0.3
	for c, cell := range above {
		switch {
		case cell != nil && cell == slots[c]:
			return true
		case c > 0 && cell != nil && cell == above[c-1] && slots[c] != slots[c-1]:
			if named || slots[0] == nil || above[0] == nil {
				return true
			}
		}
	}
	return named && slices.Contains(above[1:], nil) && !slices.Contains(slots[1:], nil)
}

// spreadHeader widens each upper heading over the columns that it is about: those that its own rule
// covers, or else those over which it is centred.
func (r *region) spreadHeader(t *Table) {
	for row := range t.HeaderRows - 1 {
		for c, cell := range t.Slots[row] {
			if rows, _ := t.Span(row, c); cell == nil || rows != 1 || c == 0 {
				continue
			}
			_, own := t.extentOf(row, c)
			room := own
			for room.first > 1 && r.isOpen(t, row, room.first-1, room.first-1) {
				room.first--
			}
			for room.last < len(r.dividers) && r.isOpen(t, row, room.last+1, room.last) {
				room.last++
			}
			t.fill(cell, extent{row, row}, r.headed(cell.Bounds(), own, room))
		}
	}
}

// isOpen reports whether a slot is blank, with no rule along one of its dividers.
func (r *region) isOpen(t *Table, row, column, divider int) bool {
	return t.Slots[row][column] == nil && !r.ruledAt(r.dividers[divider], geom.Around(cellsOf(t.Slots[row])).MidY())
}

// headed returns the columns, from own to at most room, that a heading stands over.
func (r *region) headed(heading geom.Box, own, room extent) extent {
	misfit := func(columns geom.Box) float64 { return math.Abs(columns.MidX() - heading.MidX()) }
	for _, rule := range r.horizontal {
		under := heading.MidY() < rule.Top && rule.Top < heading.Bottom+heading.Height()
		columns := r.columnsOf(rule)
		if under && rule.OverlapX(heading) > 0 && room.first <= columns.first && columns.last <= room.last {
			misfit = func(columns geom.Box) float64 {
				return math.Abs(columns.Left-rule.Left) + math.Abs(columns.Right-rule.Right)
			}
			break
		}
	}
	best, least := own, math.Inf(1)
	for first := room.first; first <= own.first; first++ {
		for last := own.last; last <= room.last; last++ {
			// Of ranges with one centre, the widest is meant.
			columns := extent{first, last}
			if cost := misfit(r.columnBox(columns)) - ruleSlack*float64(columns.size()); cost < least {
				best, least = columns, cost
			}
		}
	}
	return best
}
