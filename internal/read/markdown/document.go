// Package markdown writes blocks as CommonMark, with GFM's tables and
// strikethrough, and cuts the result to a budget. A page's text never turns
// into markup.
package markdown

import (
	"context"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

// The origins of characters that are not in the page's text.
const (
	nowhere = -1
	inImage = -2
)

// Document is Markdown that knows where on the page each character came from.
type Document struct {
	text []rune
	// origins holds, for each of text, its offset in the page's text.
	origins []int32
	// starts holds the offset of each block.
	starts []blockStart
	// linkBytes counts the addresses of all links, written or not.
	linkBytes    int
	linksDropped bool
}

type blockStart struct {
	offset       int
	afterHeading bool
	// links are the block's, if they are to be listed.
	links []page.Link
}

// Includes reports whether readers get a block: the main content, and the headline over it.
func Includes(b *page.Block) bool { return b.IsShown() }

// Render returns the whole Markdown of a page. Of the options it heeds
// only those that say how to write it. It fails only when the context ends.
func Render(ctx context.Context, blocks []page.Block, options Options) (*Document, error) {
	w := writer{options: options}
	size := 0
	for i := range blocks {
		if Includes(&blocks[i]) {
			size += len(blocks[i].Text) * 5 / 4 // syntax adds about a quarter
		}
	}
	w.text, w.origins = make([]rune, 0, size), make([]int32, 0, size)
	for range w.units(blocks, 0) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return &w.Document, nil
}

func (d *Document) String() string { return string(d.text) }

// Origin returns the span of the page's text behind the code points
// [start, end) of the document. It is empty when they are all markup.
func (d *Document) Origin(start, end int) page.Span {
	var span page.Span
	for _, origin := range d.origins[start:end] {
		switch at := int(origin); {
		case at < 0:
		case span.Len() == 0:
			span = page.Span{at, at + 1}
		default:
			span = page.Span{min(span.Start(), at), max(span.End(), at+1)}
		}
	}
	return span
}

// InImage reports whether the code point at an offset belongs to a picture: its alt text, address or syntax.
func (d *Document) InImage(offset int) bool { return d.origins[offset] == inImage }

func (d *Document) markup(text string) {
	for _, r := range text {
		d.put(char{r: r, origin: nowhere})
	}
}

func (d *Document) put(c char) {
	d.text, d.origins = append(d.text, c.r), append(d.origins, c.origin)
}

// Escape returns text as one line of Markdown that shows that text and nothing
// else, in a paragraph, a list item or a heading.
func Escape(text string) string {
	w := writer{place: inHeading}
	w.line(oneLine(plain(text)))
	return w.String()
}

// Link returns a link to url, or just the text when url is not safe to follow.
func Link(text, url string) string {
	if destination := destinationOf(url); destination != "" {
		return "[" + Escape(text) + "](" + destination + ")"
	}
	return Escape(text)
}

// keepOnly drops from a name whatever could end the markup around it.
func keepOnly(name, punctuation string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(punctuation, r) {
			return r
		}
		return -1
	}, name)
}
