package archive

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
)

const (
	// maxNodes keeps the trees within some hundreds of megabytes. A thousand pages from Word have about a million.
	maxNodes = 3_000_000
	// maxDepth bounds recursion. A table within a table within a text box is about 30 deep.
	maxDepth = 200
	// tokensPerCheck is some milliseconds of work between two looks at the context.
	tokensPerCheck = 4096
)

// Node is an XML element, or text if it has no name. Names have no namespace, which makes the strict and transitional
// forms of a format alike; but an attribute that names a relationship starts with "r:". A nil Node is an empty one.
type Node struct {
	Name, text string
	attributes []attribute
	children   []*Node
}

type attribute struct{ name, value string }

// Tokens returns those of a part that must be there. Each is valid until the next. No entity is ever loaded.
func (a *Archive) Tokens(name string, data []byte) iter.Seq[xml.Token] {
	return func(yield func(xml.Token) bool) {
		// The formats allow only UTF-8 and UTF-16, and the byte order mark tells which.
		decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
		decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
		decoder.Entity = xml.HTMLEntity
		for count, depth := 0, 0; a.err == nil; count++ {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) && count > 0 {
				return
			}
			switch token.(type) {
			case xml.StartElement:
				depth++
			case xml.EndElement:
				depth--
			}
			switch {
			case err != nil:
				a.Fail(markup.ErrDamaged(fmt.Sprintf("its part %.100q is not well-formed XML", name), err))
			case depth > maxDepth:
				a.Fail(page.Errorf(page.CodeTooLarge, "the file's XML is nested deeper than the limit of %d", maxDepth))
			case !yield(token):
				return
			case count%tokensPerCheck == 0:
				a.Fail(a.ctx.Err())
			}
		}
	}
}

// XML returns the root of a part that must be there.
func (a *Archive) XML(name string) *Node {
	top := &Node{}
	open := []*Node{top}
	for token := range a.Tokens(name, a.Bytes(name)) {
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			node := NodeOf(token)
			parent.children, open = append(parent.children, node), append(open, node)
			a.nodes -= 1 + len(token.Attr)/2 // Two attributes take the memory of an element.
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if parent != top {
				parent.children = append(parent.children, &Node{text: string(token)})
				a.nodes--
			}
		}
		if a.nodes < 0 {
			a.Fail(page.Errorf(page.CodeTooLarge, "the file's XML has more than the limit of %d nodes; split it", maxNodes))
		}
	}
	if a.err != nil || len(top.children) == 0 {
		return nil
	}
	return top.children[0]
}

// OptionalXML returns the root of a part, or nil if there is none.
func (a *Archive) OptionalXML(name string) *Node {
	if !a.Has(name) {
		return nil
	}
	return a.XML(name)
}

// NodeOf returns an element with its attributes alone.
func NodeOf(start xml.StartElement) *Node {
	node := &Node{Name: start.Name.Local, attributes: make([]attribute, len(start.Attr))}
	for i, attr := range start.Attr {
		node.attributes[i] = attribute{attr.Name.Local, attr.Value}
		if strings.HasSuffix(attr.Name.Space, "/relationships") {
			node.attributes[i].name = "r:" + attr.Name.Local
		}
	}
	return node
}

// Attr returns the value of an attribute, or "".
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, attr := range n.attributes {
			if attr.name == name {
				return attr.value
			}
		}
	}
	return ""
}

// Int returns an attribute as a number, or otherwise if it is none.
func (n *Node) Int(name string, otherwise int) int {
	if number, err := strconv.ParseInt(n.Attr(name), 10, 32); err == nil {
		return int(number)
	}
	return otherwise
}

// Is reports whether an attribute is true.
func (n *Node) Is(name string) bool {
	return slices.Contains([]string{"1", "true", "on"}, n.Attr(name))
}

// Children returns the elements and text within a node.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Child follows a path of names, taking the first child of each.
func (n *Node) Child(names ...string) *Node {
	for _, name := range names {
		i := slices.IndexFunc(n.Children(), func(child *Node) bool { return child.Name == name })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// All returns the outermost elements of a name below a node, in order.
func (n *Node) All(name string) []*Node { return n.appendAll(nil, name) }

func (n *Node) appendAll(found []*Node, name string) []*Node {
	for _, child := range n.Children() {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = child.appendAll(found, name)
		}
	}
	return found
}

// First returns the first element of a name below a node.
func (n *Node) First(name string) *Node {
	for _, child := range n.Children() {
		if child.Name == name {
			return child
		}
		if found := child.First(name); found != nil {
			return found
		}
	}
	return nil
}

// Text returns all the text of a node.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	if len(n.children) == 0 {
		return n.text
	}
	var text strings.Builder
	for _, child := range n.children {
		text.WriteString(child.Text())
	}
	return text.String()
}
