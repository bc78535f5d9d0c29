package segment

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxSheetBytes admits style sheets that were written by hand. A generated
	// one depends on scripts and other sheets too much to be read alone.
	maxSheetBytes = 8 << 10
	// maxRules bounds the work for each element.
	maxRules = 32
)

// sheets holds what a page's own small style sheets say.
type sheets struct {
	// rules are those about visibility, in rising order of precedence.
	rules []rule
	// revealed holds the classes and ids that a selector too complex to match may show.
	revealed map[string]bool

	texts                         []string
	spacing, decoration, counters cascade
	// These spare most pages the last two.
	strikesOut, lettersLists bool
}

// rule has a selector without combinators, such as div.tab.active.
type rule struct {
	tag string
	// names are classes and ids, each behind its "." or "#".
	names        []string
	declarations string
	specificity  int
}

var (
	cssComment       = regexp.MustCompile(`(?s)/\*.*?\*/`)
	compoundSelector = regexp.MustCompile(`^([a-z][a-z0-9]*)?(?:[.#][\w-]+){1,3}$`)
	selectorName     = regexp.MustCompile(`[.#][\w-]+`)
)

func newSheets() sheets {
	return sheets{
		revealed:   map[string]bool{},
		spacing:    cascade{properties: []string{"margin", "padding", "display", "width", "float", "position"}},
		decoration: cascade{properties: []string{"text-decoration"}},
		counters:   cascade{properties: []string{"list-style"}},
	}
}

var visibilityWords = []string{"display", "visibility", "white-space", "-999", "opacity", "font-size", "overflow", "super"}

func (s *sheets) read(css string) {
	if len(css) > maxSheetBytes {
		return
	}
	s.texts = append(s.texts, css)
	s.strikesOut = s.strikesOut || strings.Contains(css, "line-through")
	s.lettersLists = s.lettersLists || strings.Contains(css, "lower-") || strings.Contains(css, "upper-")
	if hasAnySubstring(css, visibilityWords) {
		for r := range rulesIn(css) {
			s.add(r.selectors, r.declarations, r.conditional)
		}
	}
}

// sheetRule is a rule as it is written. It is conditional if it lies within an at-rule.
type sheetRule struct {
	selectors, declarations string
	conditional             bool
}

func rulesIn(css string) iter.Seq[sheetRule] {
	if strings.Contains(css, "/*") {
		css = cssComment.ReplaceAllString(css, "")
	}
	return func(yield func(sheetRule) bool) {
		depth := 0
		for text := range strings.SplitSeq(css, "}") {
			depth += strings.Count(text, "{") - 1
			open := strings.LastIndexByte(text, '{')
			if open < 0 {
				continue
			}
			if !yield(sheetRule{text[strings.LastIndexAny(text[:open], "{;")+1 : open], text[open+1:], depth > 0}) {
				return
			}
		}
	}
}

func (s *sheets) add(selectors, declarations string, conditional bool) {
	var effect style
	effect.declare(declarations)
	if !effect.mayHide() && !effect.keepsSpace && !effect.raised && (!effect.shown || len(s.rules) == 0) {
		return
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		selector = strings.TrimSpace(selector)
		if effect.shown && !slices.ContainsFunc(s.rules, func(r rule) bool { return strings.Contains(selector, r.names[0]) }) {
			continue
		}
		match := compoundSelector.FindStringSubmatch(selector)
		switch {
		case match != nil && !conditional && len(s.rules) < maxRules:
			r := rule{tag: match[1], names: selectorName.FindAllString(selector, -1), declarations: declarations}
			r.specificity = 100*strings.Count(selector, "#") + 10*strings.Count(selector, ".") + min(len(r.tag), 1)
			s.rules = append(s.rules, r)
			slices.SortStableFunc(s.rules, func(a, b rule) int { return a.specificity - b.specificity })
		case effect.shown:
			for _, name := range selectorName.FindAllString(selector[strings.LastIndexAny(selector, " >+~")+1:], -1) {
				s.revealed[name] = true
			}
		}
	}
}

// styleOf applies the matching rules, and then the element's own style.
func (s *sheets) styleOf(e *element) style {
	var result style
	for i := 0; i < len(s.rules) && (e.class != "" || e.id != ""); i++ {
		if r := &s.rules[i]; r.matches(e) && !s.revealed[r.names[0]] {
			result.declare(r.declarations)
		}
	}
	result.declare(e.style)
	return result
}

func (r *rule) matches(e *element) bool {
	for _, name := range r.names {
		if name[0] == '#' && name[1:] != e.id || name[0] == '.' && !hasClass(e.class, name[1:]) {
			return false
		}
	}
	return r.tag == "" || r.tag == e.Data
}

func hasClass(class, name string) bool {
	return strings.Contains(class, name) && slices.Contains(strings.Fields(class), name)
}
