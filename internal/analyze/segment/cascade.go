package segment

import (
	"iter"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// maxCascadeRules bounds the work for each element that is looked up.
const maxCascadeRules = 128

// cascade holds the rules of a page's small style sheets that set some
// properties. Few pages need any, so they are parsed when they are first asked for.
type cascade struct {
	properties []string
	// parsed counts the sheets that rules were taken from.
	parsed int
	// rules are in rising order of precedence.
	rules []cascadeRule
}

type cascadeRule struct {
	cascadia.Sel
	declarations string
}

// declarationsFor returns what the sheets and its own style declare for an element. The later wins.
func (c *cascade) declarationsFor(node *html.Node, sheets []string) string {
	for ; c.parsed < len(sheets); c.parsed++ {
		for r := range rulesIn(sheets[c.parsed]) {
			if !r.conditional && hasAnySubstring(r.declarations, c.properties) {
				c.add(r)
			}
		}
	}
	var all strings.Builder
	for _, r := range c.rules {
		if r.Match(node) {
			all.WriteString(r.declarations + ";")
		}
	}
	return all.String() + Attr(node, "style")
}

func (c *cascade) add(r sheetRule) {
	for text := range strings.SplitSeq(r.selectors, ",") {
		if len(c.rules) == maxCascadeRules || !isCheapSelector(text) {
			continue
		}
		selector, err := cascadia.Parse(text)
		if err != nil {
			continue
		}
		at := len(c.rules)
		for at > 0 && selector.Specificity().Less(c.rules[at-1].Specificity()) {
			at--
		}
		c.rules = slices.Insert(c.rules, at, cascadeRule{selector, r.declarations})
	}
}

var childCombinators = strings.NewReplacer(" > ", ">", " + ", "+")

// isCheapSelector reports whether matching searches an element's ancestors once at most, and nothing else.
func isCheapSelector(text string) bool {
	return !strings.ContainsAny(text, "(~") && strings.Count(childCombinators.Replace(squeeze(text)), " ") <= 1
}

// declared yields the properties of a list of declarations, in lower case, with their values.
func declared(declarations string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := declarations; rest != ""; {
			var declaration string
			declaration, rest, _ = strings.Cut(rest, ";")
			property, value, _ := strings.Cut(declaration, ":")
			if !yield(strings.ToLower(strings.TrimSpace(property)), value) {
				return
			}
		}
	}
}

// isStruck reports whether CSS draws a line through an element.
func (w *walker) isStruck(e *element) bool {
	if w.composed {
		return e.struck
	}
	struck, declarations := e.hints&hintStruck != 0, e.style
	if w.sheets.strikesOut {
		declarations = w.sheets.decoration.declarationsFor(e.Node, w.sheets.texts)
	}
	if !strings.Contains(declarations, "text-decoration") {
		return struck
	}
	for property, value := range declared(declarations) {
		if property == "text-decoration" || property == "text-decoration-line" {
			struck = strings.Contains(value, "line-through")
		}
	}
	return struck
}
