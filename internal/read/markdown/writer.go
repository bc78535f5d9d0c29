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
	// label is the letter of the list item that the current block opens.
	label string
	// entered says that a block or one of its pictures has opened its containers.
	entered bool

	formatting
	place place
	// blockMarker is blockMarkerIn of the current line.
	blockMarker int
}

// block writes the given passages of b, which are in order, or all of b if there are none. It leaves out the pictures.
func (w *writer) block(b *page.Block, passages []passage.Passage) {
	if !hasText(b) {
		return
	}
	w.entered = false
	w.load(b, w.options.DropLinks)
	w.begin(b)
	switch {
	case len(passages) == 0:
		for piece := range piecesOf(b, 0) {
			w.piece(b, piece)
		}
	case passage.HasRows(b):
		for _, p := range passages {
			for y := p.Start; y < p.End; y++ {
				w.tableRow(b.Table, y)
			}
		}
	case b.Kind == page.KindCode:
		w.chars(b, excerpt(w.apply(plain(b.Text), b.Span.Start()), passages, "\n"))
	default:
		w.chars(b, excerpt(w.apply(plain(b.Text), b.Span.Start()), passages, " "))
	}
	w.end(b)
}

func hasText(b *page.Block) bool {
	return strings.ContainsFunc(b.Text, func(r rune) bool { return !isBlank(char{r: r}) })
}

// begin writes all that comes before a block's text.
func (w *writer) begin(b *page.Block) {
	w.open(b)
	if w.options.BlockIDs {
		w.markup("<!-- block " + keepOnly(b.ID, "-_") + " -->")
		w.newline()
	}
	if w.markup(w.label); w.label != "" && b.Kind != page.KindParagraph {
		w.newline()
	}
	switch {
	case passage.HasRows(b):
		w.tableHead(b.Table)
	case b.Kind == page.KindCode:
		w.markup(fenceOf(b) + keepOnly(b.Language, "+#-."))
		w.newline()
	case b.Kind == page.KindHeading:
		w.markup(strings.Repeat("#", min(max(b.Level, 1), maxLevel)) + " ")
	}
}

// chars writes some of the text of a block that is no table.
func (w *writer) chars(b *page.Block, chars []char) {
	switch chars = withoutOmitted(chars, b.Kind == page.KindCode); b.Kind {
	case page.KindCode:
		w.code(chars)
	case page.KindHeading:
		w.place = inHeading
		w.line(oneLine(chars))
	default:
		w.paragraph(chars)
	}
}

func (w *writer) end(b *page.Block) {
	if b.Kind == page.KindCode && !passage.HasRows(b) {
		w.newline()
		w.markup(fenceOf(b))
	}
	w.markup("\n")
}

// open separates b from the block before it, and writes the markers of its containers.
func (w *writer) open(b *page.Block) {
	nesting, shared := nestingOf(b), 0
	for shared < min(len(nesting), len(w.nesting)) && markerOf(nesting[shared]) == markerOf(w.nesting[shared]) {
		if !nesting[shared].Continued && !w.entered {
			break
		}
		shared++
	}
	if w.previous != nil && !w.isTight(nesting, shared) {
		w.markup(strings.TrimRight(indentOf(nesting[:shared]), " ") + "\n")
	}
	w.noteStart(b)
	w.markup(indentOf(nesting[:shared]))
	for _, container := range nesting[shared:] {
		w.markup(markerOf(container))
	}
	w.label = labelsOf(nesting[shared:])
	w.follow(b)
}

// follow makes b the block that what comes next is written in, or after.
func (w *writer) follow(b *page.Block) {
	w.previous, w.nesting, w.entered = b, nestingOf(b), true
	w.indent = indentOf(w.nesting)
}

// nestingOf returns the containers that Markdown shows.
func nestingOf(b *page.Block) []page.Container {
	nesting := slices.DeleteFunc(slices.Clone(b.Nesting), func(c page.Container) bool { return markerOf(c) == "" })
	return nesting[:min(len(nesting), maxNesting)]
}

func (w *writer) noteStart(b *page.Block) {
	start := blockStart{offset: len(w.text), afterHeading: w.previous != nil && w.previous.Kind == page.KindHeading}
	if w.options.ListLinks {
		start.links = b.Links
	}
	w.starts = append(w.starts, start)
}

// labelsOf returns the letters of list items, as "b. ". CommonMark has no such markers, so they follow a bullet.
func labelsOf(opened []page.Container) (labels string) {
	for _, container := range opened {
		if container.Label != "" {
			labels += keepOnly(container.Label, "") + ". "
		}
	}
	return labels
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
	return shared > 0 && nesting[shared-1].Kind != page.ContainerQuote && (markerOf(item) == "- " || item.Number == 1)
}

// markerOf is empty for a definition, which CommonMark lacks.
func markerOf(c page.Container) string {
	switch c.Kind {
	case page.ContainerBullet:
		return "- "
	case page.ContainerNumber:
		if c.Label != "" {
			return "- "
		}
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

func (w *writer) code(chars []char) {
	for _, c := range chars {
		if w.put(c); isBreak(c) {
			w.markup(w.indent)
		}
	}
}

// fenceOf returns more backticks than any run in a block, or than omitting its parts could join.
func fenceOf(b *page.Block) string {
	longest := len("``")
	for text := b.Text; strings.Contains(text, "`"); {
		text = text[strings.IndexByte(text, '`'):]
		rest := strings.TrimLeft(text, "`")
		if len(b.Omitted) > 0 {
			rest = strings.TrimLeft(text, "` ")
		}
		longest, text = max(longest, strings.Count(text[:len(text)-len(rest)], "`")), rest
	}
	return strings.Repeat("`", longest+1)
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
