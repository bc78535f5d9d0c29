package table

import (
	"cmp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// Gaps between rows, in ems.
const (
	// wrapGap is the most between the lines of one cell.
	wrapGap = 0.45
	// headerGap is the most under a heading that spans columns, or outside a frame.
	headerGap = 1.2
	// rowGap is the most between rows: two blank lines.
	rowGap = 2.6
)

// maxLoneLines is how many lines with a single phrase may stand between two rows: the rest of a long cell.
const maxLoneLines = 8

// row is phrases that stand level, within one column of the page.
type row struct {
	geom.Box
	phrases []geom.Phrase
}

func rowsOf(phrases []geom.Phrase) []row {
	var rows []row
	for _, chain := range geom.Rows(phrases) {
		rows = append(rows, row{geom.Around(chain), chain})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.MidY(), b.MidY()) })
	return rows
}

func (r row) isSplit() bool   { return len(r.phrases) > 1 }
func (r row) isCaption() bool { return geom.IsCaption(geom.TextOf(r.phrases)) }

func (r row) gaps() []geom.Box {
	gaps := make([]geom.Box, len(r.phrases)-1)
	for i := range gaps {
		gaps[i] = geom.Box{Left: r.phrases[i].Right, Right: r.phrases[i+1].Left}
	}
	return gaps
}

// alignsWith reports whether most gaps of the row with fewer lie under or over gaps of the other.
func (r row) alignsWith(other row) bool {
	few, many := r.gaps(), other.gaps()
	if len(few) > len(many) {
		few, many = many, few
	}
	return geom.Share(few, func(gap geom.Box) bool {
		return slices.ContainsFunc(many, func(other geom.Box) bool { return gap.OverlapX(other) > 0 })
	}) >= 0.5
}

// bridges reports whether the row reaches from one of the other's phrases to the next.
func (r row) bridges(other row) bool {
	return slices.ContainsFunc(other.gaps(), func(gap geom.Box) bool { return r.Left < gap.Left && gap.Right < r.Right })
}

// aroundFrame returns a frame's box, with the rows above and below it that have its columns.
func (f *finder) aroundFrame(frame frame) geom.Box {
	inside := geom.Filter(f.rows, func(r row) bool { return r.isSplit() && frame.Holds(r.Box) })
	if len(inside) == 0 {
		return frame.Box
	}
	fullest := slices.MaxFunc(inside, func(a, b row) int { return len(a.phrases) - len(b.phrases) })
	box := frame.Box
	for _, upward := range []bool{false, true} {
		rows := f.beyond(box, upward)
		if len(rows) == 0 {
			continue
		}
		// A frame is good evidence of where a table ends, so the next row must be much like those in it.
		next, size := rows[0], fullest.phrases[0].Size
		near := -next.OverlapY(box) < headerGap*size && next.Width()-next.OverlapX(box) < size
		if near && next.isSplit() && 2*len(next.phrases) > len(fullest.phrases) {
			box = grow(box, fullest, rows, upward)
		}
	}
	return box
}

// aroundRow returns the box of the rows that have the seed's columns.
func (f *finder) aroundRow(seed row) geom.Box {
	box := grow(seed.Box, seed, f.beyond(seed.Box, false), false)
	return grow(box, seed, f.beyond(box, true), true)
}

// beyond returns the rows above or below a box, nearest first, as far as the next table.
func (f *finder) beyond(box geom.Box, upward bool) []row {
	rows := geom.Filter(f.rows, func(r row) bool {
		if upward {
			return r.MidY() < box.Top && r.OverlapX(box) > 0
		}
		return r.MidY() > box.Bottom && r.OverlapX(box) > 0
	})
	if upward {
		slices.Reverse(rows)
	}
	end := slices.IndexFunc(rows, func(r row) bool {
		return slices.ContainsFunc(f.found, func(table *Table) bool { return r.Union(box).Holds(table.Box) })
	})
	if end >= 0 {
		return rows[:end]
	}
	return rows
}

// grow adds rows to a box for as long as they have the columns of model. A line with a single phrase
// is added if such a row follows it, or if it is part of a cell in the last one.
func grow(box geom.Box, model row, rows []row, upward bool) geom.Box {
	reach, lone := box, 0
	for _, next := range rows {
		gap := -next.OverlapY(reach) / min(model.phrases[0].Size, next.phrases[0].Size)
		if gap > rowGap || lone > maxLoneLines || next.isCaption() {
			break
		}
		if next.isSplit() {
			if !next.alignsWith(model) {
				break
			}
			if len(next.phrases) >= len(model.phrases) {
				model = next
			}
			reach = reach.Union(next.Box)
			box, lone = reach, 0
			continue
		}
		phrase, inStub := next.phrases[0], next.Left < model.phrases[0].Right
		if phrase.Size > 1.15*model.phrases[0].Size {
			break
		}
		if inStub && next.bridges(model) && phrase.IsWide() {
			break
		}
		reach = reach.Union(next.Box)
		attached := gap < wrapGap && !next.bridges(model)
		if upward {
			attached = gap < headerGap && !inStub && !phrase.IsWide()
		} else if inStub {
			attached = attached && geom.StartsLower(phrase.Text)
		}
		if lone == 0 && attached {
			box = reach
		} else {
			lone++
		}
	}
	return box
}
