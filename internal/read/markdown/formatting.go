package markdown

import (
	"sort"

	"semantic-browser/internal/page"
)

// layer is a way to set text. The spans of one layer are in order and apart.
type layer int

const (
	layerCode layer = iota
	layerEmphasis
	layerStrong
	layerDeleted
	layerCheckbox
	layerOmitted
	layers
)

var layerOf = map[page.MarkKind]layer{
	page.MarkCode:     layerCode,
	page.MarkFormula:  layerCode, // TeX stays legible only unescaped
	page.MarkEmphasis: layerEmphasis,
	page.MarkStrong:   layerStrong,
	page.MarkDeleted:  layerDeleted,
	page.MarkCheckbox: layerCheckbox,
}

var setters = [layers]func(*char){
	layerCode:     func(c *char) { c.code = true },
	layerEmphasis: func(c *char) { c.style |= emphasis },
	layerStrong:   func(c *char) { c.style |= strong },
	layerDeleted:  func(c *char) { c.style = deleted }, // delimiters do not nest, and only this one changes the meaning
	layerCheckbox: func(c *char) { c.raw = true },
	layerOmitted:  func(c *char) { c.omitted = true },
}

// formatting indexes a block's marks and links, so that a piece of a long block costs only its own length.
type formatting struct {
	spans [layers][]page.Span
	links []page.Link
	// isTerm sets all in bold, as CommonMark has no definition lists.
	isTerm bool
}

func (f *formatting) load(b *page.Block, dropLinks bool) {
	for l := range f.spans {
		f.spans[l] = f.spans[l][:0]
	}
	f.spans[layerOmitted] = append(f.spans[layerOmitted], b.Omitted...)
	for _, mark := range b.Marks {
		l, known := layerOf[mark.Kind]
		if !known {
			continue
		}
		// Code may hold a formula.
		if spans := f.spans[l]; len(spans) == 0 || !spans[len(spans)-1].Contains(mark.Span) {
			f.spans[l] = append(spans, mark.Span)
		}
	}
	if f.links = b.Links; dropLinks {
		f.links = nil
	}
	f.isTerm = b.Role == page.RoleTerm && b.Kind == page.KindParagraph
}

// apply sets chars, which stand at an offset of the page's text, as the page does.
func (f *formatting) apply(chars []char, offset int) []char {
	for i := range chars {
		if chars[i].origin = int32(offset + i); f.isTerm {
			chars[i].style = strong
		}
	}
	end := offset + len(chars)
	paint := func(span page.Span, set func(*char)) {
		for at := max(span.Start(), offset); at < min(span.End(), end); at++ {
			set(&chars[at-offset])
		}
	}
	for l, spans := range f.spans {
		if f.isTerm && layer(l) == layerEmphasis {
			continue
		}
		first := sort.Search(len(spans), func(i int) bool { return spans[i].End() > offset })
		for i := first; i < len(spans) && spans[i].Start() < end; i++ {
			paint(spans[i], setters[l])
		}
	}
	for i := firstLinkPast(f.links, offset); i < len(f.links) && f.links[i].Span.Start() < end; i++ {
		if page.IsFollowable(f.links[i].URL) {
			paint(f.links[i].Span, func(c *char) { c.link = int32(i + 1) })
		}
	}
	return chars
}

// firstLinkPast returns the index of the first link that ends after an offset.
func firstLinkPast(links []page.Link, offset int) int {
	return sort.Search(len(links), func(i int) bool { return links[i].Span.End() > offset })
}
