package schema

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// maxTextBytes holds a name, an ingredient or a step. Longer texts are left to be read from the page.
const maxTextBytes = 1000

func (g *Graph) readMicrodata(element *html.Node, scope *Node, depth int) {
	var names, types string
	isScope := false
	for _, attribute := range element.Attr {
		switch attribute.Key {
		case "itemprop":
			names = attribute.Val
		case "itemscope":
			isScope = true
		case "itemtype":
			types, isScope = attribute.Val, true
		case page.AttrFrame:
			return
		}
	}
	value := Value{Element: element}
	if isScope {
		if value.Node = g.newNode(depth); value.Node == nil {
			return
		}
		value.Node.Element = element
		for name := range strings.FieldsSeq(types) {
			value.Node.Types = append(value.Node.Types, Term(name))
		}
	}
	if names != "" && scope != nil {
		value.Text = textOf(element)
		for name := range strings.FieldsSeq(names) {
			scope.properties = append(scope.properties, property{Term(name), value})
		}
	} else if isScope {
		g.Roots = append(g.Roots, value.Node)
	}
	if isScope {
		scope, depth = value.Node, depth+1
	}
	for child := element.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode && child.DataAtom != atom.Template && child.DataAtom != atom.Svg {
			g.readMicrodata(child, scope, depth)
		}
	}
}

func textOf(element *html.Node) string {
	for _, key := range [...]string{"content", "datetime", "value"} {
		if text := segment.Attr(element, key); text != "" {
			return squeeze(text)
		}
	}
	if element.DataAtom == atom.Link {
		return segment.Attr(element, "href")
	}
	if text, isShort := segment.ShortText(element, maxTextBytes); isShort {
		return text
	}
	return ""
}
