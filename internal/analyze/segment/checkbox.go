package segment

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// prefix is a checkbox or an icon that waits for its item's text, with which it is to share a block.
type prefix struct {
	text string
	// source is what it stands for, and item the element at whose end it lapses.
	source, item *html.Node
}

// prefixItem looks at what stands before a list item's text. Themes hide the box itself, and draw their own.
func (w *walker) prefixItem(item *html.Node) {
	for node, steps := item, 0; node != nil && !hasText(node) && steps < peekNodes; steps++ {
		if node.Type == html.ElementNode {
			// An input that is neither of these may be the hidden switch of a menu.
			isForReaders := node.DataAtom != atom.Input || node.Parent.DataAtom == atom.Label || hasAttr(node, "disabled")
			if box := w.checkboxText(node); box != "" && isForReaders {
				w.prefix = prefix{box, node, item}
				return
			}
			if node.DataAtom == atom.A || node.DataAtom == atom.Button {
				return
			}
			// A tick is often a mere bullet, but a cross reverses what the item says.
			if node != item && w.isCrossIcon(node) {
				w.prefix = prefix{cross, node, item}
				return
			}
		}
		node = following(node, item)
	}
}

// checkbox writes a visible box, or lets it wait for the text that it stands before.
func (w *walker) checkbox(node *html.Node) {
	box := w.checkboxText(node)
	if box == "" || w.prefix.source == node || w.at.kind == page.KindCode {
		return
	}
	w.prefix = prefix{box, node, node.Parent}
	if wrapper := node.Parent; wrapper.DataAtom == atom.Label || wrapper.DataAtom == atom.Span {
		w.prefix.item = wrapper.Parent
	}
	if w.inBlock || w.at.inCell {
		w.writePrefix()
	}
}

func (w *walker) writePrefix() {
	text := w.prefix.text
	w.prefix.text = ""
	if w.at.kind == page.KindCode {
		return
	}
	w.out.owe(gapSpace)
	w.outsideRanges(func() {
		if text != cross {
			w.open(rangeCheckbox)
			defer w.close(rangeCheckbox)
		}
		w.insert(text)
	})
	w.out.owe(gapSpace)
}

var checklistWords = []string{"task", "tasks", "tasklist", "todo", "checklist"}

// checkboxText returns "[x]" or "[ ]" for a box that says something. A form's
// lone box does not, nor do empty ones that are only for the reader to tick.
func (w *walker) checkboxText(node *html.Node) string {
	isBox, isTicked := checkboxState(node)
	isControl := node.DataAtom != atom.Li && !hasAttr(node, "disabled")
	switch {
	case !isBox:
		return ""
	case isControl && !w.isInChecklist(node):
		return ""
	case isTicked:
		return "[x]"
	}
	return "[ ]"
}

var switchWords = []string{"toggle", "toggler", "menu", "nav", "accordion", "tab", "drawer", "collapse", "modal"}

// isSwitch recognises a box by which CSS opens a menu or a panel, which follows its label.
func isSwitch(box *html.Node) bool {
	if hasWord(classOf(box), switchWords) {
		return true
	}
	label := nextElement(box)
	if label == nil || label.DataAtom != atom.Label {
		return false
	}
	panel := nextElement(label)
	return panel != nil && slices.Contains([]atom.Atom{atom.Div, atom.Nav, atom.Section}, panel.DataAtom)
}

func nextElement(node *html.Node) *html.Node {
	for node = node.NextSibling; node != nil && node.Type != html.ElementNode; {
		node = node.NextSibling
	}
	return node
}

// checkboxState knows HTML's boxes, ARIA's, and the list items of rich-text editors.
func checkboxState(node *html.Node) (isBox, isTicked bool) {
	if node.DataAtom == atom.Input {
		return strings.EqualFold(Attr(node, "type"), "checkbox"), hasAttr(node, "checked")
	}
	for _, attr := range node.Attr {
		switch {
		case attr.Key == "role" && attr.Val == "checkbox":
			return true, Attr(node, "aria-checked") == "true"
		case node.DataAtom != atom.Li:
		case attr.Key == "data-checked":
			return true, attr.Val != "false"
		case attr.Key == "data-list" && strings.HasSuffix(attr.Val, "checked"):
			return true, attr.Val == "checked"
		}
	}
	return false, false
}

// groupOf returns the outermost list or table close around a box, or else its grandparent.
func groupOf(box *html.Node) *html.Node {
	const levels = 6
	group := box.Parent.Parent
	for node, level := box.Parent, 0; node != nil && level < levels; node, level = node.Parent, level+1 {
		switch node.DataAtom {
		case atom.Ul, atom.Ol, atom.Table, atom.Fieldset:
			group = node
		}
	}
	return group
}

// maxGroupNodes bounds the search for a ticked box, since groups nest.
const maxGroupNodes = 2000

func (w *walker) isInChecklist(box *html.Node) bool {
	group := groupOf(box)
	if _, known := w.checklists[group]; !known {
		w.checklists[group] = isChecklist(group)
	}
	return w.checklists[group] && !isSwitch(box)
}

// isChecklist is true of a group that is named so, or has several boxes and a tick.
func isChecklist(group *html.Node) bool {
	boxes, hasTick := 0, false
	for node, steps := group, 0; node != nil && steps < maxGroupNodes; node, steps = following(node, group), steps+1 {
		if isItem := node == group || node.DataAtom == atom.Li; isItem && hasWord(classOf(node), checklistWords) {
			return true
		}
		if isBox, isTicked := checkboxState(node); isBox {
			boxes, hasTick = boxes+1, hasTick || isTicked
		}
	}
	isList := group.DataAtom == atom.Ul || group.DataAtom == atom.Ol || group.DataAtom == atom.Table
	isSeveral := boxes > 1 || isList
	return hasTick && isSeveral
}
