package segment

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// attachShadow replaces the children of a host that declares a shadow root
// with that root's content, and moves them into its slots.
func attachShadow(host *html.Node) {
	root := host.FirstChild
	for root != nil && root.Type != html.ElementNode {
		root = root.NextSibling
	}
	if root == nil || root.DataAtom != atom.Template || !hasAttr(root, "shadowrootmode") {
		return
	}
	host.RemoveChild(root)
	assigned := map[string][]*html.Node{}
	for _, child := range detachChildren(host) {
		name := Attr(child, "slot")
		assigned[name] = append(assigned[name], child)
	}
	fillSlots(root, assigned)
	for _, child := range detachChildren(root) {
		host.AppendChild(child)
	}
}

func fillSlots(parent *html.Node, assigned map[string][]*html.Node) {
	for node := range parent.ChildNodes() {
		name := Attr(node, "name")
		switch {
		case node.DataAtom == atom.Slot && len(assigned[name]) > 0:
			detachChildren(node)
			for _, child := range assigned[name] {
				node.AppendChild(child)
			}
			delete(assigned, name)
			// A filled slot must not take the children of a host further in.
			node.DataAtom, node.Data = atom.Span, atom.Span.String()
		case node.DataAtom != atom.Template:
			fillSlots(node, assigned)
		}
	}
}

func detachChildren(parent *html.Node) []*html.Node {
	var children []*html.Node
	for parent.FirstChild != nil {
		children = append(children, parent.FirstChild)
		parent.RemoveChild(parent.FirstChild)
	}
	return children
}
