// Package layout turns the words on a document's pages into HTML: paragraphs, headings, lists, code
// and tables in reading order, with the pages' furniture marked as boilerplate.
package layout

import (
	"context"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
	"semantic-browser/internal/browse/document/pdf/table"
)

// maxWords on a page is above a broadsheet's or a timetable's. Layout compares each phrase with
// many others, so a page with more is read in the order of drawing.
const maxWords = 12_000

type kind int

const (
	paragraph kind = iota
	heading
	code
	tabular
	boilerplate
)

// block is what a reader takes as one unit. It may run on over later pages.
type block struct {
	geom.Box
	kind  kind
	lines []line
	// level is a heading's.
	level int
	// parts are a table's, one for each page.
	parts []tablePart
}

type tablePart struct {
	*table.Table
	sheet *sheet
	// skip is how many rows repeat the header.
	skip int
}

// line is a line of a block.
type line struct {
	geom.Phrase
	sheet *sheet
	// full says that it reaches its column's margin.
	full bool
}

func (b *block) style() geom.Style { return b.lines[0].Style }
func (b *block) last() line        { return b.lines[len(b.lines)-1] }

func (b *block) phrases() []geom.Phrase {
	phrases := make([]geom.Phrase, len(b.lines))
	for i, line := range b.lines {
		phrases[i] = line.Phrase
	}
	return phrases
}

func (b *block) text() string { return geom.TextOf(b.phrases()) }

// sheet is a page on its way to blocks.
type sheet struct {
	geom.Page
	// mirrored says that the page reads from right to left, and has been flipped to be laid out like others.
	mirrored bool
	// usual is the style of most of its text.
	usual geom.Style
	// free are the phrases that are in no block yet.
	free []geom.Phrase
	// blocks are the content, and furniture is the boilerplate.
	blocks, furniture []*block
	// aside is text that runs another way than the page's.
	aside []*block
}

func (s *sheet) block(kind kind, phrases ...geom.Phrase) *block {
	b := &block{Box: geom.Around(phrases), kind: kind}
	for _, phrase := range phrases {
		b.lines = append(b.lines, line{Phrase: phrase, sheet: s})
	}
	return b
}

// IsCrowded reports whether a page has too many words to be laid out.
func IsCrowded(page geom.Page) bool { return len(page.Words) > maxWords }

// NeedsDrawing reports whether a page's rules could change how it is read.
func NeedsDrawing(page geom.Page) bool {
	return !IsCrowded(page) && table.Likely(geom.Phrases(upright(page).Words, nil))
}

// HTML returns a section for each page. It fails only when ctx ends.
func HTML(ctx context.Context, pages []geom.Page, judge logit.Judge) (string, error) {
	var tally geom.Tally
	for _, page := range pages {
		tally.Add(page.Words)
	}
	body := tally.Commonest
	sheets := make([]*sheet, len(pages))
	for i, page := range pages {
		if sheets[i] = newSheet(ctx, upright(page), body, judge); ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
	takeRunningHeads(sheets, body)
	for _, s := range sheets {
		if s.flow(body, judge); ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
	rankHeadings(sheets, body)
	joinContinued(sheets)
	return write(ctx, sheets)
}

// newSheet takes from a page what is not running text: watermarks, line numbers and tables.
func newSheet(ctx context.Context, page geom.Page, body geom.Style, judge logit.Judge) *sheet {
	s := &sheet{Page: page}
	if IsCrowded(page) {
		for words := range slices.Chunk(page.Words, maxWords/100) {
			s.aside = append(s.aside, s.block(paragraph, linesAsDrawn(words)...))
		}
		return s
	}
	s.Words = slices.Clone(s.Words)
	s.takeWatermarks(body)
	s.takeTurned(ctx, body, judge)
	s.takeLineNumbers()
	s.takeTypedRules()
	for i := range s.Words {
		s.Words[i].Order = i
	}
	s.usual, s.free = geom.StyleOf(s.Words), geom.Phrases(s.Words, s.Vertical)
	if readsRightToLeft(s.free) {
		s.mirror()
	}
	var tables []*table.Table
	tables, s.free = table.Find(ctx, s.Page, s.free, judge)
	for _, found := range tables {
		s.blocks = append(s.blocks, &block{Box: found.Box, kind: tabular, parts: []tablePart{{Table: found, sheet: s}}})
	}
	return s
}

// flow makes blocks of the free phrases, and puts all the content in reading order.
func (s *sheet) flow(body geom.Style, judge logit.Judge) {
	var blocks []*block
	for _, group := range inReadingOrder(append(s.blocks, s.stacks()...)) {
		blocks = append(blocks, s.paragraphs(group, body)...)
	}
	s.blocks, s.free = joinCode(blocks), nil
	s.findHeadings(body, judge)
	s.numberHeadings()
}

func linesAsDrawn(words []geom.Word) []geom.Phrase {
	var lines []geom.Phrase
	for start, i := 0, 1; i <= len(words); i++ {
		if i == len(words) || !words[i-1].Level(words[i].Box) {
			lines, start = append(lines, geom.NewPhrase(words[start:i])), i
		}
	}
	return lines
}
