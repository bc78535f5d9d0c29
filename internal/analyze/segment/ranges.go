package segment

import "semantic-browser/internal/page"

// rangeKind is a kind of range within a block: a mark, a link or a table cell.
type rangeKind uint8

const (
	rangeCode rangeKind = iota
	rangeStrong
	rangeEmphasis
	rangeDeleted
	rangeSuperscript
	rangeSubscript
	rangeFootnote
	rangeFormula
	rangeInserted
	rangeCheckbox
	rangeLink
	rangeCell
	rangeKinds
)

var markKinds = [rangeKinds]page.MarkKind{
	rangeCode: page.MarkCode, rangeStrong: page.MarkStrong, rangeEmphasis: page.MarkEmphasis,
	rangeDeleted: page.MarkDeleted, rangeSuperscript: page.MarkSuperscript, rangeSubscript: page.MarkSubscript,
	rangeFootnote: page.MarkFootnote, rangeFormula: page.MarkFormula, rangeInserted: page.MarkInserted,
	rangeCheckbox: page.MarkCheckbox,
}

// openRange tracks the elements of one kind that are open. Only the outermost
// makes a range, and it starts at its first visible character.
type openRange struct {
	depth     int
	started   bool
	start     int
	startByte int
}

func (w *walker) open(kind rangeKind) {
	w.ranges[kind].depth++
	w.waiting = true
}

func (w *walker) close(kind rangeKind) {
	if w.ranges[kind].depth--; w.ranges[kind].depth == 0 {
		w.emit(kind)
	}
}

func (w *walker) isOpen(kind rangeKind) bool { return w.ranges[kind].depth > 0 }

func (w *walker) startRanges() {
	for kind := range w.ranges {
		if r := &w.ranges[kind]; r.depth > 0 && !r.started {
			r.started, r.start, r.startByte = true, w.out.position, len(w.out.text)
		}
	}
	w.waiting = false
}

// suspendRanges ends the open ranges with their block. They resume in the next.
func (w *walker) suspendRanges() {
	for kind := range rangeKinds {
		w.emit(kind)
	}
	w.waiting = true
}

func (w *walker) emit(kind rangeKind) {
	r := &w.ranges[kind]
	if !r.started {
		return
	}
	r.started = false
	span := page.Span{r.start, w.out.position}
	switch kind {
	case rangeCell:
	case rangeLink:
		w.block.origin.Linked += int32(span.Len())
		if w.linkURL != "" && w.affordLink(w.linkURL) {
			w.block.Links = append(w.block.Links, page.Link{URL: w.linkURL, Span: span})
		}
	default:
		w.block.Marks = append(w.block.Marks, page.Mark{Kind: markKinds[kind], Span: span})
	}
}

// outsideRanges keeps what is written out of the marks and links that have yet to start.
func (w *walker) outsideRanges(write func()) {
	var held [rangeCell]int
	for kind := range held {
		if r := &w.ranges[kind]; !r.started {
			held[kind], r.depth = r.depth, 0
		}
	}
	write()
	for kind, depth := range held {
		w.ranges[kind].depth += depth
	}
	w.waiting = true
}

// insert writes characters that the page does not show.
func (w *walker) insert(text string) {
	w.open(rangeInserted)
	w.text(text)
	w.close(rangeInserted)
}
