package layout

import (
	"cmp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// inReadingOrder cuts a set of blocks into columns, or else into strips, and each of those again.
// What cannot be cut is read as it was drawn.
func inReadingOrder(blocks []*block) []*block {
	if len(blocks) < 2 {
		return blocks
	}
	groups := columnsOf(blocks)
	if len(groups) == 1 {
		groups = joinStrips(cut(blocks, func(b *block) (float64, float64) { return b.Top + 1, b.Bottom - 1 }))
	}
	if len(groups) == 1 {
		slices.SortStableFunc(blocks, func(a, b *block) int { return a.drawn() - b.drawn() })
		return blocks
	}
	var ordered []*block
	for _, group := range groups {
		ordered = append(ordered, inReadingOrder(group)...)
	}
	return ordered
}

// drawn is the place of the block's first word in the order of drawing.
func (b *block) drawn() int {
	if b.kind != tabular {
		return b.lines[0].First().Order
	}
	for _, cell := range slices.Concat(b.parts[0].Slots...) {
		if cell != nil {
			return cell.Lines[0].First().Order
		}
	}
	return 0
}

// columnsOf cuts blocks at their gutters. Blocks are columns only if they stand side by side: a
// date on the right above an address on the left comes first.
func columnsOf(blocks []*block) [][]*block {
	columns := cut(blocks, func(b *block) (float64, float64) { return b.Left, b.Right })
	for i := 1; i < len(columns); i++ {
		if geom.Around(columns[i-1]).OverlapY(geom.Around(columns[i])) <= 0 {
			return [][]*block{blocks}
		}
	}
	return columns
}

// cut parts blocks wherever none covers a place on an axis.
func cut(blocks []*block, extent func(*block) (from, to float64)) [][]*block {
	blocks = slices.Clone(blocks)
	slices.SortStableFunc(blocks, func(a, b *block) int {
		fromA, _ := extent(a)
		fromB, _ := extent(b)
		return cmp.Compare(fromA, fromB)
	})
	var groups [][]*block
	reach := 0.0
	for i, b := range blocks {
		from, to := extent(b)
		if i == 0 || from >= reach {
			groups, reach = append(groups, nil), to
		}
		groups[len(groups)-1], reach = append(groups[len(groups)-1], b), max(reach, to)
	}
	return groups
}

// joinStrips puts together the strips that are parts of the same columns, whose paragraphs happen to end level.
func joinStrips(strips [][]*block) [][]*block {
	joined := strips[:1:1]
	for _, strip := range strips[1:] {
		last := &joined[len(joined)-1]
		if both := slices.Concat(*last, strip); sharesColumns(*last, strip, columnsOf(both)) {
			*last = both
		} else {
			joined = append(joined, strip)
		}
	}
	return joined
}

func sharesColumns(upper, lower []*block, columns [][]*block) bool {
	if len(columns) < 2 {
		return false
	}
	// The lower left was drawn before the upper right, or each column is running text.
	for _, left := range columns[0] {
		for _, right := range columns[len(columns)-1] {
			if slices.Contains(lower, left) && slices.Contains(upper, right) && left.drawn() < right.drawn() &&
				upper[0].drawn() <= left.drawn() {
				return true
			}
		}
	}
	const nearby = 30 // points: two blank lines
	isProse := func(b *block) bool { return len(b.lines) > 1 && b.lines[0].IsWide() }
	prose := geom.Count(columns, func(column []*block) bool { return slices.ContainsFunc(column, isProse) })
	return prose > 1 && -geom.Around(upper).OverlapY(geom.Around(lower)) < nearby
}
