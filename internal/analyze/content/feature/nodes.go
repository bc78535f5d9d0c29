package feature

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
)

// readNodes keeps the elements that hold blocks, and points each block at the innermost.
func (p *Page) readNodes(doc *segment.Document) {
	ranges, inside := make([]Range, len(doc.Elements)), make([]contents, len(doc.Elements))
	for i, origin := range doc.Origins {
		ranges[origin.Inner] = ranges[origin.Inner].union(Range{int32(i), int32(i + 1)})
	}
	count := 0
	for i := len(doc.Elements) - 1; i >= 0; i-- {
		inside[i].count(doc.Elements[i].Node)
		if parent := doc.Elements[i].Parent; parent >= 0 {
			ranges[parent] = ranges[parent].union(ranges[i])
			inside[parent].add(inside[i])
		}
		count += min(ranges[i].Len(), 1)
	}
	p.Nodes, p.markup = make([]Node, 0, count), make([]Token, 0, 6*count)
	nodeOf := make([]int32, len(doc.Elements))
	for i, element := range doc.Elements {
		if ranges[i].Len() == 0 {
			continue
		}
		nodeOf[i] = int32(len(p.Nodes))
		node := Node{Range: ranges[i], Parent: -1, Tag: element.Node.DataAtom, contents: inside[i]}
		if element.Parent >= 0 {
			node.Parent = nodeOf[element.Parent]
		}
		p.readAttributes(&node, element.Node)
		p.Nodes = append(p.Nodes, node)
	}
	for i, origin := range doc.Origins {
		p.Blocks[i].Node, p.Blocks[i].tag = nodeOf[origin.Inner], doc.Elements[origin.Container].Node.DataAtom
	}
}

func (r Range) union(other Range) Range {
	if r.Len() == 0 || other.Len() == 0 {
		return Range{max(r.First, other.First), max(r.End, other.End)}
	}
	return Range{min(r.First, other.First), max(r.End, other.End)}
}

func (c *contents) count(element *html.Node) {
	c.elements++
	switch element.DataAtom {
	case atom.Img:
		c.images++
	case atom.Input, atom.Button:
		c.controls++
	case atom.A:
		c.links++
		if strings.HasPrefix(segment.Attr(element, "href"), "#") {
			c.jumps++
		}
	}
}

func (c *contents) add(other contents) {
	*c = contents{c.elements + other.elements, c.images + other.images, c.controls + other.controls, c.links + other.links, c.jumps + other.jumps}
}

func (p *Page) readAttributes(node *Node, element *html.Node) {
	first := len(p.markup)
	node.Signature, node.Landmarks = emptyHash.with(uint32(node.Tag)), landmarkOfTag(node.Tag)
	if node.Tag == 0 {
		p.markup, node.OwnCues = readMarkup(element.Data, p.markup)
	}
	for _, attr := range element.Attr {
		before := len(p.markup)
		if attr.Key == "id" && isAnchor(element) {
			continue
		}
		switch attr.Key {
		case "role":
			node.Landmarks |= landmarkOfRole[attr.Val]
			fallthrough
		case "class", "id", "itemprop", "itemtype", "data-testid", "data-component", "data-widget_type":
			var cue Cue
			p.markup, cue = readMarkup(attr.Val, p.markup)
			node.OwnCues |= cue
		case "aria-hidden":
			if attr.Val == "true" {
				node.Landmarks |= InAriaHidden
			}
		}
		if attr.Key == "class" {
			p.Classed++
			// Later classes tell twins apart: "post post-17 odd".
			for _, token := range p.markup[before:min(before+signatureWords, len(p.markup))] {
				node.Signature = node.Signature.with(uint32(token))
			}
		}
	}
	node.tokens = Range{int32(first), int32(len(p.markup))}
}

const signatureWords = 3

// CuesOf returns the cues of an element that need not hold a block.
func CuesOf(element *html.Node) Cue {
	var node Node
	new(Page).readAttributes(&node, element)
	return node.OwnCues
}

// isAnchor reports whether an element's id is made from its text, as
// "file-menu" is in a manual, and so says nothing of its place in the layout.
func isAnchor(element *html.Node) bool {
	switch element.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt:
		return true
	}
	return isSection(element) && (isSection(element.Parent) || strings.Contains(segment.Attr(element, "id"), "."))
}

func isSection(element *html.Node) bool {
	// Generators give a section an id and a class at most.
	if len(element.Attr) > 2 {
		return false
	}
	class := segment.Attr(element, "class")
	return class == "section" || class == "" && element.DataAtom == atom.Section
}
