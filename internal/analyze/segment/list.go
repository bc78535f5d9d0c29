package segment

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// list is the state that the items of one list share.
type list struct {
	numbered   bool
	next, step int
	// counter is the CSS counter style of the items, or "" for the default.
	counter    string
	termAnchor string
}

func (w *walker) newList(e *element) *list {
	l := &list{numbered: e.DataAtom == atom.Ol, next: 1, step: 1, counter: w.counterStyle(e)}
	if !l.numbered {
		return l
	}
	if hasAttr(e.Node, "reversed") {
		l.next, l.step = 0, -1
		for child := range e.ChildNodes() {
			if child.DataAtom == atom.Li {
				l.next++
			}
		}
	}
	l.next = intAttr(e.Node, "start", l.next)
	return l
}

// countItem returns the container of a list's next item. One outside any list has a bullet.
func (w *walker) countItem(e *element) page.Container {
	l := w.at.list
	if l == nil {
		return page.Container{Kind: page.ContainerBullet}
	}
	number := intAttr(e.Node, "value", l.next)
	l.next = number + l.step
	counter := cmp.Or(w.counterStyle(e), l.counter)
	if !l.numbered && counter == "" {
		return page.Container{Kind: page.ContainerBullet}
	}
	return page.Container{Kind: page.ContainerNumber, Number: number, Label: labelOf(number, counter)}
}

var (
	counterStyles = []string{
		"decimal", "lower-alpha", "upper-alpha", "lower-latin", "upper-latin", "lower-roman", "upper-roman", "lower-greek",
	}
	counterOfType = map[string]string{"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
	// Docutils and Asciidoctor write the style's name as a class, without its hyphen.
	counterOfClass = map[string]string{
		"loweralpha": "lower-alpha", "upperalpha": "upper-alpha", "lowerroman": "lower-roman", "upperroman": "upper-roman",
	}
)

// counterStyle returns the one of counterStyles that a list or an item asks for, or "".
func (w *walker) counterStyle(e *element) string {
	if !w.visual {
		return ""
	}
	if w.composed {
		return Attr(e.Node, page.AttrCounter)
	}
	counter, declarations := counterOfType[Attr(e.Node, "type")], e.style
	if e.DataAtom == atom.Ol {
		for name := range strings.FieldsSeq(e.class) {
			counter = cmp.Or(counterOfClass[strings.ReplaceAll(name, "-", "")], counter)
		}
	}
	if w.sheets.lettersLists {
		declarations = w.sheets.counters.declarationsFor(e.Node, w.sheets.texts)
	}
	for property, value := range declared(declarations) {
		for word := range strings.FieldsSeq(keyword(value)) {
			if strings.HasPrefix(property, "list-style") && slices.Contains(counterStyles, word) {
				counter = word
			}
		}
	}
	return counter
}

// maxRoman is the largest number that CSS writes in Roman numerals.
const maxRoman = 3999

// labelOf returns what a counter style shows for a number, or "" if that is its digits.
func labelOf(number int, counter string) (label string) {
	letterCase, system, _ := strings.Cut(counter, "-")
	switch {
	case number < 1:
	case system == "alpha" || system == "latin":
		label = alphabetic(number, []rune("abcdefghijklmnopqrstuvwxyz"))
	case system == "greek":
		label = alphabetic(number, []rune("αβγδεζηθικλμνξοπρστυφχψω"))
	case system == "roman" && number <= maxRoman:
		label = roman(number)
	}
	if letterCase == "upper" {
		return strings.ToUpper(label)
	}
	return label
}

func alphabetic(number int, letters []rune) (label string) {
	for ; number > 0; number = (number - 1) / len(letters) {
		label = string(letters[(number-1)%len(letters)]) + label
	}
	return label
}

func roman(number int) (label string) {
	numerals := []string{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"}
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		label, number = label+strings.Repeat(numerals[i], number/value), number%value
	}
	return label
}
