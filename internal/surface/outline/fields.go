package outline

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

func isField(node *html.Node) bool {
	return node.DataAtom == atom.Input || node.DataAtom == atom.Select || node.DataAtom == atom.Textarea
}

// widgetRoles are those of the fields that component libraries build from other elements.
var widgetRoles = []string{"checkbox", "switch", "radio", "combobox", "textbox", "searchbox", "slider", "spinbutton"}

// readControl records a field or a gauge, and reports whether the element is one.
func (r *reader) readControl(node *html.Node, role string, at place) bool {
	switch {
	case r.Places != nil && hasRef(node):
	case isField(node):
		r.readField(node, role, at)
	case slices.Contains(widgetRoles, role):
		// A widget that wraps a native field leaves the telling to it.
		if r.find(node, isField) == nil {
			r.readWidget(node, role, at)
		}
	case role == "progressbar" || role == "meter":
		r.readGauge(node, cmp.Or(r.fieldLabel(node, at), role), at)
	case node.DataAtom == atom.Output:
		r.addControl(at, labelled(OfValue, cmp.Or(r.fieldLabel(node, at), "output"), r.text(node)))
	default:
		return false
	}
	return true
}

// addControl gives a control's value to its row, if it has one, since every row's controls tend to be named alike.
func (r *reader) addControl(at place, fact Fact) {
	if _, isText := fact.Value.(string); isText && page.IsSecretName(at.column) {
		fact.Value = nil
	}
	switch {
	case at.row == nil:
		r.add(at.part, fact)
	case len(at.row.Facts) == maxFacts:
		r.Truncated = true
	default:
		r.work += factWork
		at.row.Facts = append(at.row.Facts, fact)
	}
}

func (r *reader) readField(node *html.Node, role string, at place) {
	kind := strings.ToLower(strings.TrimSpace(segment.Attr(node, "type")))
	name := segment.Attr(node, "name")
	label := cmp.Or(r.fieldLabel(node, at), name, segment.Attr(node, "id"), kind, node.Data)
	fact := Fact{Group: OfField, Label: label}
	searches := kind == "search" || name == "q" || isSearchBox(role, at)
	switch {
	case slices.Contains([]string{"hidden", "submit", "button", "reset", "image"}, kind):
		return
	case kind == "checkbox":
		fact.Value = has(node, "checked")
	case kind == "radio":
		if !has(node, "checked") {
			return
		}
		fact.Label, fact.Value = cmp.Or(at.legend, name, kind), label
	case kind == "file" || isSecretField(node, label):
	case node.DataAtom == atom.Select:
		fact.Value = chosenOptions(node)
	case segment.Attr(node, "value") != "" && searches:
		// A Surface must not hold what is still being typed into a search box.
	case node.DataAtom == atom.Textarea:
		fact.Value = ownText(node)
	default:
		fact.Value = squeeze(segment.Attr(node, "value"))
	}
	r.addControl(at, fact)
}

func (r *reader) readWidget(node *html.Node, role string, at place) {
	label, text := r.fieldLabel(node, at), r.text(node)
	fact := Fact{Group: OfField, Label: cmp.Or(label, role)}
	switch {
	case role == "checkbox" || role == "switch":
		fact.Label, fact.Value = cmp.Or(label, text, role), isTrue(node, "aria-checked")
		if strings.EqualFold(segment.Attr(node, "aria-checked"), "mixed") {
			fact.Value = "mixed"
		}
	case role == "radio":
		if !isTrue(node, "aria-checked") {
			return
		}
		fact.Label, fact.Value = cmp.Or(at.legend, role), cmp.Or(label, text)
	case isSecretField(node, label):
	case role == "slider" || role == "spinbutton":
		fact.Value = squeeze(cmp.Or(segment.Attr(node, "aria-valuetext"), segment.Attr(node, "aria-valuenow"), text))
	case text != "" && isSearchBox(role, at):
		// As in a native search box, what is being typed is withheld.
	default:
		fact.Value = text
	}
	r.addControl(at, fact)
}

func (r *reader) fieldLabel(node *html.Node, at place) string {
	r.work += len(at.column)
	isSelf := func(other *html.Node) bool { return other == node }
	return trimLabel(cmp.Or(
		r.textWithout(r.labelFor[segment.Attr(node, "id")], isSelf), r.textWithout(at.label, isSelf), r.name(node),
		squeeze(segment.Attr(node, "placeholder")), squeeze(segment.Attr(node, "title")), squeeze(at.column),
	))
}

func isSearchBox(role string, at place) bool { return role == "searchbox" || at.part.Role == "search" }

func isSecretField(node *html.Node, label string) bool {
	return page.IsSecretName(label) || page.IsSecretField(func(name string) string { return segment.Attr(node, name) })
}

// chosenOptions is what a select shows: with nothing chosen, a drop-down shows its first option.
func chosenOptions(node *html.Node) string {
	var first *html.Node
	var chosen []string
	for option := range node.Descendants() {
		if option.DataAtom != atom.Option {
			continue
		}
		if first == nil && !has(option, "disabled") {
			first = option
		}
		if has(option, "selected") {
			chosen = append(chosen, optionText(option))
		}
	}
	if chosen == nil && first != nil && !has(node, "multiple") && !has(node, "size") {
		return optionText(first)
	}
	return strings.Join(chosen, ", ")
}

func optionText(option *html.Node) string {
	return cmp.Or(squeeze(segment.Attr(option, "label")), ownText(option))
}

// ownText is the content of an element that holds nothing but text.
func ownText(node *html.Node) string {
	if node.FirstChild == nil || node.FirstChild.Type != html.TextNode {
		return ""
	}
	return squeeze(node.FirstChild.Data)
}

// readGauge records a gauge as a percentage of its range. A progress bar with no value is a spinner.
func (r *reader) readGauge(node *html.Node, label string, at place) {
	prefix, top := "", 1.0
	valueKey := "value"
	if node.DataAtom != atom.Progress && node.DataAtom != atom.Meter {
		prefix, top, valueKey = "aria-value", 100, "aria-valuenow"
	}
	value, low, high := number(node, valueKey, math.NaN()), number(node, prefix+"min", 0), number(node, prefix+"max", top)
	switch percent := 100 * (value - low) / (high - low); {
	case segment.Attr(node, "aria-valuetext") != "":
		r.addControl(at, labelled(OfValue, label, squeeze(segment.Attr(node, "aria-valuetext"))))
	case math.IsNaN(value):
		at.part.Busy = true
	case percent >= 0 && percent <= 100:
		r.addControl(at, Fact{Group: OfValue, Label: label, Value: math.Round(10*percent) / 10, Unit: "%"})
	}
}

func number(node *html.Node, key string, otherwise float64) float64 {
	if value, err := strconv.ParseFloat(strings.TrimSpace(segment.Attr(node, key)), 64); err == nil {
		return value
	}
	return otherwise
}
