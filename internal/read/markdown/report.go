package markdown

import (
	"strings"

	"semantic-browser/internal/page"
)

// LeftOut measures the text that the filter, or a caller's selectors, keep out of the Markdown.
type LeftOut struct {
	// Blocks counts those that are left out whole or in part.
	Blocks int `json:"blocks"`
	Chars  int `json:"chars"`
}

func leftOutOf(blocks []page.Block) (left LeftOut) {
	for i := range blocks {
		omitted := blocks[i].Omitted
		if !blocks[i].IsShown() {
			omitted = []page.Span{blocks[i].Span}
		}
		left.Blocks += min(len(omitted), 1)
		for _, span := range omitted {
			left.Chars += span.Len()
		}
	}
	return left
}

// ListedLink is an address, and the text of the first link to it.
type ListedLink struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// linksIn lists the links whose text is written in [start, end), with or without their addresses.
func (d *Document) linksIn(start, end int) (listed []ListedLink) {
	seen := map[string]bool{}
	for i, block := range d.starts {
		at, to := max(block.offset, start), end
		if i+1 < len(d.starts) {
			to = min(d.starts[i+1].offset, end)
		}
		for ; at < to && len(block.links) > 0; at++ {
			origin := int(d.origins[at])
			next := firstLinkPast(block.links, origin)
			if next == len(block.links) || block.links[next].Span.Start() > origin {
				continue
			}
			link := block.links[next]
			text, length := d.textWithin(link.Span, at, to)
			if at += length - 1; !seen[link.URL] && page.IsFollowable(link.URL) {
				listed, seen[link.URL] = append(listed, ListedLink{link.URL, text}), true
			}
		}
	}
	return listed
}

// textWithin returns, on one line, the page's text that is written from start
// on and lies in a span, and how many code points of Markdown it takes.
func (d *Document) textWithin(span page.Span, start, limit int) (text string, length int) {
	var runes []rune
	last := span.Start() - 1
	for ; start+length < limit; length++ {
		origin := int(d.origins[start+length])
		if origin < 0 {
			continue
		}
		if origin <= last || origin >= span.End() {
			break
		}
		if origin > last+1 {
			runes = append(runes, ' ')
		}
		runes, last = append(runes, d.text[start+length]), origin
	}
	return strings.Join(strings.Fields(string(runes)), " "), length
}
