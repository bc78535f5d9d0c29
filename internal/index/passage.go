package index

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

// Passages are measured in bytes, which follow a model's tokens better than characters do.
const (
	// passageBytes, with a passage's context, fills most of the 256 tokens that a model reads.
	passageBytes = 800
	// MaxPassageBytes is what a passage may grow to rather than cut a block or leave a scrap.
	MaxPassageBytes = 1000
	// scrapBytes is too little to rank alone: a heading, or the line that introduces an example.
	scrapBytes = 300
	// maxLabelBytes and maxLabels keep a passage's context from crowding out its text.
	maxLabelBytes, maxLabels = 120, 5
)

// blockSeparator stands between neighbouring blocks in the rendered text.
const blockSeparator = "\n\n"

// Passage is a stretch of the rendered text. Its span is zero if the blocks have none.
type Passage struct {
	Text string    `json:"text"`
	Span page.Span `json:"span,omitzero"`
}

// WholeOf returns a block as one passage. It drops a span that does not fit the text, as a posted one may not.
func WholeOf(text string, span page.Span) Passage {
	if span.Len() != utf8.RuneCountInString(text) {
		return Passage{Text: text}
	}
	return Passage{text, span}
}

// Slice returns the part of p between two byte offsets.
func (p Passage) Slice(start, end int) Passage {
	part := Passage{Text: p.Text[start:end]}
	if p.Span != (page.Span{}) {
		first := p.Span.Start() + utf8.RuneCountInString(p.Text[:start])
		part.Span = page.Span{first, first + utf8.RuneCountInString(part.Text)}
	}
	return part
}

// Within returns the part of p that lies in a span. Its text is empty if there is none.
func (p Passage) Within(span page.Span) Passage {
	start, end, at := len(p.Text), len(p.Text), p.Span.Start()
	for offset := range p.Text {
		if at >= span.Start() {
			start = min(start, offset)
		}
		if at >= span.End() {
			end = offset
			break
		}
		at++
	}
	return p.Slice(min(start, end), end)
}

// Pieces yields p whole if it fits MaxPassageBytes, and else in pieces of about equal size.
func (p Passage) Pieces() iter.Seq[Passage] {
	return func(yield func(Passage) bool) {
		for p.Text != "" {
			piece := p.Slice(0, pieceLength(p.Text))
			rest := strings.TrimLeftFunc(p.Text[len(piece.Text):], unicode.IsSpace)
			if p.Span != (page.Span{}) {
				p.Span[0] += utf8.RuneCountInString(p.Text[:len(p.Text)-len(rest)])
			}
			if p.Text = rest; !yield(piece) {
				return
			}
		}
	}
}

// pieceLength cuts at the end of a line, or else of a sentence, or else of a word.
func pieceLength(long string) int {
	if len(long) <= MaxPassageBytes {
		return len(long)
	}
	pieces := (len(long) + passageBytes - 1) / passageBytes
	target, window := len(long)/pieces, text.Clip(long, MaxPassageBytes)
	for _, endsIn := range []func(string) []int{offsetsOf("\n"), sentenceEnds, offsetsOf(" ")} {
		ends := slices.DeleteFunc(endsIn(window), func(end int) bool { return end < scrapBytes || end == len(window) })
		if len(ends) > 0 {
			return slices.MinFunc(ends, func(a, b int) int { return max(a-target, target-a) - max(b-target, target-b) })
		}
	}
	return max(1, len(text.Clip(long, target)))
}

func offsetsOf(separator string) func(string) []int {
	return func(window string) (offsets []int) {
		for at := 0; ; at += len(separator) {
			next := strings.Index(window[at:], separator)
			if next < 0 {
				return offsets
			}
			at += next
			offsets = append(offsets, at)
		}
	}
}

func sentenceEnds(window string) (ends []int) {
	for _, found := range sentence.Split(window) {
		ends = append(ends, found.End)
	}
	return ends
}

// PassageDoc is the unit that questions are matched with: neighbouring blocks
// under one heading or term, or a piece of a long block.
type PassageDoc struct {
	Passage
	// Context names what the text is about: the page's title, and the headings,
	// terms and column names that stand above the passage.
	Context string
	// Subjects are the terms that the passage defines, or else its heading.
	Subjects []string
	Link     string
	Parts    []Part
}

// Part is one block's share of a passage.
type Part struct {
	// Segment is the block's position among the page's segments.
	Segment int
	// Start and End are byte offsets in the passage's text.
	Start, End int
	// Label is set for a heading or a term.
	Label bool
}

// Content is what a model reads of a passage.
func (p *PassageDoc) Content() string { return strings.TrimSpace(p.Context + "\n" + p.Text) }

// passager gathers a page's main blocks into passages.
type passager struct {
	title    string
	linker   *linker
	passages []PassageDoc
	// terms are those whose definitions are open, outermost first.
	terms []*page.Block
	// last is the block that the last passage ends with, or nil if that is closed.
	last *page.Block
	// hasBody is set once the last passage holds more than headings.
	hasBody bool
}

func isLabel(block *page.Block) bool {
	return block.Kind == page.KindHeading || block.Role == page.RoleTerm
}

// add takes the next block, which is the segment at a position.
func (p *passager) add(block *page.Block, position int) {
	if p.closeTerms(block) {
		p.last = nil
	}
	for piece := range WholeOf(block.Text, block.Span).Pieces() {
		if !p.extends(block, piece) {
			next := PassageDoc{Passage: Passage{Span: piece.Span}, Context: p.contextOf(block, piece)}
			p.passages = append(p.passages, next)
			p.hasBody = false
		}
		passage := &p.passages[len(p.passages)-1]
		if passage.Text != "" {
			passage.Text += blockSeparator
		}
		start := len(passage.Text)
		passage.Parts = append(passage.Parts, Part{position, start, start + len(piece.Text), isLabel(block)})
		passage.Text, passage.Span[1] = passage.Text+piece.Text, piece.Span.End()
		if !p.hasBody {
			passage.Link, passage.Subjects = p.linker.linkPart(block, piece), p.subjectsOf(block)
		}
		p.last, p.hasBody = block, p.hasBody || !isLabel(block)
	}
	if block.Table != nil {
		p.last = nil // So that a passage stands for one table.
	}
	if block.Role == page.RoleTerm {
		p.terms = append(p.terms, block)
	}
}

// closeTerms forgets the terms whose definitions end before block, and reports whether there were any.
func (p *passager) closeTerms(block *page.Block) (closed bool) {
	if block.Role == page.RoleTerm && p.last != nil && !p.hasBody {
		return false // Terms in a row share a definition.
	}
	for len(p.terms) > 0 && !defines(block, p.terms[len(p.terms)-1]) {
		p.terms, closed = p.terms[:len(p.terms)-1], true
	}
	return closed
}

func defines(block, term *page.Block) bool {
	depth := len(term.Nesting)
	return len(block.Nesting) > depth && block.Nesting[depth].Kind == page.ContainerDefinition
}

// extends reports whether a piece of a block belongs to the last passage.
func (p *passager) extends(block *page.Block, piece Passage) bool {
	if p.last == nil || p.last == block || p.last.Page != block.Page {
		return false
	}
	if isLabel(block) && p.hasBody {
		return false
	}
	passage := &p.passages[len(p.passages)-1]
	unplaced := passage.Span == page.Span{} && piece.Span == page.Span{}
	if !unplaced && piece.Span.Start() != passage.Span.End()+len(blockSeparator) {
		return false
	}
	size := len(passage.Text) + len(blockSeparator) + len(piece.Text)
	if min(len(passage.Text), len(piece.Text)) < scrapBytes {
		return size <= MaxPassageBytes
	}
	return size <= passageBytes
}

// contextOf returns the context of a passage that starts with a piece of a block.
func (p *passager) contextOf(block *page.Block, piece Passage) string {
	labels := slices.Clone(block.Path[max(0, len(block.Path)-maxLabels):])
	for _, term := range p.terms[max(0, len(p.terms)-maxLabels):] {
		labels = append(labels, term.Text)
	}
	if block.Table != nil && !strings.HasPrefix(block.Text, piece.Text) {
		labels = append(labels, block.Table.Caption, columnsOf(block.Table))
	}
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == "" || label == p.title })
	labels = labels[max(0, len(labels)-maxLabels):]
	if p.title != "" && p.title != block.Text {
		labels = slices.Insert(labels, 0, p.title)
	}
	for i, label := range labels {
		labels[i] = text.Clip(label, maxLabelBytes)
	}
	return strings.Join(labels, " > ")
}

// subjectsOf returns the names of the innermost open terms, or else of the heading above a block.
func (p *passager) subjectsOf(block *page.Block) (names []string) {
	for _, term := range p.terms[max(0, len(p.terms)-maxLabels):] {
		if len(term.Nesting) == len(p.terms[len(p.terms)-1].Nesting) {
			names = append(names, nameOf(term.Text))
		}
	}
	if len(names) == 0 && len(block.Path) > 0 {
		names = append(names, nameOf(block.Path[len(block.Path)-1]))
	}
	return names
}

// nameOf drops what follows the name in a label: a type, a unit, arguments or a value.
func nameOf(label string) string {
	label = text.Clip(label, maxLabelBytes)
	if end := strings.IndexAny(label, "([{<="); end > 0 {
		label = label[:end]
	}
	return strings.TrimSpace(label)
}

// columnsOf lists no more of a table's columns than a label can hold.
func columnsOf(table *page.Table) string {
	var names []string
	for _, name := range table.Columns[:min(len(table.Columns), maxLabelBytes/len("a, "))] {
		names = append(names, text.Clip(name, maxLabelBytes))
	}
	return strings.Join(names, ", ")
}
