package segment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

// The scopes of a reading.
const (
	ScopeMain = "main"
	ScopePage = "page"
)

const (
	// MaxSelectors bounds each list, since every selector takes a pass over the page.
	MaxSelectors = 32
	// MaxSelectorBytes is several times the longest path that a browser's tools copy.
	MaxSelectorBytes = 1000
	// maxMatchSteps keeps one element's match, which cannot be interrupted, under a second.
	maxMatchSteps = 1e8
)

// Selector says which parts of a page a caller wants.
type Selector struct {
	wholePage        bool
	include, exclude []cssSelector
}

// cssSelector is one entry of a caller's list.
type cssSelector struct {
	cascadia.SelectorGroup
	// name says which entry, as in `include[0] "h1"`.
	name string
}

// NewSelector checks a caller's scope, which may be empty, and CSS selectors. It fails with invalid_request.
func NewSelector(scope string, include, exclude []string) (*Selector, error) {
	if scope != "" && scope != ScopeMain && scope != ScopePage {
		return nil, page.Errorf(page.CodeInvalidRequest, "scope is %.40q; give %s or %s", scope, ScopeMain, ScopePage)
	}
	included, err := compileSelectors("include", include)
	if err != nil {
		return nil, err
	}
	excluded, err := compileSelectors("exclude", exclude)
	if err != nil {
		return nil, err
	}
	return &Selector{wholePage: scope == ScopePage, include: included, exclude: excluded}, nil
}

func compileSelectors(field string, sources []string) ([]cssSelector, error) {
	if len(sources) > MaxSelectors {
		return nil, page.Errorf(page.CodeInvalidRequest, "%s has %d selectors; the limit is %d", field, len(sources), MaxSelectors)
	}
	selectors := make([]cssSelector, len(sources))
	for i, source := range sources {
		if len(source) > MaxSelectorBytes {
			return nil, page.Errorf(page.CodeInvalidRequest, "%s[%d] has %d bytes; the limit is %d", field, i, len(source), MaxSelectorBytes)
		}
		name := fmt.Sprintf("%s[%d] `%s`", field, i, source)
		group, err := cascadia.ParseGroup(source)
		if err != nil {
			return nil, page.Errorf(page.CodeInvalidRequest, "%s is not a CSS selector that can be used: %v", name, err)
		}
		selectors[i] = cssSelector{group, name}
	}
	return selectors, nil
}

// IsDefault reports whether the selection is just the main content.
func (s *Selector) IsDefault() bool { return !s.wholePage && len(s.include)+len(s.exclude) == 0 }

// matches is what a list of selectors matched.
type matches struct {
	// elements is set for each of Document.Elements that matched, or lies in one that did.
	elements []bool
	// spans are in order and apart.
	spans []page.Span
}

// match runs selectors on the visible elements, and reports those that find none.
func (d *Document) match(ctx context.Context, selectors []cssSelector, diagnostics *page.Diagnostics) (matches, error) {
	found := matches{elements: make([]bool, len(d.Elements))}
	if len(selectors) == 0 {
		return found, nil
	}
	shape := d.shape()
	for _, selector := range selectors {
		if shape.steps(selector.SelectorGroup) > maxMatchSteps {
			return found, page.Errorf(page.CodeInvalidRequest,
				"%s would take too long on this page; use > for some of its spaces, and fewer of ~ and :has", selector.name)
		}
		matched := false
		for i := range d.Elements {
			if err := ctx.Err(); err != nil {
				return found, err
			}
			if selector.Match(d.Elements[i].Node) {
				found.elements[i], matched = true, true
			}
		}
		if !matched {
			diagnostics.Add("selector_unmatched", "%s matches nothing that the page shows", selector.name)
		}
	}
	for i, element := range d.Elements {
		if element.Parent >= 0 && found.elements[element.Parent] {
			found.elements[i] = true
		} else if found.elements[i] && element.Span.Len() > 0 {
			found.spans = append(found.spans, element.Span)
		}
	}
	// A table's caption is written first, wherever it stands.
	slices.SortFunc(found.spans, func(a, b page.Span) int { return cmp.Compare(a.Start(), b.Start()) })
	return found, nil
}

// treeShape is what the cost of matching depends on.
type treeShape struct{ size, depth, width float64 }

func (d *Document) shape() (shape treeShape) {
	var measure func(parent *html.Node, depth float64)
	measure = func(parent *html.Node, depth float64) {
		width := 0.0
		for child := range parent.ChildNodes() {
			width++
			measure(child, depth+1)
		}
		shape = treeShape{shape.size + width, max(shape.depth, depth), max(shape.width, width)}
	}
	if len(d.Elements) > 0 {
		measure(d.Elements[0].Node, 1)
	}
	return shape
}

// steps returns the most that matching one element can take. The matcher tries
// every way to assign ancestors and earlier siblings to a selector's parts.
func (t treeShape) steps(group cascadia.SelectorGroup) (steps float64) {
	for _, selector := range group {
		// In this form a descendant combinator is three spaces.
		text := selector.String()
		ancestors, siblings := strings.Count(text, "   "), strings.Count(text, " ~ ")
		searches := strings.Count(text, ":has") + strings.Count(text, ":contains") + strings.Count(text, ":matches")
		steps += choices(t.depth, ancestors) * choices(t.width, siblings) * choices(t.size, min(searches, nestingOf(text)))
	}
	return steps
}

// nestingOf returns how deeply a selector's parentheses nest.
func nestingOf(selector string) (deepest int) {
	depth := 0
	for _, char := range selector {
		switch char {
		case '(':
			depth++
			deepest = max(deepest, depth)
		case ')':
			depth--
		}
	}
	return deepest
}

// choices is the greatest number of ways to pick up to k of n things.
func choices(n float64, k int) float64 {
	ways := 1.0
	for i := 0.0; i < min(float64(k), n/2); i++ {
		ways *= (n - i) / (i + 1)
	}
	return ways
}
