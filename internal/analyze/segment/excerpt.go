package segment

import (
	"context"
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// Excerpt is the markup of a selection.
type Excerpt struct {
	// HTML has no scripts, styles or head, and its links and pictures have absolute addresses.
	HTML string
	// Links and Images hold each http and https address once.
	Links, Images []string
}

// Excerpt is Select for a caller that wants markup. Address is the page's.
func (s *Selector) Excerpt(ctx context.Context, doc *Document, address string) (Excerpt, error) {
	var unmatched page.Diagnostics // Select reports them.
	included, err := doc.match(ctx, s.include, &unmatched)
	if err != nil {
		return Excerpt{}, err
	}
	excluded, err := doc.match(ctx, s.exclude, &unmatched)
	if err != nil || len(doc.Elements) == 0 {
		return Excerpt{}, err
	}
	c := newCopier(doc, address)
	c.mainOnly, c.excluded = !s.wholePage && len(s.include) == 0, excluded.elements
	body := &html.Node{Type: html.ElementNode, Data: "body"}
	for i := 0; i < len(doc.Elements); i++ {
		element := doc.Elements[i]
		if len(s.include) > 0 && !included.elements[i] || element.Node.DataAtom == atom.Html {
			continue
		}
		switch copied, _ := c.element(element.Node, c.baseOf(element.Node)); {
		case copied == nil:
		case copied.DataAtom == atom.Body:
			body = copied
		default:
			body.AppendChild(copied)
		}
		i = int(element.End) - 1
	}
	var text strings.Builder
	text.WriteString("<html>")
	err = html.Render(&text, body)
	return Excerpt{HTML: text.String() + "</html>", Links: addresses(body, atom.A, "href"), Images: addresses(body, atom.Img, "src")}, err
}

func addresses(root *html.Node, tag atom.Atom, attribute string) (all []string) {
	seen := map[string]bool{}
	for node := range root.Descendants() {
		if address := Attr(node, attribute); node.DataAtom == tag && isWebURL(address) && !seen[address] {
			seen[address], all = true, append(all, address)
		}
	}
	return all
}

// copier copies the wanted parts of a document's tree, in document order.
type copier struct {
	doc      *Document
	base     *base
	mainOnly bool
	excluded []bool
	indexOf  map[*html.Node]int
	pictures map[*html.Node]page.Image
	// position is how far the copy has come in the document's text.
	position int
	// linkBudget keeps a long base from multiplying the page. Past it, links stay as they are.
	linkBudget int
}

func newCopier(doc *Document, address string) *copier {
	c := &copier{
		doc: doc, base: newBase(address), indexOf: make(map[*html.Node]int, len(doc.Elements)), pictures: map[*html.Node]page.Image{},
		linkBudget: page.MaxBytes,
	}
	for i, element := range doc.Elements {
		c.indexOf[element.Node] = i
	}
	for _, p := range doc.pictures {
		image := page.Image{URL: p.url}
		if p.block >= 0 {
			image = doc.Blocks[p.block].Images[p.index]
		}
		c.pictures[doc.Elements[p.element].Node] = image
	}
	for node := range doc.Elements[0].Node.Descendants() {
		if href := Attr(node, "href"); node.DataAtom == atom.Base && href != "" {
			if declared := c.base.resolve(href); isWebURL(declared) {
				c.base = newBase(declared)
			}
			break
		}
	}
	return c
}

// baseOf returns what the links around a node resolve against.
func (c *copier) baseOf(node *html.Node) *base {
	for outer := range node.Ancestors() {
		if frame := Attr(outer, page.AttrFrame); frame != "" {
			return newBase(frame)
		}
	}
	return c.base
}

// worth is what a node adds to an excerpt. An element has the greatest of its children's.
type worth int

const (
	// neutral is what has no content of its own, such as a line break or an empty cell.
	neutral worth = iota
	unwanted
	wanted
)

var (
	neverContent = []atom.Atom{atom.Head, atom.Meta, atom.Link, atom.Base, atom.Script, atom.Noscript, atom.Style, atom.Template}
	// childless elements may have children in SVG or MathML, where they mean nothing, and could then not be written.
	childless = []atom.Atom{atom.Area, atom.Base, atom.Col, atom.Input, atom.Keygen, atom.Link, atom.Param, atom.Source, atom.Track, atom.Wbr}
)

// element returns a copy of a node, or nil if all of its content is unwanted.
func (c *copier) element(node *html.Node, from *base) (*html.Node, worth) {
	i, isSeen := c.indexOf[node]
	if isSeen {
		c.position = c.doc.Elements[i].Span.Start()
		defer func() { c.position = c.doc.Elements[i].Span.End() }()
	}
	switch {
	case isSeen && c.excluded[i]:
		return nil, unwanted
	case node.Namespace != "" && slices.Contains(childless, node.DataAtom):
		return nil, neutral
	case !isSeen && (slices.Contains(neverContent, node.DataAtom) || hasAttr(node, page.AttrHidden)):
		return nil, neutral
	}
	if frame := Attr(node, page.AttrFrame); frame != "" {
		from = newBase(frame)
	}
	copied := &html.Node{Type: html.ElementNode, DataAtom: node.DataAtom, Data: node.Data, Namespace: node.Namespace, Attr: c.attributes(node, from)}
	value := neutral
	if image, isPicture := c.pictures[node]; isPicture {
		value = c.worthOf(image.Region == page.RegionMain)
	}
	for child := range node.ChildNodes() {
		inner, its := c.child(child, from)
		if value = max(value, its); inner != nil {
			copied.AppendChild(inner)
		}
	}
	if value == unwanted && !isCell(node.DataAtom) { // Without a cell, its neighbours would be in other columns.
		return nil, value
	}
	return copied, value
}

func (c *copier) child(node *html.Node, from *base) (*html.Node, worth) {
	if node.Type == html.ElementNode {
		return c.element(node, from)
	}
	if node.Type != html.TextNode {
		return nil, neutral
	}
	text := &html.Node{Type: html.TextNode, Data: node.Data}
	if _, isSeen := c.indexOf[node.Parent]; !isSeen || strings.TrimSpace(node.Data) == "" {
		return text, neutral
	}
	if c.isInUnwantedText() {
		return nil, unwanted
	}
	return text, wanted
}

// isInUnwantedText judges the block that the next text lies in.
func (c *copier) isInUnwantedText() bool {
	blocks := c.doc.Blocks
	i := sort.Search(len(blocks), func(i int) bool { return blocks[i].Span.End() > c.position })
	return c.mainOnly && (i == len(blocks) || !blocks[i].IsShown())
}

func (c *copier) worthOf(isMain bool) worth {
	if c.mainOnly && !isMain {
		return unwanted
	}
	return wanted
}

// attributes leaves out the marks of the browser's capture, and addresses that lead to no page or picture.
func (c *copier) attributes(node *html.Node, from *base) (kept []html.Attribute) {
	image, isPicture := c.pictures[node]
	if isPicture {
		kept = append(kept, html.Attribute{Key: "src", Val: image.URL})
	}
	for _, attr := range node.Attr {
		switch {
		case strings.HasPrefix(attr.Key, "data-sb-"), attr.Key == "srcset", attr.Key == "src" && node.DataAtom == atom.Img:
			continue
		case (attr.Key == "href" || attr.Key == "src") && node.Namespace == "" && c.linkBudget > 0:
			if attr.Val = from.resolve(attr.Val); attr.Val == "" {
				continue
			}
			c.linkBudget -= len(attr.Val)
		}
		kept = append(kept, attr)
	}
	return kept
}
