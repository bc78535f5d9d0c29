package extract

import (
	"cmp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// Measures in points.
const (
	// ruleWidth is the thickest bar that reads as a line.
	ruleWidth = 3.5
	// ruleSlack is how far the pieces of one line may be out of line, and ruleGap how far apart.
	ruleSlack, ruleGap = 1.5, 3.0
	// minRule is shorter than the side of any cell.
	minRule = 5.0
)

// maxRules, in each direction, and maxShades are above what the densest table has. They bound the
// work of comparing each with each; a page with more is a drawing, and its lines are not used.
const maxRules, maxShades = 1500, 5000

// shapes are what has been painted on a page.
type shapes struct {
	horizontal, vertical, figures []geom.Box
	shades                        []shade
}

type shade struct {
	geom.Box
	color string
}

func (s *shapes) count() int {
	return len(s.horizontal) + len(s.vertical) + len(s.figures) + len(s.shades)
}

func clipped(box, clip geom.Box) (geom.Box, bool) {
	box = box.Intersect(clip)
	return box, box.Width() >= 0 && box.Height() >= 0
}

func isThin(box geom.Box) bool { return min(box.Width(), box.Height()) <= ruleWidth }

// sides returns the pieces of a path that run along an axis, and whether it has long ones that do not.
func (s subpath) sides() (straight []geom.Box, slanted bool) {
	const corner = 8 // points: a rounded corner leaves a box a box
	for i, end := range s.points[1:] {
		if side := s.points[i].Union(end); min(side.Width(), side.Height()) < 1 {
			straight = append(straight, side)
		} else if max(side.Width(), side.Height()) > corner {
			slanted = true
		}
	}
	return straight, slanted || 2*len(straight) < len(s.points)-1
}

func (s *shapes) stroke(path subpath, clip geom.Box) {
	straight, slanted := path.sides()
	if slanted {
		s.addFigure(path, clip)
		return
	}
	for _, side := range straight {
		if side, shown := clipped(side, clip); shown {
			s.addRule(side)
		}
	}
}

func (s *shapes) fill(path subpath, clip geom.Box, color string) {
	box, shown := clipped(geom.Around(path.points), clip)
	if _, slanted := path.sides(); slanted && !isThin(box) {
		s.addFigure(path, clip)
	} else if shown && !(path.curved && max(box.Width(), box.Height()) < 2*minRule) {
		s.shades = append(s.shades, shade{box, color})
	}
}

func (s *shapes) addFigure(path subpath, clip geom.Box) {
	if box, shown := clipped(geom.Around(path.points), clip); shown {
		s.figures = append(s.figures, box)
	}
}

func (s *shapes) addRule(box geom.Box) {
	if box.Width() >= box.Height() {
		s.horizontal = append(s.horizontal, geom.Box{Left: box.Left, Top: box.MidY(), Right: box.Right, Bottom: box.MidY()})
	} else {
		s.vertical = append(s.vertical, geom.Box{Left: box.MidX(), Top: box.Top, Right: box.MidX(), Bottom: box.Bottom})
	}
}

// drawing turns bars into rules and shaded areas into their outlines, and joins the pieces of each rule.
func (s *shapes) drawing() geom.Drawing {
	bars, areas := geom.Split(s.shades, func(s shade) bool { return isThin(s.Box) })
	areas = slices.DeleteFunc(areas, func(s shade) bool { return s.color == "1" || s.color == "1 1 1" || s.color == "0 0 0 0" })
	if len(areas) > maxShades {
		areas = nil
	}
	// A word processor paints a shaded cell in strips, whose edges no reader sees.
	blends := func(color string, beside geom.Box) bool {
		return slices.ContainsFunc(areas, func(area shade) bool { return area.Holds(beside) && area.color == color })
	}
	for _, bar := range bars {
		a, b := point(bar.MidX(), bar.Top-0.3), point(bar.MidX(), bar.Bottom+0.3)
		if bar.Height() > bar.Width() {
			a, b = point(bar.Left-0.3, bar.MidY()), point(bar.Right+0.3, bar.MidY())
		}
		if min(bar.Width(), bar.Height()) < 1.2 || !blends(bar.color, a) && !blends(bar.color, b) {
			s.addRule(bar.Box)
		} else if len(areas) < maxShades {
			areas = append(areas, bar)
		}
	}
	for _, area := range areas {
		outer := area.Grow(0.3, 0.3)
		for _, side := range []geom.Box{
			{Left: area.Left, Top: outer.Top, Right: area.Right, Bottom: outer.Top},
			{Left: area.Left, Top: outer.Bottom, Right: area.Right, Bottom: outer.Bottom},
			{Left: outer.Left, Top: area.Top, Right: outer.Left, Bottom: area.Bottom},
			{Left: outer.Right, Top: area.Top, Right: outer.Right, Bottom: area.Bottom},
		} {
			if !blends(area.color, side) {
				s.addRule(side)
			}
		}
	}
	drawing := geom.Drawing{
		Horizontal: joinRules(s.horizontal),
		Vertical:   transposed(joinRules(transposed(s.vertical))),
		Figures:    s.figures[:min(len(s.figures), maxShades)],
	}
	if max(len(drawing.Horizontal), len(drawing.Vertical)) > maxRules {
		drawing.Horizontal, drawing.Vertical = nil, nil
	}
	return drawing
}

// joinRules joins horizontal pieces that continue one another. The rules come from top to bottom.
func joinRules(pieces []geom.Box) []geom.Box {
	slices.SortFunc(pieces, func(a, b geom.Box) int { return cmp.Compare(a.Top, b.Top) })
	var rules []geom.Box
	for start, i := 0, 1; i <= len(pieces); i++ {
		if i < len(pieces) && pieces[i].Top-pieces[start].Top <= ruleSlack {
			continue
		}
		level, first := pieces[start:i], len(rules)
		slices.SortFunc(level, func(a, b geom.Box) int { return cmp.Compare(a.Left, b.Left) })
		for _, piece := range level {
			if last := len(rules) - 1; last >= first && piece.Left <= rules[last].Right+ruleGap {
				rules[last].Right = max(rules[last].Right, piece.Right)
			} else {
				rules = append(rules, piece)
			}
		}
		start = i
	}
	return slices.DeleteFunc(rules, func(rule geom.Box) bool { return rule.Width() < minRule })
}

func transposed(boxes []geom.Box) []geom.Box {
	for i, box := range boxes {
		boxes[i] = box.Transpose()
	}
	return boxes
}
