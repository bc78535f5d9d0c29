package markdown

import (
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// table writes the header, which GFM requires even when it is empty, and the
// rows that the passages name, or else all.
func (w *writer) table(b *page.Block, chars []char, passages []passage.Passage) {
	w.place = inTable
	width := len(b.Table.Columns)
	for _, row := range b.Table.Rows {
		width = max(width, len(row))
	}
	w.row(cellsOf(b, chars, b.Table.Columns, b.Table.ColumnSpans), width)
	w.newline()
	w.markup("|" + strings.Repeat(" --- |", width))

	if len(passages) == 0 {
		passages = []passage.Passage{{End: len(b.Table.Rows)}}
	}
	for _, p := range passages {
		for r := p.Start; r < p.End; r++ {
			var spans []page.Span
			if r < len(b.Table.CellSpans) {
				spans = b.Table.CellSpans[r]
			}
			w.newline()
			w.row(cellsOf(b, chars, b.Table.Rows[r], spans), width)
		}
	}
}

func (w *writer) row(cells [][]char, width int) {
	w.markup("|")
	for i := range width {
		w.markup(" ")
		if i < len(cells) {
			w.line(oneLine(cells[i]))
		}
		w.markup(" |")
	}
}

// cellsOf finds each cell in the block's text, where its links and marks are.
// A name joined from several header rows has only its end there.
func cellsOf(b *page.Block, chars []char, texts []string, spans []page.Span) [][]char {
	cells := make([][]char, len(texts))
	for i, text := range texts {
		cells[i] = plain(text)
		if i >= len(spans) || !(page.Span{0, len(chars)}).Shift(b.Span.Start()).Contains(spans[i]) {
			continue
		}
		found := chars[spans[i].Start()-b.Span.Start() : spans[i].End()-b.Span.Start()]
		if end := cells[i][max(len(cells[i])-len(found), 0):]; textOf(end) == textOf(found) {
			copy(end, found)
		}
	}
	return cells
}
