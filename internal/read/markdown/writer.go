package markdown

import (
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

const (
	// maxNesting flattens deeper lists, whose indents would outgrow their text.
	maxNesting = 12
	// maxOrdinal is the largest number that CommonMark reads as a list marker.
	maxOrdinal = 999_999_999
	maxLevel   = 6
)

// place is where inline text stands, which decides what it must escape.
type place int

const (
	inParagraph place = iota
	inHeading
	inTable
)

// writer appends blocks to a Document.
type writer struct {
	Document
	options Options

	previous *page.Block
	nesting  []page.Container
	// indent starts every line of the current block but its first.
	indent string

	links []page.Link
	place place
	// blockMarker is blockMarkerIn of the current line.
	blockMarker int
}

// block writes the given passages of b, which are in order, or all of b if there are none.
func (w *writer) block(b *page.Block, passages []passage.Passage) {
	chars := charsOf(b, w.options.DropLinks)
	if len(trimmed(chars)) == 0 {
		return
	}
	w.links = b.Links
	w.open(b)
	if w.options.BlockIDs {
		w.markup("<!-- block " + keepOnly(b.ID, "-_") + " -->")
		w.newline()
	}
	switch {
	case passage.HasRows(b):
		w.table(b, chars, passages)
	case b.Kind == page.KindCode:
		w.code(b.Language, excerpt(chars, passages, "\n"))
	case b.Kind == page.KindHeading:
		w.place = inHeading
		w.markup(strings.Repeat("#", min(max(b.Level, 1), maxLevel)) + " ")
		w.line(oneLine(excerpt(chars, passages, " ")))
	default:
		w.paragraph(excerpt(chars, passages, " "))
	}
	w.markup("\n")
}

// open separates b from the block before it, and writes the markers of its containers.
func (w *writer) open(b *page.Block) {
	nesting := slices.DeleteFunc(slices.Clone(b.Nesting), func(c page.Container) bool { return markerOf(c) == "" })
	nesting = nesting[:min(len(nesting), maxNesting)]
	shared := 0
	for shared < min(len(nesting), len(w.nesting)) && nesting[shared].Continued && markerOf(nesting[shared]) == markerOf(w.nesting[shared]) {
		shared++
	}
	if w.previous != nil && !w.isTight(nesting, shared) {
		w.markup(strings.TrimRight(indentOf(nesting[:shared]), " ") + "\n")
	}
	w.starts = append(w.starts, blockStart{len(w.text), w.previous != nil && w.previous.Kind == page.KindHeading})
	w.markup(indentOf(nesting[:shared]))
	for _, container := range nesting[shared:] {
		w.markup(markerOf(container))
	}
	w.previous, w.nesting, w.indent = b, nesting, indentOf(nesting)
}

// isTight reports whether a new list item may follow the last block with no blank line.
func (w *writer) isTight(nesting []page.Container, shared int) bool {
	if shared == len(nesting) || nesting[shared].Kind == page.ContainerQuote || passage.HasRows(w.previous) {
		return false
	}
	item := nesting[shared]
	if shared < len(w.nesting) {
		return item.Kind == w.nesting[shared].Kind
	}
	// Only a list that starts at 1 can interrupt a paragraph.
	return shared > 0 && nesting[shared-1].Kind != page.ContainerQuote && (item.Kind == page.ContainerBullet || item.Number == 1)
}

// markerOf is empty for a definition, which CommonMark lacks.
func markerOf(c page.Container) string {
	switch c.Kind {
	case page.ContainerBullet:
		return "- "
	case page.ContainerNumber:
		return strconv.Itoa(min(max(c.Number, 0), maxOrdinal)) + ". "
	case page.ContainerQuote:
		return "> "
	}
	return ""
}

func indentOf(nesting []page.Container) string {
	var indent strings.Builder
	for _, container := range nesting {
		if marker := markerOf(container); container.Kind == page.ContainerQuote {
			indent.WriteString(marker)
		} else {
			indent.WriteString(strings.Repeat(" ", len(marker)))
		}
	}
	return indent.String()
}

func (w *writer) newline() { w.markup("\n" + w.indent) }

func (w *writer) paragraph(chars []char) {
	w.place = inParagraph
	chars = trimmed(chars)
	for start, end := range runs(chars, isBreak) {
		line := trimmed(chars[start:end])
		if len(line) == 0 {
			continue
		}
		if start > 0 {
			w.markup("  ")
			w.newline()
		}
		w.line(line)
	}
}

func (w *writer) code(language string, chars []char) {
	fence := backticks(chars, len("```"))
	w.markup(fence + keepOnly(language, "+#-."))
	w.newline()
	for _, c := range chars {
		if w.put(c); isBreak(c) {
			w.markup(w.indent)
		}
	}
	if !isBreak(chars[len(chars)-1]) {
		w.newline()
	}
	w.markup(fence)
}

// excerpt keeps the passages of a block's text, with an ellipsis for each gap.
func excerpt(chars []char, passages []passage.Passage, separator string) []char {
	if len(passages) == 0 {
		return chars
	}
	var kept []char
	gap := func(skipped []char) {
		if len(trimmed(skipped)) > 0 {
			skipped = plain(separator + "…" + separator)
			if len(kept) == 0 {
				skipped = skipped[1:]
			}
		}
		kept = append(kept, skipped...)
	}
	end := 0
	for _, p := range passages {
		gap(chars[end:p.Start])
		kept, end = append(kept, chars[p.Start:p.End]...), p.End
	}
	gap(chars[end:])
	return kept
}
