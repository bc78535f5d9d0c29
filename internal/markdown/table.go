package markdown

import (
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/passage"
)

// table writes the header, which GFM requires even when it is empty, and the
// rows that the passages name, or else all.
func (w *writer) table(b *page.Block, chars []char, passages []passage.Passage) {
	w.place = inTable
	width := len(b.Table.Columns)
	for _, row := range b.Table.Rows {
		width = max(width, len(row))
	}
	w.row(headerOf(b, chars), width)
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
func cellsOf(b *page.Block, chars []char, texts []string, spans []page.Span) [][]char {
	cells := make([][]char, len(texts))
	for i, text := range texts {
		cells[i] = plain(text)
		if i >= len(spans) {
			continue
		}
		if at := spans[i].Shift(-b.Span.Start()); at.Start() >= 0 && at.Len() == len(cells[i]) && at.End() <= len(chars) {
			cells[i] = chars[at.Start():at.End()]
		}
	}
	return cells
}

// headerOf locates the column names, as far as they stand in order at the start of the text.
func headerOf(b *page.Block, chars []char) [][]char {
	var spans []page.Span
	rest, at := b.Text, b.Span.Start()
	for _, name := range b.Table.Columns {
		before, after, found := strings.Cut(rest, name)
		if !found || strings.TrimSpace(before) != "" {
			break
		}
		start := at + utf8.RuneCountInString(before)
		rest, at = after, start+utf8.RuneCountInString(name)
		spans = append(spans, page.Span{start, at})
	}
	return cellsOf(b, chars, b.Table.Columns, spans)
}
