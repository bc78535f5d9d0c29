package segment

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"semantic-browser/internal/page"
)

const (
	// maxNesting keeps Nesting, which every block repeats, small. No reader follows deeper lists.
	maxNesting = 16
	// maxHeadingLength tells a heading from prose behind a tag that was never closed.
	maxHeadingLength = 500
)

// openBlock is the block that is being written.
type openBlock struct {
	page.Block
	origin    Origin
	startByte int
	// lastElement holds the latest text.
	lastElement int32
}

// text writes the content of a text node.
func (w *walker) text(text string) {
	for text != "" {
		if char := text[0]; (char == ' ' || char == '\n' || char == '\t') && !w.at.keepsSpace {
			w.out.owe(gapSpace)
			text = text[1:]
			continue
		}
		if size, count := visibleRun(text); size > 0 {
			if w.prefix.text != "" {
				w.writePrefix()
			}
			if !w.seam.isEmpty() {
				w.crossSeam(text)
			}
			w.beforeVisible()
			w.out.text = append(withRoom(w.out.text, size), text[:size]...)
			w.out.position += count
			text = text[size:]
			continue
		}
		char, size := utf8.DecodeRuneInString(text)
		switch {
		case !isBlank(char):
		case char == '\u00a0' && w.at.inListing:
			w.out.kept = append(w.out.kept, ' ')
		case w.at.keepsSpace:
			w.out.kept = append(w.out.kept, text[:size]...)
		default:
			w.out.owe(gapSpace)
		}
		text = text[size:]
	}
}

// beforeVisible starts whatever was waiting for a visible character.
func (w *walker) beforeVisible() {
	if !w.inBlock {
		w.startBlock()
	}
	w.out.settle()
	w.block.lastElement = w.at.element
	if w.at.page > 0 {
		w.notePage()
	}
	if w.waiting {
		w.startRanges()
	}
}

// notePage records that the open block has gone on to another page, if it has.
func (w *walker) notePage() {
	if last := w.block.PageAt(w.out.position); last.Page != w.at.page || last.OCR != w.at.ocr {
		w.block.PageBreaks = append(w.block.PageBreaks, page.Break{Offset: w.out.position, Page: w.at.page, OCR: w.at.ocr})
	}
}

func (w *walker) startBlock() {
	if w.at.kind == page.KindCode {
		w.out.keepIndentation()
	} else {
		w.out.forget()
	}
	if len(w.out.text) > 0 {
		w.out.append(blockSeparator)
	}
	w.inBlock = true
	w.block = openBlock{
		Block: page.Block{
			Kind: w.at.kind, Level: w.at.level, Role: w.at.role, Language: w.at.language,
			Collapsed: w.at.collapsed, Page: w.at.page, OCR: w.at.ocr, Span: page.Span{w.out.position},
		},
		origin: Origin{
			Container: w.at.container, Inner: w.at.element, Boilerplate: w.at.boilerplate,
			anchor: cmp.Or(w.anchor, w.at.termAnchor),
		},
		startByte: len(w.out.text),
	}
	w.anchor = ""
	if w.at.boilerplate {
		w.block.Region = page.RegionBoilerplate
	}
	if len(w.nesting) > 0 {
		shown := w.nesting[:min(len(w.nesting), maxNesting)]
		w.block.Nesting = slices.Clone(shown)
		for i := range shown {
			shown[i].Continued = true
		}
	}
}

// endBlock closes the open block, if there is one.
func (w *walker) endBlock() {
	w.out.forget()
	if !w.inBlock {
		return
	}
	w.suspendRanges()
	w.inBlock = false
	block := &w.block
	block.Span[1] = w.out.position
	if block.Kind == page.KindHeading && block.Span.Len() > maxHeadingLength {
		block.Kind, block.Level = page.KindParagraph, 0
	}
	if block.Role == "" && isOneFormula(&block.Block) {
		block.Role = page.RoleFormula
	}
	// Marks were added as they ended; reversed, an outer one precedes its equal.
	slices.Reverse(block.Marks)
	slices.SortStableFunc(block.Marks, func(a, b page.Mark) int {
		return cmp.Or(a.Span.Start()-b.Span.Start(), b.Span.End()-a.Span.End())
	})
	block.origin.Inner = w.commonAncestor(block.origin.Inner, block.lastElement)
	w.doc.Blocks = append(withRoom(w.doc.Blocks, 1), block.Block)
	w.doc.Origins = append(withRoom(w.doc.Origins, 1), block.origin)
	w.extents = append(withRoom(w.extents, 1), extent{block.startByte, len(w.out.text)})
}

// withRoom doubles a list that cannot take so many more items. Growing by
// append's quarters would allocate five times a long list's size.
func withRoom[T any](list []T, more int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	return append(make([]T, 0, 2*len(list)+more), list...)
}

func isOneFormula(block *page.Block) bool {
	return block.Kind == page.KindParagraph && slices.Contains(block.Marks, page.Mark{Kind: page.MarkFormula, Span: block.Span})
}

func (w *walker) commonAncestor(a, b int32) int32 {
	for a != b {
		if a > b {
			a = w.doc.Elements[a].Parent
		} else {
			b = w.doc.Elements[b].Parent
		}
	}
	return a
}

// boundary is the edge of a block-level element. Where blocks cannot be split
// it is white space.
func (w *walker) boundary() {
	switch {
	case w.at.kind == page.KindCode || w.at.inCell && w.at.keepsSpace:
		if !bytes.HasSuffix(w.out.kept, []byte("\n")) {
			w.out.kept = append(w.out.kept, '\n')
		}
	case w.at.inCell:
		w.out.owe(gapSpace)
	default:
		w.endBlock()
	}
}

// lineBreak handles <br>. Two in a row end a paragraph.
func (w *walker) lineBreak() {
	switch {
	case w.at.keepsSpace:
		w.out.kept = append(w.out.kept, '\n')
	case w.at.inCell || w.at.kind == page.KindHeading:
		w.out.owe(gapSpace)
	case w.out.gap == gapLine:
		w.endBlock()
	default:
		w.out.owe(gapLine)
	}
}

// extent is a range of bytes of the text.
type extent struct{ start, end int }

// finish completes the document once the walk is over.
func (w *walker) finish() *Document {
	doc := w.doc
	doc.Text = string(w.out.text)
	for i, extent := range w.extents {
		doc.Blocks[i].Text = doc.Text[extent.start:extent.end]
	}
	if w.framesSkipped > 0 {
		doc.Diagnostics.Add(page.DiagnosticFramesSkipped, "the content of %d embedded frames is missing; render the page in the browser to read it", w.framesSkipped)
	}
	doc.identify()
	doc.TraceSections()
	return doc
}
