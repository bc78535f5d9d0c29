package table

import (
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/logistic"
	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
)

// line is a line of a region, cut at the dividers.
type line struct {
	geom.Box
	pieces []piece
	// rule is the share of the region's width that is ruled off from the line above.
	rule float64
	// figures is the share of the columns after the first that hold a figure.
	figures float64
	// band is the lines between the rules above and below this one.
	band extent
}

// stacker joins the pieces of a region's lines into cells.
type stacker struct {
	*region
	lines []line
	// widths are those of the widest piece in each column.
	widths []float64
	// usualGap and leastGap are between a piece and the one above, in ems.
	usualGap, leastGap float64
	// byRows is the share of pieces that were drawn just after their left neighbour.
	byRows float64
	bands  int
	// body is the first line that looks like data.
	body int
}

func (r *region) stacker() *stacker {
	s := &stacker{region: r, widths: make([]float64, len(r.dividers)+1)}
	var gaps []float64
	bottoms := make([]float64, len(s.widths))
	neighbours := 1.0
	for i, phrases := range r.lines {
		l := line{Box: geom.Around(phrases), pieces: r.pieces(phrases), band: extent{i, i}}
		if i > 0 {
			l.rule = r.ruleCover(geom.Box{Left: r.Left, Top: s.lines[i-1].MidY(), Right: r.Right, Bottom: l.MidY()})
		}
		for j, p := range l.pieces {
			c := p.columns.first
			if bottoms[c] > 0 {
				gaps = append(gaps, (p.Top-bottoms[c])/p.Size)
			}
			if bottoms[c] = p.Bottom; p.columns.size() == 1 {
				s.widths[c] = max(s.widths[c], p.Width())
			}
			l.figures += logistic.If(c > 0 && geom.IsFigure(p.Text)) / float64(len(r.dividers))
			if j > 0 {
				neighbours++
				s.byRows += logistic.If(p.DrawnAfter(l.pieces[j-1].Phrase) == 1)
			}
		}
		s.lines = append(s.lines, l)
	}
	if s.byRows /= neighbours; len(gaps) > 0 {
		s.usualGap, s.leastGap = geom.Median(gaps), slices.Min(gaps)
	}
	for start, i := 0, 1; i <= len(s.lines); i++ {
		if i == len(s.lines) || s.lines[i].rule > 0.5 {
			for j := start; j < i; j++ {
				s.lines[j].band = extent{start, i - 1}
			}
			s.bands, start = s.bands+1, i
		}
	}
	s.body = slices.IndexFunc(s.lines, func(l line) bool { return l.figures >= 0.3 && l.pieces[0].columns.first == 0 })
	if first := s.lines[0].band; s.bands > 1 && first.size() <= len(s.lines)/2 {
		s.body = max(s.body, first.last+1)
	}
	return s
}

// stack returns the cells, and for each the cells that stand directly above it.
func (s *stacker) stack(judge logit.Judge) (cells []*Cell, above map[*Cell][]*Cell) {
	above = map[*Cell][]*Cell{}
	lowest := make([]*Cell, len(s.widths))
	for i, l := range s.lines {
		before := slices.Clone(lowest)
		for _, p := range l.pieces {
			over := cellsOf(before[p.columns.first : p.columns.last+1])
			var cell *Cell
			if len(over) > 0 {
				cell = slices.MaxFunc(over, func(a, b *Cell) int { return a.lines.last - b.lines.last })
			}
			if cell != nil && s.mayContinue(cell, p, i, before) && judge(s.question(cell, p, i, before)) {
				cell.Lines, cell.lines.last = append(cell.Lines, p.Phrase), i
				cell.columns = extent{min(cell.columns.first, p.columns.first), max(cell.columns.last, p.columns.last)}
			} else {
				cell = &Cell{Lines: []geom.Phrase{p.Phrase}, columns: p.columns, lines: extent{i, i}}
				cells, above[cell] = append(cells, cell), over
			}
			for c := p.columns.first; c <= p.columns.last; c++ {
				lowest[c] = cell
			}
		}
	}
	return cells, above
}

// mayContinue reports whether nothing parts a piece of line i from the cell above it.
func (s *stacker) mayContinue(cell *Cell, p piece, i int, lowest []*Cell) bool {
	for _, other := range lowest[min(cell.columns.first, p.columns.first) : max(cell.columns.last, p.columns.last)+1] {
		if other != nil && other != cell && other.lines.last >= cell.lines.first {
			return false
		}
	}
	under := geom.Count(s.lines[i].pieces, func(other piece) bool {
		return other.columns.first <= cell.columns.last && cell.columns.first <= other.columns.last
	})
	last := cell.Lines[len(cell.Lines)-1]
	return under == 1 && !s.ruledAcross(geom.Box{Left: p.Left, Top: last.MidY(), Right: p.Right, Bottom: p.MidY()})
}

func (s *stacker) question(cell *Cell, p piece, i int, lowest []*Cell) logit.Question {
	features := s.pairFeatures(cell, p)
	s.addLineFeatures(features, cell, p, i, lowest)
	return logit.Question{Kind: logit.Cell, Features: features, Text: [][]string{{cell.Lines[len(cell.Lines)-1].Text, p.Text}}}
}

// pairFeatures describe a piece and the cell above it.
func (s *stacker) pairFeatures(cell *Cell, p piece) logistic.Features {
	last := cell.Lines[len(cell.Lines)-1]
	gap, next := (p.Top-last.Bottom)/p.Size, p.DrawnAfter(last) == 1
	indent := (p.Left - last.Left) / p.Size
	flushLeft := !geom.Near(p.MidX(), last.MidX(), 1) && !geom.Near(p.Right, last.Right, 1)
	overtaken := slices.ContainsFunc(s.lines[cell.lines.last].pieces, func(other piece) bool {
		return other.Left > last.Right && other.DrawnAfter(p.Phrase) > 0
	})
	return logistic.Features{
		"gap":           logistic.Clamp(gap, 0, 1.5),
		"gapOverUsual":  logistic.Clamp(3*(gap-s.usualGap), -1, 1),
		"gapOverLeast":  logistic.Clamp(3*(gap-s.leastGap), 0, 1),
		"figures":       logistic.If(geom.IsFigure(p.Text) && geom.IsFigure(last.Text)),
		"figure":        logistic.If(geom.IsFigure(p.Text)),
		"signsOnly":     logistic.If(!geom.HasLetters(p.Text) || !geom.HasLetters(last.Text)),
		"same":          logistic.If(p.Text == last.Text),
		"startsLower":   logistic.If(geom.StartsLower(p.Text) && !geom.StartsLower(cell.Lines[0].Text)),
		"bothLower":     logistic.If(geom.StartsLower(p.Text) && geom.StartsLower(cell.Lines[0].Text)),
		"startsUpper":   logistic.If(unicode.IsUpper(geom.FirstRune(p.Text))),
		"bracket":       logistic.If(geom.FirstRune(p.Text) == '(' && geom.FirstRune(last.Text) != '('),
		"bullet":        logistic.If(geom.IsBullet(p.First().Text)),
		"openEnd":       logistic.If(geom.EndsOpen(last.Text)),
		"colon":         logistic.If(strings.HasSuffix(last.Text, ":")),
		"wouldFit":      logistic.If(last.Width()+p.First().Width()+p.Size/2 < s.widths[p.columns.first]),
		"words":         logistic.Clamp(float64(len(last.Words)-1)/4, 0, 1),
		"restyled":      logistic.If(p.Bold != last.Bold || p.Italic != last.Italic || !geom.Near(p.Size, last.Size, 0.5)),
		"indented":      logistic.If(flushLeft && indent > 0.3),
		"outdented":     logistic.If(flushLeft && indent < -0.3),
		"otherColumns":  logistic.If(p.columns != cell.columns),
		"drawnNext":     logistic.If(next),
		"drawnInRow":    logistic.If(next && overtaken) * logistic.Clamp(4*s.byRows, 0, 1),
		"drawnByColumn": logistic.If(next && s.byRows < 0.1),
	}
}

// addLineFeatures describes the rest of the two lines, and the rules around them.
func (s *stacker) addLineFeatures(features logistic.Features, cell *Cell, p piece, i int, lowest []*Cell) {
	l, upper := s.lines[i], s.lines[cell.lines.last]
	band := s.lines[l.band.first : l.band.last+1]
	records := geom.Count(band, func(l line) bool { return l.figures >= 0.5 })
	stub := l.pieces[0]
	features["filled"] = float64(len(l.pieces)) / float64(len(s.widths))
	features["fewer"] = logistic.If(len(l.pieces) < len(upper.pieces))
	features["noStub"] = logistic.If(stub.columns.first > 0)
	features["newStub"] = logistic.If(p.columns.first > 0 && stub.columns.first == 0 && !geom.StartsLower(stub.Text))
	features["lineLower"] = geom.Share(l.pieces, func(p piece) bool { return geom.StartsLower(p.Text) })
	features["lineFigures"] = l.figures
	features["twoRecords"] = logistic.If(min(l.figures, s.figuresIn(cell.lines)) >= 0.3)
	features["neighboursNext"] = geom.Share(l.pieces, func(p piece) bool {
		over := lowest[p.columns.first]
		return over != nil && over.lines.last < i && p.DrawnAfter(over.Lines[len(over.Lines)-1]) == 1
	})
	features["header"] = logistic.If(i < s.body)
	features["firstOfBody"] = logistic.If(i >= s.body && cell.lines.last < s.body)
	features["ruleBeside"] = l.rule
	features["ruledRows"] = logistic.If(s.bands > 2 && records < 2 && 2*len(band) <= len(s.lines))
	features["boxed"] = logistic.If(s.bands > 1 && records < 2) * geom.Share(s.dividers, func(d divider) bool { return d.ruled })
}

func (s *stacker) figuresIn(lines extent) float64 {
	most := 0.0
	for _, l := range s.lines[lines.first : lines.last+1] {
		most = max(most, l.figures)
	}
	return most
}
