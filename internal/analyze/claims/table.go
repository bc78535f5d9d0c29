package claims

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

// bareRank numbers a list that was laid out as a table.
var bareRank = regexp.MustCompile(`^\d{1,3}[.)]$`)

// readTable makes a claim of each row that says something of something: it has two cells that differ.
func (f *finder) readTable(ctx context.Context, at int) []*Draft {
	var rows []*Draft
	block := &f.Blocks[at]
	table := block.Table
	heads := page.Digest(slices.Concat(block.Path, []string{table.Caption}, table.Columns)...)
	for row, cells := range until.Done(ctx, table.Rows[:min(len(table.Rows), len(table.CellSpans))]) {
		evidence, columns := cellsOf(block, row)
		if len(evidence) < 2 || len(evidence) == 2 && bareRank.MatchString(cells[0]) || slices.Equal(cells, table.Columns) {
			continue
		}
		span := table.RowSpan(row, columns)
		text := f.texts.slice(block, span)
		if text == "" {
			continue
		}
		rows = append(rows, &Draft{
			Claim: page.Claim{Text: text, Span: span, Context: f.rowContext(block, columns), Stance: page.StanceAsserted, Hedge: page.HedgeLow, Evidence: evidence},
			key:   text + "\x00" + heads,
			block: at, reaches: []reach{{block, span}}, row: row,
		})
	}
	return rows
}

// cellsOf returns a row's filled cells, a merged one once, and their columns.
func cellsOf(block *page.Block, row int) (evidence []page.Evidence, columns []int) {
	cells, spans := block.Table.Rows[row], block.Table.CellSpans[row]
	for column, span := range spans[:min(len(spans), len(cells))] {
		merged := column > 0 && span == spans[column-1]
		if !merged && span.Len() > 0 && strings.ContainsFunc(cells[column], isMeaningful) {
			evidence = append(evidence, page.Evidence{Block: block.ID, Span: span, TableCell: &[2]int{row, column}})
			columns = append(columns, column)
		}
	}
	return evidence, columns
}

// isMeaningful admits the ticks and crosses of a comparison, but not a dash that fills a gap.
func isMeaningful(char rune) bool { return unicode.In(char, unicode.L, unicode.N, unicode.So) }
