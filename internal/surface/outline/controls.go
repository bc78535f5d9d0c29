package outline

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Place is where a control of a live page lies. Row is nil outside the rows that were read.
type Place struct {
	Part *Part
	Row  *Row
}

func hasRef(node *html.Node) bool { return has(node, page.AttrRef) }

func (r *reader) placeControl(node *html.Node, at place) {
	if r.Places != nil && hasRef(node) {
		r.Places[segment.Attr(node, page.AttrRef)] = Place{at.part, at.row}
	}
}

// placeUnseen places the controls in an element that shows no text, as an icon or a restyled checkbox does not.
func (r *reader) placeUnseen(root *html.Node, at place) {
	if r.Places == nil {
		return
	}
	r.placeControl(root, at)
	for node := range root.Descendants() {
		r.placeControl(node, at)
	}
}

// isMenu recognises a list on a live page that is nothing but controls, which say all that its rows would.
func (r *reader) isMenu(list *html.Node) bool {
	isWord := func(char rune) bool { return unicode.IsLetter(char) || unicode.IsNumber(char) }
	return r.Places != nil && r.find(list, hasRef) != nil && !strings.ContainsFunc(r.textWithout(list, hasRef), isWord)
}
