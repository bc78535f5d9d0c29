package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/logistic"
	"semantic-browser/internal/browse/document/pdf/geom"
)

// features describe a grid to the model that tells tables from charts, lists, formulas and columns of text.
func (f *finder) features(t *Table, r *region, kind frameKind) logistic.Features {
	var cells []*Cell
	aligned, filled := 0, 0
	for c := range t.Slots[0] {
		slots := t.column(c)
		column := cellsOf(slots)
		cells = append(cells, column...)
		filled += geom.Count(slots, func(cell *Cell) bool { return cell != nil })
		aligned += countAligned(column)
	}
	phrases := slices.Concat(r.lines...)
	size := geom.StyleOf(geom.WordsOf(phrases)).Size
	rows, columns := float64(len(t.Slots)), float64(len(t.Slots[0]))
	full := geom.Count(t.Slots, func(slots []*Cell) bool { return len(cellsOf(slots)) >= max(2, len(slots)*2/3) })
	share := func(test func(string) bool) float64 {
		return geom.Share(cells, func(cell *Cell) bool { return test(cell.Text()) })
	}
	features := logistic.Features{
		"framed":       logistic.If(kind != unframed),
		"lattice":      logistic.If(kind == lattice),
		"ruledColumns": geom.Share(r.dividers, func(d divider) bool { return d.ruled }),
		"idleRules":    logistic.Clamp(float64(r.idleRules)/columns, 0, 1),
		"fullRows":     logistic.Clamp(math.Log2(1+float64(full))/3, 0, 1),
		"fullShare":    float64(full) / rows,
		"twoRows":      logistic.If(rows == 2 && kind == unframed),
		"twoColumns":   logistic.If(columns == 2 && kind == unframed && !t.namesFigures()),
		"filled":       float64(filled) / (rows * columns),
		"aligned":      float64(aligned) / float64(len(cells)),
		"merged":       geom.Share(cells, func(cell *Cell) bool { return cell.columns.size() > 1 }),
		"figures":      share(geom.IsFigure),
		"startsLower":  share(geom.StartsLower),
		"formulas":     share(func(text string) bool { return strings.ContainsFunc(text, isMathematical) }),
		"markers":      geom.Share(cellsOf(t.column(0)), func(cell *Cell) bool { return geom.IsMarker(cell.Lines[0].First().Text) }),
		"prose":        geom.Share(phrases, geom.Phrase.IsWide) * logistic.If(kind != lattice),
		"mixedSizes":   geom.Share(phrases, func(p geom.Phrase) bool { return !geom.Near(p.Size, size, 0.15*size) }),
		"header":       logistic.If(t.hasDistinctHeader()),
		"headerFull":   logistic.If(!slices.Contains(t.Slots[max(0, t.HeaderRows-1)][1:], nil)),
		"contents":     logistic.If(t.isContents()),
		"axis":         logistic.If(t.hasAxis()),
		"drawnInOrder": t.drawnInOrder(),
	}
	f.addSurroundings(features, t.Box, size)
	return features
}

func (f *finder) addSurroundings(features logistic.Features, box geom.Box, size float64) {
	for _, r := range f.rows {
		if text := geom.TextOf(r.phrases); r.Touches(box.Grow(0, 4*size), 0) && geom.IsCaption(text) {
			features["tableCaption"] = max(features["tableCaption"], logistic.If(geom.IsTableCaption(text)))
			features["figureCaption"] = max(features["figureCaption"], logistic.If(geom.IsFigureCaption(text)))
		}
	}
	shapes, area := 0.0, 0.0
	for _, figure := range f.page.Figures {
		// A picture behind the whole page is its paper.
		if figure.Touches(box, 0) && figure.Area() < 0.7*f.page.Width*f.page.Height {
			shapes, area = shapes+1, area+figure.Intersect(box).Area()
		}
	}
	features["shapes"] = logistic.Clamp(math.Log2(1+shapes)/4, 0, 1)
	features["pictured"] = logistic.Clamp(2*area/max(1, box.Area()), 0, 1)
	inked := 0.0
	for _, phrase := range f.within(box) {
		inked += phrase.Area()
	}
	features["sparse"] = 1 - logistic.Clamp(6*inked/max(1, box.Area()), 0, 1)
}

func isMathematical(char rune) bool {
	italic := unicode.Is(unicode.Other_Math, char) && unicode.IsLetter(char)
	return italic || strings.ContainsRune("={}∑∫∂√", char)
}

// countAligned counts the cells of a column that share an edge or their centre with a neighbour.
func countAligned(cells []*Cell) int {
	align := func(i, j int) bool {
		if j < 0 || j >= len(cells) {
			return false
		}
		a, b := cells[i].Bounds(), cells[j].Bounds()
		const slack = 1.5 // points
		return geom.Near(a.Left, b.Left, slack) || geom.Near(a.Right, b.Right, slack) || geom.Near(a.MidX(), b.MidX(), slack)
	}
	count := 0
	for i := range cells {
		if align(i, i-1) || align(i, i+1) {
			count++
		}
	}
	return count
}

func numbers(cells []*Cell) []float64 {
	var values []float64
	for _, cell := range cells {
		if value, err := strconv.ParseFloat(strings.ReplaceAll(strings.Trim(cell.Text(), "%$"), ",", ""), 64); err == nil {
			values = append(values, value)
		}
	}
	return values
}

// isContents reports whether the grid is titles with rising page numbers, and no header.
func (t *Table) isContents() bool {
	width := len(t.Slots[0])
	last := cellsOf(t.column(width - 1))
	pages := numbers(last)
	if width > 3 || 4*len(pages) < 3*len(last) || t.hasDistinctHeader() {
		return false
	}
	whole := geom.Share(pages, func(page float64) bool { return page == math.Trunc(page) }) == 1
	return whole && slices.IsSorted(pages) && geom.Share(cellsOf(t.column(width-2)), isValue) < 0.5
}

// namesFigures reports whether the last column is a heading over figures.
func (t *Table) namesFigures() bool {
	last := cellsOf(t.column(len(t.Slots[0]) - 1))
	return len(last) > 2 && !isValue(last[0]) && geom.Share(last[1:], isValue) > 0.8
}

// hasAxis reports whether the first column counts down in equal steps, as a chart's axis does.
func (t *Table) hasAxis() bool {
	values := numbers(cellsOf(t.column(0)))
	even := 0
	for i := 2; i < len(values); i++ {
		if step := values[i-1] - values[i]; step > 0 && geom.Near(values[i-2]-values[i-1], step, step/100) {
			even++
		}
	}
	return even > 0 && 2*even >= len(values)-2
}

// drawnInOrder is the share of cells that were drawn just after their left neighbour.
func (t *Table) drawnInOrder() float64 {
	inOrder, pairs := 0.0, 0.0
	for _, slots := range t.Slots {
		cells := cellsOf(slots)
		for i := 1; i < len(cells); i++ {
			pairs++
			inOrder += logistic.If(slices.ContainsFunc(cells[i-1].Lines, func(line geom.Phrase) bool {
				return cells[i].Lines[0].DrawnAfter(line) == 1
			}))
		}
	}
	return inOrder / max(1, pairs)
}
