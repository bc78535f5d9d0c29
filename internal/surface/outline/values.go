package outline

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// labelled withholds a value whose label says that it is a secret.
func labelled(group Group, label, value string) Fact {
	fact := Fact{Group: group, Label: trimLabel(label)}
	if !page.IsSecretName(label) {
		fact.Value = value
	}
	return fact
}

// trimLabel drops a label's colon, and the star of a required field.
func trimLabel(label string) string { return strings.TrimRight(label, " :：*") }

// readText records what an element says, if it is a heading, a notice or a
// labelled value. It reports whether that told all of the element's text.
func (r *reader) readText(node *html.Node, role string, part *Part) bool {
	switch {
	case role == "heading", role == "status", role == "alert", role == "tab" && isTrue(node, "aria-selected"):
		if text := r.text(node); text != "" && text != part.Label {
			r.add(part, Fact{Group: OfPage, Label: role, Value: text})
		}
	case node.DataAtom == atom.Dd:
		if term, text := r.termOf(node), r.text(node); term != "" && text != "" {
			r.add(part, labelled(OfValue, term, text))
		}
	case node.DataAtom == atom.Dt:
	case r.tables[node] != nil:
		for _, cells := range r.tables[node].Table.Rows {
			if r.work < maxWork && len(cells) == 2 && cells[0] != cells[1] {
				r.add(part, labelled(OfValue, squeeze(cells[0]), squeeze(cells[1])))
			}
		}
	default:
		r.readPair(r.paragraphs[node], part)
		return false
	}
	return true
}

// termOf finds the term that a definition follows.
func (r *reader) termOf(definition *html.Node) string {
	node := definition
	for range lookNodes {
		r.work++
		if node = node.PrevSibling; node == nil || node.DataAtom == atom.Dt {
			return r.text(node)
		}
	}
	return ""
}

// pair matches a line such as "Status: Running": a label of up to three words, and a short value.
var pair = regexp.MustCompile(`^(\pL[\pL\pM\d'’./#-]*(?: [\pL\pM\d'’./#()-]+){0,2})(?: ?: |：)(\S[^\n]*)$`)

// maxPairBytes tells a labelled value from a sentence with a colon in it.
const maxPairBytes = 100

func (r *reader) readPair(block *page.Block, part *Part) {
	if block == nil || len(block.Text) > maxPairBytes {
		return
	}
	if groups := pair.FindStringSubmatch(block.Text); groups != nil {
		r.add(part, labelled(OfValue, groups[1], groups[2]))
	}
}

// readCurrent records the link or step that a page marks as where the user is.
func (r *reader) readCurrent(node *html.Node, part *Part) {
	if current := segment.Attr(node, "aria-current"); current == "" || current == "false" {
		return
	}
	if text := r.text(node); text != "" {
		r.add(part, Fact{Group: OfPage, Label: "current", Value: text})
	}
}
