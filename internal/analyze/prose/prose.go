// Package prose reads the blocks of a page as sentences, with their spans.
package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

// Sentence is one sentence of a block.
type Sentence struct {
	// Text is verbatim, and stops before the footnote marks at the sentence's end.
	Text string
	// Span slices the rendered text to Text.
	Span page.Span
	// Reach is Span and the footnote marks that follow it.
	Reach page.Span
	// Plain is Text with footnote marks turned to spaces, byte for byte.
	Plain string
	// Interrupted is set by At on each part of a sentence that runs around displayed code or a formula.
	Interrupted bool
}

// Of returns the sentences of a block. Unlike sentence.Split it knows the block's
// marks, so that a raised "12" after a full stop is read as a footnote.
func Of(block *page.Block) []Sentence {
	plain := blankNotes(block)
	ranges := sentence.Split(plain)
	sentences := make([]Sentence, len(ranges))
	offset, position := 0, block.Span.Start()
	advance := func(to int) int {
		position += utf8.RuneCountInString(block.Text[offset:to])
		offset = to
		return position
	}
	for i, bytes := range ranges {
		limit := len(plain)
		if i+1 < len(ranges) {
			limit = ranges[i+1].Start
		}
		span := page.Span{advance(bytes.Start), advance(bytes.End)}
		reach := advance(bytes.End + len(strings.TrimRightFunc(block.Text[bytes.End:limit], unicode.IsSpace)))
		sentences[i] = Sentence{Text: bytes.In(block.Text), Span: span, Reach: page.Span{span.Start(), reach}, Plain: bytes.In(plain)}
	}
	return sentences
}

// At returns the sentences of one of a page's blocks, as Of does, and marks those that are interrupted.
func At(blocks []page.Block, at int) []Sentence {
	isDisplay := func(i int) bool {
		return i >= 0 && i < len(blocks) && (blocks[i].Kind == page.KindCode || blocks[i].Role == page.RoleFormula)
	}
	block := &blocks[at]
	sentences := Of(block)
	if len(sentences) == 0 {
		return sentences
	}
	if last := &sentences[len(sentences)-1]; isDisplay(at+1) && !sentence.Ends(last.Plain) {
		last.Interrupted = true
	}
	// A name in small letters, as in "json is a module", is marked as code or is a link.
	opens := func(span page.Span) bool { return span.Start() == block.Span.Start() }
	opensWithName := slices.ContainsFunc(block.Marks, func(m page.Mark) bool { return opens(m.Span) }) ||
		slices.ContainsFunc(block.Links, func(l page.Link) bool { return opens(l.Span) })
	word, _, _ := strings.Cut(block.Text, " ")
	initial, _ := utf8.DecodeRuneInString(word)
	if isDisplay(at-1) && unicode.IsLower(initial) && word == strings.ToLower(word) && !opensWithName {
		sentences[0].Interrupted = true
	}
	return sentences
}

func blankNotes(block *page.Block) string {
	text := block.Text
	marked := slices.ContainsFunc(block.Marks, func(mark page.Mark) bool { return mark.Kind == page.MarkFootnote })
	if !marked && !strings.Contains(text, "[") {
		return text
	}
	offsets := make([]int, 0, len(text)+1)
	for offset := range text {
		offsets = append(offsets, offset)
	}
	offsets = append(offsets, len(text))
	overwrite := func(target []byte, source string, kind page.MarkKind) {
		for _, mark := range block.Marks {
			if span := mark.Span.Shift(-block.Span.Start()); mark.Kind == kind && span.Len() > 0 && (page.Span{0, len(offsets) - 1}).Contains(span) {
				copy(target[offsets[span.Start()]:offsets[span.End()]], source[offsets[span.Start()]:])
			}
		}
	}
	plain, spaces := []byte(text), strings.Repeat(" ", len(text))
	for _, match := range sentence.Notes(text) {
		copy(plain[match.Start:match.End], spaces)
	}
	overwrite(plain, text, page.MarkCode) // items[0] has no footnote
	overwrite(plain, text, page.MarkFormula)
	overwrite(plain, spaces, page.MarkFootnote)
	return string(plain)
}
