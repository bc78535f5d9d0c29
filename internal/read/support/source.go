package support

import (
	"slices"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
	"semantic-browser/internal/text"
)

// maxLabelBytes of a title, a heading or a caption say what a passage is about.
const maxLabelBytes = 160

// Source is a page, split into the sentences and table rows that can be evidence. It is safe for concurrent use.
type Source struct {
	title  string
	blocks []page.Block
	units  []*unit
	// headings has, for each block, the one that it is under.
	headings []int
	// byPassage finds the unit that package passage ranked.
	byPassage map[passage.Passage]*unit
}

// unit is a sentence or a table row.
type unit struct {
	source *Source
	// position counts the units of its source.
	position int
	block    int
	span     page.Span
	// text is what the model reads: a row has its columns' names, and struck-out words are gone.
	text, heading string
	terms         termSet
}

// NewSource takes all of a page's blocks, boilerplate too.
func NewSource(title string, blocks []page.Block) *Source {
	s := &Source{title: text.Clip(title, maxLabelBytes), blocks: blocks, byPassage: map[passage.Passage]*unit{}}
	s.headings = passage.Headings(blocks)
	var shown blockText
	for _, p := range passage.All(blocks) {
		block := &blocks[p.Block]
		if shown.block != block {
			shown = textOf(block)
		}
		u := &unit{source: s, position: len(s.units), block: p.Block}
		if passage.HasRows(block) {
			u.span, u.text = shown.row(p.Start)
		} else {
			u.span = page.Span{p.Start, p.End}.Shift(block.Span.Start())
			u.text = shown.in(u.span)
		}
		u.text = spelledOut(u.text)
		if u.terms = termsOf(u.text); len(u.terms) == 0 {
			continue
		}
		if heading := s.headings[p.Block]; heading != passage.NoHeading {
			u.heading = text.Clip(blocks[heading].Text, maxLabelBytes)
		}
		s.units, s.byPassage[p] = append(s.units, u), u
	}
	return s
}

// blockText is a block's text with spaces for what the page strikes out, such as an old price, and for footnote marks.
type blockText struct {
	block *page.Block
	runes []rune
}

func textOf(block *page.Block) blockText {
	t := blockText{block, []rune(block.Text)}
	for _, mark := range block.Marks {
		if mark.Kind == page.MarkDeleted || mark.Kind == page.MarkFootnote {
			within := t.within(mark.Span)
			copy(within, slices.Repeat([]rune{' '}, len(within)))
		}
	}
	return t
}

func (t blockText) within(span page.Span) []rune {
	span = span.Shift(-t.block.Span.Start())
	end := min(max(span.End(), 0), len(t.runes))
	return t.runes[min(max(span.Start(), 0), end):end]
}

func (t blockText) in(span page.Span) string {
	return strings.Join(strings.Fields(string(t.within(span))), " ")
}

// row reads "Plan: Basic; Price: $5".
func (t blockText) row(index int) (span page.Span, said string) {
	table := t.block.Table
	if index >= len(table.CellSpans) {
		return t.block.Span, strings.Join(table.Rows[index], "; ")
	}
	var cells []string
	var columns []int
	spans := table.CellSpans[index]
	for column, at := range spans {
		cell := text.Clip(t.in(at), maxPremiseBytes)
		if isRepeat := column > 0 && at == spans[column-1]; isRepeat || cell == "" {
			continue
		}
		if column < len(table.Columns) && table.Columns[column] != "" {
			cell = text.Clip(table.Columns[column], maxLabelBytes) + ": " + cell
		}
		cells, columns = append(cells, cell), append(columns, column)
	}
	if span = table.RowSpan(index, columns); span.Len() == 0 {
		return span, ""
	}
	said = text.Clip(strings.Join(cells, "; "), maxPremiseBytes)
	if table.Caption != "" {
		said = text.Clip(table.Caption, maxLabelBytes) + ". " + said
	}
	return span, said
}

// termSet holds the stems of a text's telling words.
type termSet map[string]bool

func termsOf(words string) termSet {
	terms := termSet{}
	for token := range text.Tokens(words) {
		if token.InSequence() && !text.IsStopWord(token.Form) {
			terms[token.Term] = true
		}
	}
	return terms
}

// shared counts the terms that another set has too.
func (s termSet) shared(other termSet) (count int) {
	for term := range s {
		if other[term] {
			count++
		}
	}
	return count
}

// shareIn is the part of the terms that another set has too.
func (s termSet) shareIn(other termSet) float64 {
	return float64(s.shared(other)) / float64(max(len(s), 1))
}
