package outline

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// screen knows which of a document's elements are on screen, and how they refer to one another.
type screen struct {
	composed, linksStyles bool

	visible  map[*html.Node]bool
	byID     map[string]*html.Node
	labelFor map[string]*html.Node
	// tables and paragraphs find a block by its element. Paragraphs are those alone in theirs.
	tables, paragraphs map[*html.Node]*page.Block
	// work counts towards maxWork.
	work int
}

func newScreen(doc *segment.Document) screen {
	root := doc.Elements[0].Node
	s := screen{
		composed: has(root, page.AttrComposed), linksStyles: linksStyles(root),
		visible: make(map[*html.Node]bool, len(doc.Elements)),
		byID:    map[string]*html.Node{}, labelFor: map[string]*html.Node{},
		tables: map[*html.Node]*page.Block{}, paragraphs: map[*html.Node]*page.Block{},
	}
	folded := foldedElements(doc)
	for i, element := range doc.Elements {
		node := element.Node
		if element.Parent >= 0 {
			if folded[i] || !s.visible[doc.Elements[element.Parent].Node] || s.isShut(node) {
				continue
			}
		}
		s.visible[node] = true
		if id := segment.Attr(node, "id"); id != "" && s.byID[id] == nil {
			s.byID[id] = node
		}
		if id := segment.Attr(node, "for"); id != "" && node.DataAtom == atom.Label {
			s.labelFor[id] = node
		}
	}
	s.indexBlocks(doc)
	return s
}

func (s *screen) indexBlocks(doc *segment.Document) {
	for i, origin := range doc.Origins {
		switch block := &doc.Blocks[i]; {
		case origin.Inner < 0 || origin.Container < 0 || block.Collapsed:
		case block.Table != nil:
			s.tables[doc.Elements[origin.Inner].Node] = block
		case block.Kind == page.KindParagraph:
			container := doc.Elements[origin.Container].Node
			if _, shared := s.paragraphs[container]; shared {
				block = nil
			}
			s.paragraphs[container] = block
		}
	}
}

// foldedElements marks those whose text is all collapsed.
func foldedElements(doc *segment.Document) []bool {
	folded, open := make([]bool, len(doc.Elements)), make([]bool, len(doc.Elements))
	for i, origin := range doc.Origins {
		marks := open
		if doc.Blocks[i].Collapsed {
			marks = folded
		}
		for at := origin.Inner; at >= 0 && !marks[at]; at = doc.Elements[at].Parent {
			marks[at] = true
		}
	}
	for i := range folded {
		folded[i] = folded[i] && !open[i]
	}
	return folded
}

// isShut recognises closed things that may have no text by which to tell.
func (s *screen) isShut(node *html.Node) bool {
	switch {
	case has(node, page.AttrCollapsed), inClosedDetails(node):
		return true
	case s.composed:
		return false
	}
	return isDialog(node) && !has(node, "open") && s.looksClosed(node)
}

var (
	openClass    = regexp.MustCompile(`(?i)(?:^|\s)(?:is-)?(?:show|in|open|active|visible)(?:\s|$)`)
	showingStyle = regexp.MustCompile(`(?i)display\s*:\s*(?:block|flex|grid)`)
)

// looksClosed judges an ARIA dialog in HTML that no browser composed. Pages
// send their dialogs ready made and leave a style sheet to hide them, so where
// one is linked, a dialog is open only if its markup says so.
func (s *screen) looksClosed(dialog *html.Node) bool {
	if isTrue(dialog, "aria-hidden") || isTrue(dialog.Parent, "aria-hidden") || has(dialog, "inert") {
		return true
	}
	return s.linksStyles && !openClass.MatchString(segment.Attr(dialog, "class")) && !showingStyle.MatchString(segment.Attr(dialog, "style"))
}

func linksStyles(root *html.Node) bool {
	for node := range root.Descendants() {
		if node.DataAtom == atom.Link && strings.Contains(strings.ToLower(segment.Attr(node, "rel")), "stylesheet") {
			return true
		}
	}
	return false
}

func inClosedDetails(node *html.Node) bool {
	parent := node.Parent
	return parent != nil && parent.DataAtom == atom.Details && !has(parent, "open") && node.DataAtom != atom.Summary
}

var hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

// shows reports whether an element is on screen. Segmentation passes over
// selects and text areas, which hold no page text, so they are judged here.
func (s *screen) shows(node *html.Node) bool {
	if node.DataAtom != atom.Select && node.DataAtom != atom.Textarea {
		return s.visible[node]
	}
	if !s.visible[node.Parent] || has(node, page.AttrHidden) || s.isShut(node) {
		return false
	}
	return s.composed || !isHiddenByMarkup(node)
}

func isHiddenByMarkup(node *html.Node) bool {
	classes := strings.Fields(segment.Attr(node, "class"))
	return has(node, "hidden") || hidingStyle.MatchString(segment.Attr(node, "style")) ||
		slices.Contains(classes, "hidden") || slices.Contains(classes, "d-none")
}

func has(node *html.Node, key string) bool {
	return slices.ContainsFunc(node.Attr, func(attr html.Attribute) bool { return attr.Key == key })
}

func isTrue(node *html.Node, key string) bool {
	return strings.EqualFold(segment.Attr(node, key), "true")
}

// firstChild takes nil for a parent that was not found.
func firstChild(parent *html.Node, tag atom.Atom) *html.Node {
	if parent == nil {
		return nil
	}
	for child := range parent.ChildNodes() {
		if child.DataAtom == tag {
			return child
		}
	}
	return nil
}
