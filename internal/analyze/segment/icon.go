package segment

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// What stands for an icon that has only a name.
const (
	tick  = "✓"
	cross = "✗"
	dash  = "–"
)

// The words by which icon sets and style sheets name them.
var (
	tickWords  = []string{"check", "checkmark", "checked", "tick", "yes", "included", "supported"}
	crossWords = []string{"times", "xmark", "cross", "close", "excluded", "unsupported", "unavailable"}
	dashWords  = []string{"minus", "dash"}
	// These are also the start or end of names such as "no-wrap" and "overflow-x".
	crossNames = []string{"no", "x", "not-included", "not-supported"}
	iconSets   = []string{"icon", "icons", "fa", "bi", "lucide", "feather", "octicon", "tabler", "ti", "mdi", "is", "feature"}
)

// iconText returns what a table cell without text shows: an icon's label, the
// text that screen readers get in its place, or a sign for what it is called.
func (w *walker) iconText(cell *html.Node) string {
	var label, sign string
	hasDrawing := false
	for node := range w.shownElements(cell) {
		if node.DataAtom == atom.Input || node.DataAtom == atom.Select || node.DataAtom == atom.Textarea {
			return ""
		}
		label, sign = cmp.Or(label, iconLabel(node)), cmp.Or(sign, Attr(node, page.AttrGlyph), iconSign(node))
		isControl := node.Parent.DataAtom == atom.A || node.Parent.DataAtom == atom.Button
		hasDrawing = hasDrawing || node.DataAtom == atom.Svg && !isControl
	}
	if spoken := peek(cell, isOffScreen); label == "" && spoken != nil {
		if text, short := ShortText(spoken, maxIconLabel); short {
			label = text
		}
	}
	if label+sign == "" && hasDrawing {
		w.doc.Diagnostics.Add("icons_unread", "some table cells show only an icon that has no label, and are left empty")
	}
	return cmp.Or(label, sign)
}

func isOffScreen(node *html.Node) bool { return classHints(Attr(node, "class"))&hintOffScreen != 0 }

// shownElements yields an element and its first few descendants, less the hidden ones.
func (w *walker) shownElements(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for node, steps := root, 0; node != nil && steps < peekNodes; steps++ {
			if node.Type != html.ElementNode || node != root && w.isHidden(node) {
				node = after(node, root)
				continue
			}
			if !yield(node) {
				return
			}
			node = following(node, root)
		}
	}
}

// maxIconLabel is, in bytes, a few words. A reader does not see a label, so it is given no room for more.
const maxIconLabel = 60

func iconLabel(node *html.Node) string {
	label := cmp.Or(Attr(node, "aria-label"), Attr(node, "alt"), Attr(node, "title"))
	if node.Data == "title" {
		label, _ = ShortText(node, maxIconLabel)
	}
	if len(label) > maxIconLabel {
		return ""
	}
	return squeeze(label)
}

// iconSign returns the sign for an icon's class, symbol or file.
func iconSign(node *html.Node) string {
	names := strings.Fields(classOf(node))
	switch {
	case node.DataAtom == atom.Img:
		file, _, _ := strings.Cut(path.Base(Attr(node, "src")), ".")
		names = append(names, file)
	case node.Data == "use":
		_, symbol, _ := strings.Cut(cmp.Or(Attr(node, "href"), Attr(node, "xlink:href")), "#")
		names = append(names, symbol)
	default:
		names = append(names, Attr(node, "data-icon"))
	}
	named := func(words []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return hasWord(name, words) })
	}
	switch {
	case named(crossWords) || slices.ContainsFunc(names, isCrossName):
		return cross
	case named(tickWords):
		return tick
	case named(dashWords):
		return dash
	}
	return ""
}

func isCrossName(name string) bool {
	if set, rest, _ := strings.Cut(name, "-"); slices.Contains(iconSets, set) {
		name = strings.TrimSuffix(strings.TrimSuffix(rest, "-circle"), "-lg")
	}
	return slices.Contains(crossNames, name)
}

// isCrossIcon reports whether an element is an icon that says no.
func (w *walker) isCrossIcon(node *html.Node) bool {
	if node.DataAtom != atom.Svg && node.FirstChild != nil {
		return false
	}
	label := strings.ToLower(iconLabel(node))
	// Before a language's name, "no.svg" is Norway's flag.
	isNamed := iconSign(node) == cross && !strings.Contains(Attr(node, "src")+classOf(node), "flag")
	saysNo := label == "no" || strings.HasPrefix(label, "not ") || isNamed
	return saysNo && !w.isHidden(node) && !w.isHidden(node.Parent)
}
