// Package view looks things up in a segmented page: the text, the blocks and the elements
// at a span, what an element's names hint at, and where a declared value is shown.
package view

import (
	"iter"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// None is the index of a block or an element that is not there.
const None = -1

// stride is how many code points lie between two known byte offsets.
const stride = 32

// Page is a document with the indexes to search it. It is for one goroutine.
type Page struct {
	*segment.Document
	// hints are each element's own, and inherited adds those of its ancestors.
	hints, inherited []Hint
	// starts never decrease: an element without text starts with the next that has some.
	starts []int32
	// offsets has the byte offset of every stride-th code point, of which there are length.
	offsets []int32
	length  int
	folded  *foldedText
	indexOf map[*html.Node]int
}

// New indexes a document.
func New(doc *segment.Document) *Page {
	p := &Page{Document: doc, offsets: make([]int32, 0, len(doc.Text)/stride+1)}
	for offset := range doc.Text {
		if p.length%stride == 0 {
			p.offsets = append(p.offsets, int32(offset))
		}
		p.length++
	}
	p.starts = make([]int32, len(doc.Elements))
	for i, next := len(doc.Elements)-1, p.length; i >= 0; i-- {
		if span := doc.Elements[i].Span; span.Len() > 0 {
			next = min(next, span.Start())
		}
		p.starts[i] = int32(next)
	}
	p.readHints()
	return p
}

// Whole is the span of all the text.
func (p *Page) Whole() page.Span { return page.Span{0, p.length} }

// Slice returns the text of a span.
func (p *Page) Slice(span page.Span) string {
	return p.Text[p.byteOffset(span.Start()):p.byteOffset(max(span.Start(), span.End()))]
}

func (p *Page) byteOffset(position int) int {
	if position >= p.length {
		return len(p.Text)
	}
	offset := int(p.offsets[position/stride])
	for range position % stride {
		_, size := utf8.DecodeRuneInString(p.Text[offset:])
		offset += size
	}
	return offset
}

func (p *Page) position(offset int) int {
	known := sort.Search(len(p.offsets), func(i int) bool { return int(p.offsets[i]) > offset }) - 1
	if known < 0 {
		return 0
	}
	return known*stride + utf8.RuneCountInString(p.Text[p.offsets[known]:offset])
}

// Part returns the span of the bytes from start to end of a span's text.
func (p *Page) Part(span page.Span, start, end int) page.Span {
	offset := p.byteOffset(span.Start())
	return page.Span{p.position(offset + start), p.position(offset + end)}
}

// Line returns a span's text on one line, as a value that is shown there.
func (p *Page) Line(span page.Span) page.Value {
	if line := Squeeze(p.Slice(span)); line != "" {
		return page.Value{Value: line, Span: span}
	}
	return page.Value{}
}

// Passage returns a span's text with its line breaks, as a value that is shown there.
func (p *Page) Passage(span page.Span) page.Value {
	if span.Len() <= 0 {
		return page.Value{}
	}
	return page.Value{Value: p.Slice(span), Span: span}
}

// BlockAt returns the index of the first block that ends after a position, or the number of blocks.
func (p *Page) BlockAt(position int) int {
	return sort.Search(len(p.Blocks), func(i int) bool { return p.Blocks[i].Span.End() > position })
}

// BlocksIn yields the blocks that overlap a span, with their indexes.
func (p *Page) BlocksIn(span page.Span) iter.Seq2[int, *page.Block] {
	return func(yield func(int, *page.Block) bool) {
		for i := p.BlockAt(span.Start()); i < len(p.Blocks) && p.Blocks[i].Span.Start() < span.End(); i++ {
			if !yield(i, &p.Blocks[i]) {
				return
			}
		}
	}
}

// Around returns the span of the blocks from first to last, as far as there are such.
func (p *Page) Around(first, last int) page.Span {
	if first, last = max(first, 0), min(last, len(p.Blocks)-1); first > last {
		return page.Span{}
	}
	return page.Span{p.Blocks[first].Span.Start(), p.Blocks[last].Span.End()}
}

// IsMain reports whether some of a span is the page's own content.
func (p *Page) IsMain(span page.Span) bool {
	for _, block := range p.BlocksIn(span) {
		if block.IsMain() {
			return true
		}
	}
	return false
}

// elementFrom returns the index of the first element that starts at or after a position.
func (p *Page) elementFrom(position int) int {
	return sort.Search(len(p.Elements), func(i int) bool { return p.starts[i] >= int32(position) })
}

// ElementAt returns the innermost element around a span, or None.
func (p *Page) ElementAt(span page.Span) int {
	for element := range p.Ancestors(p.elementFrom(span.Start()+1) - 1) {
		if p.Elements[element].Span.Contains(span) {
			return element
		}
	}
	return None
}

// ElementOf returns the index of a node's element, or None for one that no reader sees.
func (p *Page) ElementOf(node *html.Node) int {
	if node == nil {
		return None
	}
	if p.indexOf == nil {
		p.indexOf = make(map[*html.Node]int, len(p.Elements))
		for i := range p.Elements {
			p.indexOf[p.Elements[i].Node] = i
		}
	}
	if index, isSeen := p.indexOf[node]; isSeen {
		return index
	}
	return None
}

// ElementsIn yields the elements that have text, and lie wholly within a span.
func (p *Page) ElementsIn(span page.Span) iter.Seq2[int, *segment.Element] {
	return func(yield func(int, *segment.Element) bool) {
		for i := p.elementFrom(span.Start()); i < len(p.Elements) && int(p.starts[i]) < span.End(); i++ {
			element := &p.Elements[i]
			if element.Span.Len() > 0 && span.Contains(element.Span) && !yield(i, element) {
				return
			}
		}
	}
}

// Ancestors yields an element, and then those around it.
func (p *Page) Ancestors(element int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for element != None && yield(element) {
			element = int(p.Elements[element].Parent)
		}
	}
}

// Attr returns an attribute of an element.
func (p *Page) Attr(element int, key string) string {
	return segment.Attr(p.Elements[element].Node, key)
}

// Template names what an element has in common with the others that one template made: its tag
// and its first class, without digits. Later classes tend to tell one from the next.
func (p *Page) Template(element int) string {
	if element == None {
		return ""
	}
	class, _, _ := strings.Cut(strings.TrimSpace(p.Attr(element, "class")), " ")
	return p.Elements[element].Node.Data + "." + strings.TrimRight(class, "0123456789")
}

// Squeeze puts a text on one line, with single spaces.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
