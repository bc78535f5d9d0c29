// Package segment turns HTML into text, and into blocks that point at exact
// characters of that text.
package segment

import (
	"context"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

// Document is a page as text and blocks.
type Document struct {
	Text   string
	Blocks []page.Block
	// Meta holds the meta tags under their lower-case names, and "title",
	// "lang" and "canonical" where the page declares them.
	Meta map[string]string
	// Links holds each http and https link once, also those in unseen menus.
	Links       []string
	JSONLD      []string
	Diagnostics page.Diagnostics

	// Version is that of the rules that the HTML was read by.
	Version page.TextVersion
	// SourceType is the media type of a source that was not HTML.
	SourceType string
	// Elements are those that a reader can see, in document order.
	Elements []Element
	// Origins says, for each block, where it lies among the Elements.
	Origins []Origin

	pictures []picture
}

// Element is a visible element. Its descendants follow it in Document.Elements.
type Element struct {
	Node *html.Node
	// Parent is an index into Document.Elements; the root has -1.
	Parent int32
	// End is the index after the element's last descendant.
	End int32
	// Span is that of the element's text. Without text it is empty, at the element's place.
	Span page.Span
}

// Origin ties a block to the markup that it came from.
type Origin struct {
	// Container is the innermost block-level element around the block.
	Container int32
	// Inner is the innermost element of any kind around all of the block's text.
	Inner int32
	// Linked counts the block's code points that lie in links, resolvable or not.
	Linked int32
	// Boilerplate is set where the page marks the block so, with page.AttrBoilerplate.
	Boilerplate bool

	// anchor leads to the block itself, not to its section.
	anchor string
}

// Parse segments a page by the latest rules. Links resolve against
// baseURL, which may be empty. It fails with too_large, or the context's error.
func Parse(ctx context.Context, source, baseURL string) (*Document, error) {
	return parse(ctx, source, options{baseURL: baseURL, version: page.TextLatest})
}

// options say how to read a page's HTML.
type options struct {
	baseURL string
	version page.TextVersion
	// noscript reads the page as a browser without scripts does.
	noscript bool
}

func parse(ctx context.Context, source string, how options) (*Document, error) {
	source = strings.TrimPrefix(validUTF8(source), "\ufeff")
	doc, unread, err := segment(ctx, source, how)
	if err != nil || !worthReading(unread, doc) {
		return doc, err
	}
	how.noscript = true
	fallback, _, err := segment(ctx, source, how)
	if err != nil || !worthReading(len(fallback.Text)-len(doc.Text), doc) {
		return doc, ctx.Err()
	}
	fallback.Diagnostics.Add("noscript_used", "the page shows little without scripts, so its <noscript> version was read")
	return fallback, nil
}

// minNoscriptBytes is more than any plea to enable JavaScript.
const minNoscriptBytes = 400

// worthReading reports whether so much <noscript> content is the page itself.
func worthReading(noscriptBytes int, doc *Document) bool {
	return noscriptBytes > max(minNoscriptBytes, len(doc.Text))
}

// segment also returns how many bytes of <noscript> content it left unread.
func segment(ctx context.Context, source string, how options) (*Document, int, error) {
	root, err := parseTree(ctx, source, !how.noscript)
	if err != nil {
		return nil, 0, err
	}
	w := newWalker(ctx, root, len(source), how)
	w.children(root)
	w.endBlock()
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	if len(w.doc.Blocks) > MaxBlocks {
		return nil, 0, page.Errorf(page.CodeTooLarge, "the page has more than %d blocks of text; split it into smaller pages", MaxBlocks)
	}
	return w.finish(), w.noscriptBytes, nil
}

// validUTF8 replaces each invalid byte, as a conversion to runes does, so that
// counting code points gives one answer.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}
