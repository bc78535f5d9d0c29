package archive

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
)

// Node is an XML element, or text if it has no name. Names have no namespace, which makes the strict and transitional
// forms of a format alike; but an attribute that names a relationship starts with "r:". A nil Node is an empty one.
type Node struct {
	Name, text string
	attributes []attribute
	children   []*Node
}

type attribute struct{ name, value string }

// nodeOf returns an element with its attributes alone.
func nodeOf(start xml.StartElement) *Node {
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

// Elements returns the children that are not text.
func (n *Node) Elements() []*Node {
	return slices.DeleteFunc(slices.Clone(n.Children()), func(child *Node) bool { return child.Name == "" })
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

// Index returns the outermost elements of a name by the value of an attribute.
func (n *Node) Index(name, attribute string) map[string]*Node {
	index := map[string]*Node{}
	for _, node := range n.All(name) {
		index[node.Attr(attribute)] = node
	}
	return index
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
	if len(n.children) == 1 {
		return n.children[0].Text()
	}
	var text strings.Builder
	for _, child := range n.children {
		text.WriteString(child.Text())
	}
	return text.String()
}
