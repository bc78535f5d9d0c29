package table

import (
	"cmp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// ruleSlack, in points, is how far apart rules may be that a reader sees as meeting.
const ruleSlack = 3.0

type frameKind int

const (
	unframed frameKind = iota
	// banded is a stack of rules or shaded rows of one width.
	banded
	// lattice has inner rules in both directions.
	lattice
)

// frame is a region that rules mark out.
type frame struct {
	geom.Box
	kind frameKind
}

// withoutUnderlines returns the horizontal rules that are more than the underlining of some words.
func withoutUnderlines(page geom.Page) []geom.Box {
	return geom.Filter(page.Horizontal, func(rule geom.Box) bool {
		starts, ends := false, false
		for i := range page.Words {
			if word := &page.Words[i]; word.MidY() < rule.Top && rule.Top < word.Bottom+0.05*word.Size {
				starts = starts || geom.Near(word.Left, rule.Left, 1)
				ends = ends || geom.Near(word.Right, rule.Right, 0.4*word.Size)
			}
		}
		return !starts || !ends
	})
}

// frames returns the page's frames: lattices first, and of those the smallest, which others may surround.
func (f *finder) frames() []frame {
	var stacks []frame
	for _, part := range connected(f.page.Horizontal, f.page.Vertical) {
		at := len(stacks) - 1
		for at >= 0 && !sameWidth(stacks[at].Box, part.Box) {
			at--
		}
		if at >= 0 && f.joins(stacks[at], part) {
			stacks[at] = frame{stacks[at].Union(part.Box), max(stacks[at].kind, part.kind)}
		} else {
			stacks = append(stacks, part)
		}
	}
	stacks = geom.Filter(stacks, func(stack frame) bool { return stack.Height() > 2*ruleSlack })
	slices.SortStableFunc(stacks, func(a, b frame) int {
		return cmp.Or(cmp.Compare(b.kind, a.kind), cmp.Compare(a.Area(), b.Area()))
	})
	return stacks
}

func sameWidth(a, b geom.Box) bool {
	return geom.Near(a.Left, b.Left, 2*ruleSlack) && geom.Near(a.Right, b.Right, 2*ruleSlack)
}

// connected returns a frame for each set of rules that meet, from top to bottom.
func connected(horizontal, vertical []geom.Box) []frame {
	var frames []frame
	unmet := [2][]geom.Box{slices.Clone(horizontal), slices.Clone(vertical)}
	for len(unmet[0]) > 0 {
		met := [2][]geom.Box{{unmet[0][0]}, nil}
		unmet[0] = unmet[0][1:]
		for done := [2]int{}; done[0] < len(met[0]) || done[1] < len(met[1]); {
			for axis := range 2 {
				for ; done[axis] < len(met[axis]); done[axis]++ {
					rule := met[axis][done[axis]]
					unmet[1-axis] = slices.DeleteFunc(unmet[1-axis], func(other geom.Box) bool {
						touches := rule.Touches(other, ruleSlack)
						if touches {
							met[1-axis] = append(met[1-axis], other)
						}
						return touches
					})
				}
			}
		}
		found := frame{geom.Around(slices.Concat(met[0], met[1])), banded}
		inner := found.Grow(-2*ruleSlack, -2*ruleSlack)
		if slices.ContainsFunc(met[0], inner.Holds) && slices.ContainsFunc(met[1], inner.Holds) {
			found.kind = lattice
		}
		frames = append(frames, found)
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.Top, b.Top) })
	return frames
}

// joins reports whether what lies between two frames of one width could be rows of a table.
func (f *finder) joins(above, below frame) bool {
	// In points: a blank line, and a line with the padding of a cell.
	const blank, padded = 14, 26
	band := geom.Box{Left: above.Left, Top: above.Bottom, Right: above.Right, Bottom: below.Top}
	rows := geom.Filter(f.rows, func(r row) bool { return band.Holds(r.Box) })
	switch {
	case len(rows) == 0 && min(above.kind, below.kind) == lattice:
		return band.Height() < blank/2
	case len(rows) == 0:
		return band.Height() < blank
	case !slices.ContainsFunc(rows, row.isSplit):
		if min(above.kind, below.kind) == lattice || band.Height() > padded+blank*float64(len(rows)-1) {
			return false
		}
	}
	bottom, prose := band.Top, 0
	for _, r := range rows {
		size := r.phrases[0].Size
		if r.isCaption() || r.Top-bottom > 4*size || r.Width()-r.OverlapX(band) > 2*size {
			return false
		}
		bottom = max(bottom, r.Bottom)
		if r.isSplit() {
			prose = 0
		} else if r.phrases[0].IsWide() && r.Left < band.Left+3*size && r.Width() > 0.42*band.Width() {
			prose++
		}
		if prose > 1 {
			return false
		}
	}
	return band.Bottom-bottom < 3*blank
}
