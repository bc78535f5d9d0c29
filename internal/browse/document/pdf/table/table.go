// Package table finds the tables on a page, ruled or not, and the cells in them.
//
// Frames of rules, and then runs of aligned text, propose regions. Each region is cut into a grid,
// and a model judges whether that grid is a table.
package table

import (
	"context"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
)

// Table is a grid of cells.
type Table struct {
	geom.Box
	// Slots holds the rows. A merged cell is in each of its slots, and a blank slot is nil.
	Slots [][]*Cell
	// HeaderRows is how many rows name the columns.
	HeaderRows int

	dividers []divider
}

// Cell is the text of one or more slots.
type Cell struct {
	Lines []geom.Phrase

	// columns and lines are those of the region that the text covers.
	columns, lines extent
}

// extent is a range of indexes that includes both ends.
type extent struct{ first, last int }

func (e extent) size() int { return e.last - e.first + 1 }

// Bounds is the box around the cell's text.
func (c *Cell) Bounds() geom.Box { return geom.Around(c.Lines) }

// Text is for judging the cell. It is empty for a blank slot.
func (c *Cell) Text() string {
	if c == nil {
		return ""
	}
	return geom.TextOf(c.Lines)
}

func (c *Cell) style() geom.Style { return c.Lines[0].Style }

// finder holds what no table has taken yet.
type finder struct {
	page  geom.Page
	judge logit.Judge
	free  []geom.Phrase
	rows  []row
	found []*Table
}

// Find returns a page's tables, and the phrases that are in none. It stops early when ctx ends.
func Find(ctx context.Context, page geom.Page, phrases []geom.Phrase, judge logit.Judge) ([]*Table, []geom.Phrase) {
	page.Horizontal = withoutUnderlines(page)
	f := &finder{page: page, judge: judge, free: phrases, rows: rowsOf(phrases)}
	for _, frame := range f.frames() {
		if ctx.Err() == nil {
			f.try(f.aroundFrame(frame), frame.kind)
		}
	}
	var tried []geom.Box
	for _, seed := range slices.Clone(f.rows) {
		if ctx.Err() != nil {
			break
		}
		if len(seed.phrases) > 1 && !holds(tried, seed.Box) && !holds(f.found, seed.Box) {
			region := f.aroundRow(seed)
			tried = append(tried, region)
			f.try(region, unframed)
		}
	}
	return f.found, f.free
}

// Likely reports whether a page could hold a table, and so whether its rules are worth finding.
func Likely(phrases []geom.Phrase) bool {
	return geom.Count(geom.Rows(phrases), func(row []geom.Phrase) bool { return len(row) > 1 }) > 1 ||
		slices.ContainsFunc(phrases, func(phrase geom.Phrase) bool { return geom.IsTableCaption(phrase.Text) })
}

func holds[T geom.Bounded](areas []T, box geom.Box) bool {
	return slices.ContainsFunc(areas, func(area T) bool { return area.Bounds().Holds(box) })
}

func (f *finder) within(box geom.Box) []geom.Phrase {
	return geom.Filter(f.free, func(phrase geom.Phrase) bool { return box.Holds(phrase.Box) })
}

// try takes the text of a region as a table, if it is one.
func (f *finder) try(box geom.Box, kind frameKind) {
	region := f.region(box)
	table := region.grid(f.judge)
	if table == nil {
		return
	}
	if inner := table.withoutNotes(); inner != box {
		box, region = inner, f.region(inner)
		if table = region.grid(f.judge); table == nil {
			return
		}
	}
	table.HeaderRows = table.countHeaderRows()
	if !f.judge(logit.Question{Kind: logit.Table, Features: f.features(table, region, kind), Text: table.texts()}) {
		return
	}
	region.spreadHeader(table)
	f.found = append(f.found, table)
	_, f.free = geom.Split(f.free, func(phrase geom.Phrase) bool { return box.Holds(phrase.Box) })
	f.rows = rowsOf(f.free)
}

func (t *Table) texts() [][]string {
	rows := make([][]string, len(t.Slots))
	for r, slots := range t.Slots {
		for _, cell := range slots {
			rows[r] = append(rows[r], cell.Text())
		}
	}
	return rows
}

// cellsOf returns the distinct cells in a row or column of slots.
func cellsOf(slots []*Cell) []*Cell {
	return slices.Compact(geom.Filter(slots, func(cell *Cell) bool { return cell != nil }))
}

func (t *Table) column(c int) []*Cell {
	slots := make([]*Cell, len(t.Slots))
	for r := range slots {
		slots[r] = t.Slots[r][c]
	}
	return slots
}

// withoutNotes returns the table's box less the title and the notes that its frame takes in.
func (t *Table) withoutNotes() geom.Box {
	isNote := func(slots []*Cell) bool {
		cells := cellsOf(slots)
		if len(cells) != 1 {
			return false
		}
		if geom.IsCaption(cells[0].Text()) {
			return true
		}
		return slots[0] != nil && slots[1] == slots[0]
	}
	box, rows := t.Box, t.Slots
	for ; len(rows) > 1 && isNote(rows[0]); rows = rows[1:] {
		box.Top = geom.Around(cellsOf(rows[0])).Bottom
	}
	for ; len(rows) > 1 && isNote(rows[len(rows)-1]); rows = rows[:len(rows)-1] {
		box.Bottom = geom.Around(cellsOf(rows[len(rows)-1])).Top
	}
	return box
}

// RowOf cuts a line at the table's columns. It returns nil unless the line has a wide gap at most of them, and no word across one.
func (t *Table) RowOf(line geom.Phrase) *Table {
	slots := make([]*Cell, len(t.dividers)+1)
	for _, phrase := range geom.Phrases(line.Words, nil) {
		column := geom.Count(t.dividers, func(d divider) bool { return d.to < phrase.Right && d.from < phrase.Left })
		overruns := column < len(t.dividers) && phrase.Right > t.dividers[column].to
		if overruns || slots[column] != nil {
			return nil
		}
		slots[column] = &Cell{Lines: []geom.Phrase{phrase}}
	}
	if len(cellsOf(slots)) < max(2, 2*len(slots)/3) {
		return nil
	}
	return &Table{Box: line.Box, Slots: [][]*Cell{slots}, dividers: t.dividers}
}

// Continues reports whether t has the columns of a table on the page before, and how many of that
// table's header rows it repeats.
func (t *Table) Continues(before *Table) (repeated int, ok bool) {
	if len(t.dividers) != len(before.dividers) {
		return 0, false
	}
	own, other := t.texts(), before.texts()
	for repeated < min(len(own)-1, max(1, before.HeaderRows)) && slices.Equal(own[repeated], other[repeated]) {
		repeated++
	}
	if repeated > 0 {
		return repeated, repeated >= before.HeaderRows
	}
	if t.hasDistinctHeader() {
		return 0, false
	}
	// Facing pages have different margins.
	shift := t.Left - before.Left
	for i, own := range t.dividers {
		if other := before.dividers[i]; own.from-shift > other.to+ruleSlack || own.to-shift < other.from-ruleSlack {
			return 0, false
		}
	}
	return 0, true
}
