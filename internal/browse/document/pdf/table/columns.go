package table

import (
	"cmp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// region is the text and the rules in a box.
type region struct {
	geom.Box
	lines                [][]geom.Phrase
	horizontal, vertical []geom.Box
	dividers             []divider
	// idleRules counts the vertical rules that part no text, as a chart's do.
	idleRules int
}

// divider is the space between two columns.
type divider struct {
	from, to float64
	ruled    bool
}

func (f *finder) region(box geom.Box) *region {
	near := func(rule geom.Box) bool { return rule.Touches(box, ruleSlack) }
	r := &region{
		Box: box, lines: geom.Lines(f.within(box)),
		horizontal: geom.Filter(f.page.Horizontal, near), vertical: geom.Filter(f.page.Vertical, near),
	}
	r.findDividers()
	return r
}

func (r *region) findDividers() {
	ruled := r.ruledDividers()
	r.dividers = slices.Clone(ruled)
	for _, valley := range valleys(r.lines) {
		if r.parts(valley, ruled) {
			r.dividers = append(r.dividers, valley)
		}
	}
	slices.SortFunc(r.dividers, func(a, b divider) int { return cmp.Compare(a.from, b.from) })
	// A heading that is set to the left over figures set to the right leaves a valley within one column.
	for i := 0; i < len(r.dividers); i++ {
		if !r.dividers[i].ruled && !anyLevel(r.inColumn(i), r.inColumn(i+1)) {
			r.dividers = slices.Delete(r.dividers, i, i+1)
			i--
		}
	}
}

// ruledDividers returns the vertical rules that have text on both sides. Those with none between them are one.
func (r *region) ruledDividers() []divider {
	phrases := slices.Concat(r.lines...)
	textBetween := func(left, right float64) bool {
		column := geom.Box{Left: left, Right: right}
		return slices.ContainsFunc(phrases, func(p geom.Phrase) bool { return p.OverlapX(column) > 0.7*p.Width() })
	}
	var dividers []divider
	left := r.Left - ruleSlack
	for _, rule := range r.vertical {
		if !slices.ContainsFunc(r.lines, func(line []geom.Phrase) bool { return rule.OverlapY(line[0].Box) > line[0].Height()/2 }) {
			continue
		}
		switch last := len(dividers) - 1; {
		case textBetween(left, rule.Left) && textBetween(rule.Left, r.Right+ruleSlack):
			dividers, left = append(dividers, divider{rule.Left, rule.Left, true}), rule.Left
		case last >= 0 && rule.Left-dividers[last].to < 4*ruleSlack:
			dividers[last].to = max(dividers[last].to, rule.Left)
		case rule.Left > r.Left+4*ruleSlack && rule.Left < r.Right-4*ruleSlack:
			r.idleRules++
		}
	}
	return dividers
}

// valleys returns the stretches that less than half as many phrases cover as cover the columns on both sides.
func valleys(lines [][]geom.Phrase) []divider {
	type edge struct {
		x      float64
		change int
	}
	var edges []edge
	for _, line := range lines {
		// A phrase that is alone on its line may be a title.
		weight := min(len(line), 2)
		for _, phrase := range line {
			edges = append(edges, edge{phrase.Left, weight}, edge{phrase.Right, -weight})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.x, b.x), b.change-a.change) })
	var (
		found            []divider
		deepest          divider
		cover, peak, low int
	)
	for i := 0; i+1 < len(edges); i++ {
		cover += edges[i].change
		here := divider{from: edges[i].x, to: edges[i+1].x}
		switch {
		case 2*low < min(peak, cover):
			found, peak, low = append(found, deepest), cover, cover
		case cover > peak:
			peak, low = cover, cover
		case cover < low:
			low, deepest = cover, here
		case cover == low && here.to-here.from > deepest.to-deepest.from:
			deepest = here
		}
	}
	return found
}

// parts reports whether a valley parts columns. Where rules part others, it must do so in most lines.
func (r *region) parts(valley divider, ruled []divider) bool {
	if len(ruled) == 0 {
		return true
	}
	column := r.Grow(ruleSlack, 0)
	for _, rule := range ruled {
		switch {
		case rule.to < valley.from:
			column.Left = rule.to
		case rule.from <= valley.to:
			return false
		default:
			column.Right = min(column.Right, rule.from)
		}
	}
	filled, parted, named := 0, 0, false
	for _, line := range r.lines {
		phrases := geom.Filter(line, func(phrase geom.Phrase) bool { return column.Holds(phrase.Box) })
		filled += min(1, len(phrases))
		for i := 1; i < len(phrases); i++ {
			if left, right := phrases[i-1], phrases[i]; left.Right <= valley.from && valley.to <= right.Left {
				parted++
				named = named || !geom.IsFigure(right.Text) || right.Left-left.Right > 2*left.Size
			}
		}
	}
	return named && parted > 1 && 2*parted > filled
}

// columnsOf returns the columns that a box reaches into.
func (r *region) columnsOf(box geom.Box) extent {
	var columns extent
	for _, d := range r.dividers {
		switch overhang := min(ruleSlack, box.Width()/2); {
		case d.ruled && box.Left+overhang >= d.from, !d.ruled && box.Left >= d.from:
			columns.first++
			columns.last++
		case d.ruled && box.Right-overhang > d.to, !d.ruled && box.Right > d.to:
			columns.last++
		}
	}
	return columns
}

func (r *region) inColumn(c int) []geom.Phrase {
	return geom.Filter(slices.Concat(r.lines...), func(p geom.Phrase) bool { return r.columnsOf(p.Box) == extent{c, c} })
}

func anyLevel(left, right []geom.Phrase) bool {
	return slices.ContainsFunc(left, func(a geom.Phrase) bool {
		return slices.ContainsFunc(right, func(b geom.Phrase) bool { return a.OverlapY(b.Box) > 0 })
	})
}

// piece is what one line has of a cell.
type piece struct {
	geom.Phrase
	columns extent
}

// pieces cuts a line at the dividers.
func (r *region) pieces(line []geom.Phrase) []piece {
	var pieces []piece
	for _, whole := range line {
		for _, phrase := range r.split(whole) {
			next := piece{phrase, r.columnsOf(phrase.Box)}
			if len(pieces) == 0 || pieces[len(pieces)-1].columns.last < next.columns.first {
				pieces = append(pieces, next)
				continue
			}
			switch last := &pieces[len(pieces)-1]; {
			case last.columns.first < next.columns.first:
				last.columns.last = next.columns.first - 1
				pieces = append(pieces, next)
			case last.columns.last < next.columns.last:
				next.columns.first = last.columns.last + 1
				pieces = append(pieces, next)
			default:
				last.Phrase = geom.Join(last.Phrase, phrase)
			}
		}
	}
	return pieces
}

// split parts a phrase where a divider runs through a gap that is wider than its other spaces, or between figures.
func (r *region) split(phrase geom.Phrase) []geom.Phrase {
	words := phrase.Words
	if r.columnsOf(phrase.Box).size() == 1 {
		return []geom.Phrase{phrase}
	}
	space := 0.5 * phrase.Size
	for i := 1; i < len(words); i++ {
		if geom.Spaced(words[i-1], words[i]) {
			space = min(space, words[i].Left-words[i-1].Right)
		}
	}
	var parts []geom.Phrase
	start := 0
	for i := 1; i < len(words); i++ {
		before, word := words[i-1], words[i]
		apart := geom.Spaced(before, word) && geom.IsFigure(before.Text) && geom.IsFigure(word.Text)
		apart = apart || word.Left-before.Right > 1.4*space
		if apart && r.columnsOf(before.Box).last < r.columnsOf(word.Box).first {
			parts, start = append(parts, geom.NewPhrase(words[start:i:i])), i
		}
	}
	return append(parts, geom.NewPhrase(words[start:]))
}

// ruledAcross reports whether a horizontal rule runs through most of a box's width, between its top and bottom.
func (r *region) ruledAcross(box geom.Box) bool { return r.ruleCover(box) > 0.5 }

// ruleCover returns the share of a box's width that the horizontal rules between its top and bottom cover.
func (r *region) ruleCover(box geom.Box) float64 {
	covered := 0.0
	for _, rule := range r.horizontal {
		if box.Top < rule.Top && rule.Top <= box.Bottom {
			covered += max(0, rule.OverlapX(box))
		}
	}
	return min(1, covered/max(1, box.Width()))
}

// ruledAt reports whether a vertical rule runs along a divider at a height.
func (r *region) ruledAt(d divider, y float64) bool {
	at := geom.Box{Left: d.from, Top: y, Right: d.to, Bottom: y}
	return slices.ContainsFunc(r.vertical, func(rule geom.Box) bool { return rule.Touches(at, 1) })
}

// columnBox returns the box of some columns, over the region's height.
func (r *region) columnBox(columns extent) geom.Box {
	box := r.Box
	if columns.first > 0 {
		box.Left = r.dividers[columns.first-1].to
	}
	if columns.last < len(r.dividers) {
		box.Right = r.dividers[columns.last].from
	}
	return box
}
