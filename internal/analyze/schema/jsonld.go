package schema

import (
	"html"
	"strings"

	"github.com/tidwall/gjson"
)

// readScript is lenient, as templates leave raw line breaks and trailing commas
// in JSON, and wrap it in comments or CDATA for old browsers.
func (g *Graph) readScript(script string, ids identified) {
	if !strings.Contains(script, `"`) {
		script = html.UnescapeString(script)
	}
	// A script may hold several objects, with or without a list around them.
	if start := strings.IndexByte(script, '{'); start >= 0 {
		objects := script[start:max(start+1, strings.LastIndexByte(script, '}')+1)]
		g.Malformed = g.Malformed || !gjson.Valid("["+squeeze(objects)+"]")
		gjson.Parse("[" + script[start:] + "]").ForEach(func(_, object gjson.Result) bool {
			if object.IsObject() {
				g.addRoot(g.readObject(object, ids, 0))
			}
			return !g.Truncated || len(g.All) < maxNodes
		})
	}
}

func (g *Graph) addRoot(root *Node) {
	if root != nil && len(root.Types) > 0 {
		g.Roots = append(g.Roots, root)
	}
	for _, member := range root.Nodes("@graph") {
		g.addRoot(member)
	}
}

func (g *Graph) readObject(object gjson.Result, ids identified, depth int) *Node {
	node := g.newNode(depth)
	if node == nil {
		return nil
	}
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "@context":
		case "@type", "type":
			for _, name := range value.Array() {
				node.Types = append(node.Types, Term(name.Str))
			}
		case "@id":
			node.id = value.Str
		default:
			g.readValue(node, Term(key.Str), value, ids, depth+1)
		}
		return true
	})
	ids.add(node)
	return node
}

func (g *Graph) readValue(node *Node, name string, value gjson.Result, ids identified, depth int) {
	add := func(value Value) {
		if value != (Value{}) {
			node.properties = append(node.properties, property{name, value})
		}
	}
	switch {
	case depth > maxDepth:
		g.Truncated = true
	case value.IsArray():
		value.ForEach(func(_, member gjson.Result) bool {
			g.readValue(node, name, member, ids, depth+1)
			return true
		})
	case value.IsObject():
		inner := g.readObject(value, ids, depth)
		if text := inner.Text("@value"); text != "" {
			add(Value{Text: text})
		} else {
			add(Value{Node: inner})
		}
	case value.Type == gjson.Number:
		add(Value{Text: value.Raw})
	case value.Type == gjson.String:
		// Pages often escape these strings as if they were HTML.
		add(Value{Text: squeeze(strings.ToValidUTF8(html.UnescapeString(value.Str), ""))})
	}
}

// identified groups nodes by their @id.
type identified map[string][]*Node

func (ids identified) add(node *Node) {
	if node.id != "" {
		ids[node.id] = append(ids[node.id], node)
	}
}

// link points each node at the one with its id that says the most.
func (ids identified) link() {
	fullest := make(map[string]*Node, len(ids))
	offer := func(id string, node *Node) {
		if best := fullest[id]; best == nil || node.outweighs(best) {
			fullest[id] = node
		}
	}
	for id, nodes := range ids {
		for _, node := range nodes {
			offer(id, node)
			// Pages refer to "https://example.com/#ann" as "#ann".
			if hash := strings.IndexByte(id, '#'); hash > 0 {
				offer(id[hash:], node)
			}
		}
	}
	for id, nodes := range ids {
		for _, node := range nodes {
			if len(fullest[id].properties) > len(node.properties) {
				node.described = fullest[id]
			}
		}
	}
}

// outweighs breaks ties by id, so that the order of a map decides nothing.
func (n *Node) outweighs(other *Node) bool {
	if len(n.properties) != len(other.properties) {
		return len(n.properties) > len(other.properties)
	}
	return n.id < other.id
}
