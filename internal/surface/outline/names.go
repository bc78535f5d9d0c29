package outline

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Bounds on each look into a subtree, which keep nested elements from making the work quadratic.
const (
	lookNodes = 300
	// lookBytes is past the longest text that a Surface holds, in any script.
	lookBytes = 2000
)

var implicitRoles = map[atom.Atom]string{
	atom.Aside: "complementary", atom.Dialog: "dialog", atom.Form: "form", atom.Main: "main", atom.Nav: "navigation",
	atom.Search: "search", atom.Ul: "list", atom.Ol: "list", atom.Menu: "list", atom.Li: "listitem",
	atom.H1: "heading", atom.H2: "heading", atom.Progress: "progressbar", atom.Meter: "meter",
}

func explicitRole(node *html.Node) string {
	role, _, _ := strings.Cut(strings.TrimSpace(segment.Attr(node, "role")), " ")
	return strings.ToLower(role)
}

// roleOf gives the roles that matter to an outline, as HTML's mapping to ARIA does.
func (s *screen) roleOf(node *html.Node, at place) string {
	switch role := explicitRole(node); {
	case node.DataAtom == atom.Html || node.DataAtom == atom.Body:
		return ""
	case role != "":
		return role
	case node.DataAtom == atom.Header && !at.sectioned:
		return "banner"
	case node.DataAtom == atom.Footer && !at.sectioned:
		return "contentinfo"
	case node.DataAtom == atom.Section && s.name(node) != "":
		return "region"
	default:
		return implicitRoles[node.DataAtom]
	}
}

// name is the label that the markup gives an element. Unlike an accessible
// name, it takes nothing from hidden elements.
func (s *screen) name(node *html.Node) string {
	const mostReferences = 4
	var names []string
	for id := range strings.FieldsSeq(segment.Attr(node, "aria-labelledby")) {
		if names = append(names, s.text(s.byID[id])); len(names) == mostReferences {
			break
		}
	}
	return cmp.Or(squeeze(strings.Join(names, " ")), squeeze(segment.Attr(node, "aria-label")))
}

// text is the start of what an element shows outside tables, on one line. It is empty for nil.
func (s *screen) text(node *html.Node) string { return s.textWithout(node, nil) }

// textWithout passes over the descendants that skip, which may be nil, picks.
func (s *screen) textWithout(root *html.Node, skip func(*html.Node) bool) string {
	if root == nil || !s.visible[root] {
		return ""
	}
	var text strings.Builder
	budget := lookNodes
	var collect func(*html.Node)
	collect = func(parent *html.Node) {
		for node := parent.FirstChild; node != nil && budget > 0 && text.Len() < lookBytes; node = node.NextSibling {
			budget--
			switch {
			case node.Type == html.TextNode && !inClosedDetails(node):
				data := node.Data
				if len(data) > lookBytes {
					data = strings.ToValidUTF8(data[:lookBytes], "")
				}
				text.WriteString(data)
			case !s.visible[node], node.DataAtom == atom.Script, s.tables[node] != nil, skip != nil && skip(node):
			case node.DataAtom == atom.Dt:
				text.WriteByte(' ')
				collect(node)
				text.WriteByte(':')
			case isInline(node):
				collect(node)
			default:
				text.WriteByte(' ')
				collect(node)
				text.WriteByte(' ')
			}
		}
	}
	collect(root)
	s.work += lookNodes - budget + text.Len()
	return squeeze(text.String())
}

func isInline(node *html.Node) bool {
	switch node.DataAtom {
	case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Cite, atom.Code, atom.Data, atom.Del, atom.Em, atom.Font, atom.I,
		atom.Ins, atom.Kbd, atom.Mark, atom.Q, atom.S, atom.Small, atom.Span, atom.Strong, atom.Sub, atom.Time, atom.U, atom.Wbr:
		return segment.Attr(node, page.AttrDisplay) != "block"
	}
	return false
}

// find returns the first element on screen that matches, among the first few below root.
func (s *screen) find(root *html.Node, matches func(*html.Node) bool) *html.Node {
	budget := lookNodes
	for node := range root.Descendants() {
		s.work++
		if budget--; budget < 0 {
			break
		}
		if s.shows(node) && matches(node) {
			return node
		}
	}
	return nil
}

func isHeading(node *html.Node) bool {
	switch node.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return explicitRole(node) == "heading"
}

// headingBefore is the text of a heading that stands just before an element.
func (s *screen) headingBefore(node *html.Node) string {
	for node = node.PrevSibling; node != nil && node.Type != html.ElementNode; {
		node = node.PrevSibling
	}
	if node == nil || !isHeading(node) {
		return ""
	}
	return s.text(node)
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
