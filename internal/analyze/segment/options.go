package segment

import (
	"regexp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxOptions is more sizes or plans than a reader chooses from.
	maxOptions = 50
	// maxOptionBytes holds a variant's name and its price.
	maxOptionBytes = 200
)

var pricedOption = regexp.MustCompile(`(?:` + currency + `) ?\d|\d ?(?:` + currency + `)`)

// pricedOptions returns the options of a select if any names a price, which the page may show nowhere else.
// The chosen one, which is what a reader sees, comes first.
func pricedOptions(list *html.Node) (options []string) {
	for node := range list.Descendants() {
		if node.DataAtom != atom.Option || hasAttr(node, "hidden") {
			continue
		}
		if len(options) == maxOptions {
			break
		}
		if text, _ := ShortText(node, maxOptionBytes); hasAttr(node, "selected") {
			options = slices.Insert(options, 0, text)
		} else {
			options = append(options, text)
		}
	}
	if !slices.ContainsFunc(options, pricedOption.MatchString) {
		return nil
	}
	return options
}

// options writes a line for each.
func (w *walker) options(list *html.Node) {
	for _, option := range pricedOptions(list) {
		w.out.owe(gapLine)
		w.insert(option)
	}
	w.out.owe(gapLine)
}
