package markdown

import (
	"strings"

	"semantic-browser/internal/page"
)

// tableHead writes the header, which GFM requires even when it is empty.
func (w *writer) tableHead(table *page.Table) {
	w.row(table.Columns, table.ColumnSpans, widthOf(table))
	w.newline()
	w.markup("|" + strings.Repeat(" --- |", widthOf(table)))
}

func (w *writer) tableRow(table *page.Table, y int) {
	var spans []page.Span
	if y < len(table.CellSpans) {
		spans = table.CellSpans[y]
	}
	w.newline()
	w.row(table.Rows[y], spans, widthOf(table))
}

func widthOf(table *page.Table) int { return max(len(table.Columns), len(table.Rows[0])) }

func (w *writer) row(texts []string, spans []page.Span, width int) {
	w.place = inTable
	w.markup("|")
	for x := range width {
		w.markup(" ")
		if x < len(texts) {
			cell := plain(texts[x])
			// A name that is joined from several header rows has only its end at the span.
			if x < len(spans) && spans[x].Len() <= len(cell) {
				w.apply(cell[len(cell)-spans[x].Len():], spans[x].Start())
			}
			w.line(oneLine(withoutOmitted(cell, false)))
		}
		w.markup(" |")
	}
}
