package markdown

import (
	"iter"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// A page is written in units: a picture, a table's row, or some kilobytes of a
// block's text. Writing can start at any of them, so a part of a long page
// costs only its own length, and cancelled work stops at the next.

// pieceBytes is the size of a long block's pieces: longer than any real paragraph, and written in under a millisecond.
const pieceBytes = 16 << 10

// piece is a unit of a block's text. A table's has only its index, which is a row's.
type piece struct {
	index int
	text  string
	// offset is that of text in the page's text.
	offset int
}

func countPieces(b *page.Block) int {
	switch {
	case passage.HasRows(b):
		return len(b.Table.Rows)
	case b.Kind == page.KindHeading:
		return 1
	}
	return len(b.Text)/pieceBytes + 1
}

// piecesOf yields a block's pieces from an index on. Some may be empty.
func piecesOf(b *page.Block, from int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		count, start := countPieces(b), 0
		if passage.HasRows(b) {
			for y := from; y < count; y++ {
				if !yield(piece{index: y}) {
					break
				}
			}
			return
		}
		if from > 0 {
			start = seamAfter(b, from*pieceBytes)
		}
		offset := b.Span.Start() + utf8.RuneCountInString(b.Text[:start])
		for i := from; i < count; i++ {
			end := len(b.Text)
			if i+1 < count {
				// A piece that has swallowed the next one's place leaves it empty.
				if end = start; start <= (i+1)*pieceBytes {
					end = seamAfter(b, (i+1)*pieceBytes)
				}
			}
			if !yield(piece{i, b.Text[start:end], offset}) {
				return
			}
			start, offset = end, offset+utf8.RuneCountInString(b.Text[start:end])
		}
	}
}

// seamAfter returns the first byte from at on before which a block's text can
// be parted. Formatting ends at a seam and starts again, so in prose it is white space.
func seamAfter(b *page.Block, at int) int {
	rest := b.Text[at:]
	seam := strings.IndexAny(rest, " \n")
	if b.Kind == page.KindCode {
		for seam = 0; seam < len(rest) && !utf8.RuneStart(rest[seam]); {
			seam++
		}
	}
	if seam < 0 {
		return len(b.Text)
	}
	return at + seam
}

func (w *writer) piece(b *page.Block, p piece) {
	if passage.HasRows(b) {
		w.tableRow(b.Table, p.index)
		return
	}
	chars := w.apply(plain(p.text), p.offset)
	if p.index > 0 && len(chars) > 0 && b.Kind != page.KindCode {
		w.rejoin(p)
	}
	w.chars(b, chars)
}

// rejoin writes the white space at the seam before a piece of prose, which both sides have trimmed.
func (w *writer) rejoin(p piece) {
	if p.text[0] == '\n' {
		w.markup("  ")
		w.newline()
	} else if strings.TrimSpace(p.text) != "" {
		w.markup(" ")
	}
}

// units writes the page from a unit on, and yields the number of each that it
// has written. Units that write nothing count too, so numbers do not depend on the options.
func (w *writer) units(blocks []page.Block, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		first, unit := 0, 0
		for ; first < len(blocks) && unit+countUnits(&blocks[first]) <= from; first++ {
			unit += countUnits(&blocks[first])
		}
		w.resumeAfter(blocks[:first])
		for i := first; i < len(blocks); i++ {
			for index := range w.blockUnits(&blocks[i], from-unit) {
				if !yield(unit + index) {
					return
				}
			}
			unit += countUnits(&blocks[i])
		}
	}
}

func countUnits(b *page.Block) int { return len(b.Images) + countPieces(b) }

// resumeAfter puts the writer in the state that writing the blocks would.
func (w *writer) resumeAfter(blocks []page.Block) {
	for i := len(blocks) - 1; i >= 0 && w.previous == nil; i-- {
		for range w.blockUnits(&blocks[i], countUnits(&blocks[i])) { //nolint:revive // It is run for the state that it leaves.
		}
	}
}

// blockUnits writes a block between its pictures, and yields the index of each
// unit. Those before from only leave their state.
func (w *writer) blockUnits(b *page.Block, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		w.entered = false
		before, count := 0, countPieces(b)
		for before < len(b.Images) && b.Images[before].Offset <= b.Span.Start() {
			before++
		}
		for i := range before {
			if w.image(b, b.Images[i], i < from) && !yield(i) {
				return
			}
		}
		if b.IsShown() && hasText(b) {
			for index := range w.textUnits(b, max(from-before, 0)) {
				if !yield(before + index) {
					return
				}
			}
		}
		for i := before; i < len(b.Images); i++ {
			if w.image(b, b.Images[i], count+i < from) && !yield(count+i) {
				return
			}
		}
	}
}

func (w *writer) textUnits(b *page.Block, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		count := countPieces(b)
		if from > 0 {
			w.follow(b)
		}
		if from >= count {
			return
		}
		if w.load(b, w.options.DropLinks); from == 0 {
			w.begin(b)
		} else {
			w.noteStart(b)
		}
		for p := range piecesOf(b, from) {
			if w.piece(b, p); p.index == count-1 {
				w.end(b)
			}
			if !yield(p.index) {
				return
			}
		}
	}
}
