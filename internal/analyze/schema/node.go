// Package schema reads the schema.org markup of a page, JSON-LD and microdata alike, into one graph.
package schema

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	// maxNodes is beyond a catalogue page with every variant of every product.
	maxNodes = 20_000
	// maxDepth is beyond the deepest markup in use: graph, page, question, answer, comment, author, image.
	maxDepth = 16
)

// Graph is what a page's markup declares.
type Graph struct {
	// Roots are the nodes that the page is about, or holds: those that are
	// no other node's property, and the main entities of these.
	Roots []*Node
	// Truncated is set if the markup had too many nodes, or nested them too deeply.
	Truncated bool
	// Malformed is set if a script is not JSON. It is read all the same.
	Malformed bool
	// All are the nodes at any depth, in the order of the markup.
	All []*Node
}

// Node is a thing. Its methods accept nil, which has no types and no properties.
type Node struct {
	// Types have no prefix: "Product".
	Types []string
	// Element is the node's itemscope, and nil in JSON-LD.
	Element *html.Node

	id         string
	properties []property
	// described is the node with the same id that says the most.
	described *Node
}

type property struct {
	name string
	Value
}

// Value is a text or a node. In microdata it also has an element, and no text if that is the element's own and long.
type Value struct {
	Text    string
	Node    *Node
	Element *html.Node
}

// Read reads a page's JSON-LD scripts, and the microdata under root, which may be nil.
func Read(scripts []string, root *html.Node) *Graph {
	g := &Graph{}
	ids := identified{}
	for _, script := range scripts {
		g.readScript(script, ids)
	}
	ids.link()
	if root != nil {
		g.readMicrodata(root, nil, 0)
	}
	seen := make(map[*Node]bool, len(g.Roots))
	for _, node := range g.Roots {
		seen[node] = true
	}
	for _, node := range g.Roots {
		if entities := node.Nodes("mainEntity"); len(entities) == 1 && !seen[entities[0]] && !seen[entities[0].described] {
			g.Roots, seen[entities[0]] = append(g.Roots, entities[0]), true
		}
	}
	return g
}

func (g *Graph) newNode(depth int) *Node {
	if len(g.All) == maxNodes || depth > maxDepth {
		g.Truncated = true
		return nil
	}
	g.All = append(g.All, &Node{})
	return g.All[len(g.All)-1]
}

// Of returns the roots whose type ends with one of the suffixes.
func (g *Graph) Of(suffixes ...string) []*Node {
	return slices.DeleteFunc(slices.Clone(g.Roots), func(node *Node) bool { return !node.Is(suffixes...) })
}

// Is reports whether a type of the node ends with one of the suffixes, as "NewsArticle" does with "Article".
func (n *Node) Is(suffixes ...string) bool { return n.Type(suffixes...) != "" }

// Type returns the first of the node's types that ends with one of the suffixes, or "".
func (n *Node) Type(suffixes ...string) string {
	if n == nil {
		return ""
	}
	for _, name := range n.Types {
		for _, suffix := range suffixes {
			if strings.EqualFold(name, suffix) {
				return suffix
			}
			if strings.HasSuffix(name, suffix) {
				return name
			}
		}
	}
	return n.described.Type(suffixes...)
}

// Values returns the values of a property. A node that only refers to another has that one's.
func (n *Node) Values(name string) []Value {
	if n == nil {
		return nil
	}
	var values []Value
	for i := range n.properties {
		if strings.EqualFold(n.properties[i].name, name) {
			values = append(values, n.properties[i].Value)
		}
	}
	if values == nil {
		return n.described.Values(name)
	}
	return values
}

// Value returns the first value of the first of the properties that has one.
func (n *Node) Value(names ...string) Value {
	for _, name := range names {
		if values := n.Values(name); len(values) > 0 {
			return values[0]
		}
	}
	return Value{}
}

// Text returns the text of Value.
func (n *Node) Text(names ...string) string { return n.Value(names...).Text }

// Nodes returns those values of a property that are nodes.
func (n *Node) Nodes(name string) []*Node {
	var nodes []*Node
	for _, value := range n.Values(name) {
		if value.Node != nil {
			nodes = append(nodes, value.Node)
		}
	}
	return nodes
}

// Name returns the name of a person, an organisation or a place, whether it is given as a text or as a node.
func (v Value) Name() string {
	if v.Node == nil {
		return v.Text
	}
	parts := squeeze(v.Node.Text("givenName") + " " + v.Node.Text("additionalName") + " " + v.Node.Text("familyName"))
	return cmp.Or(v.Node.Text("name"), parts, v.Node.Text("legalName", "alternateName"), v.Text)
}

// Term drops the vocabulary from a term, as from "https://schema.org/InStock" or "schema:Product".
func Term(term string) string {
	term = strings.TrimSuffix(term, "/")
	return term[strings.LastIndexAny(term, "/:#")+1:]
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
