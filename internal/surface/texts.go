package surface

import (
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/suspect"
)

// textCheck warns of text that should never be in a snapshot. It keeps its
// place as tokens, so that a clean snapshot builds no paths.
type textCheck struct {
	report *report
	place  []any
}

func checkTexts(s *Snapshot, r *report) {
	c := textCheck{report: r, place: make([]any, 0, 8)}
	c.at("app").check(s.App.Version, "version")
	c.at("surface").check(s.Surface.Route, "route")
	c.at("surface").check(s.Surface.Locale, "locale")
	for i := range s.Scopes {
		c.at("scopes", i).checkScope(&s.Scopes[i])
	}
	c.at("extensions").checkExtension(s.Extensions)
}

func (c textCheck) at(tokens ...any) textCheck {
	c.place = append(c.place, tokens...)
	return c
}

func (c textCheck) checkScope(scope *Scope) {
	c.check(scope.Label, "label")
	for i, entity := range scope.Entities {
		c := c.at("entities", i)
		c.check(entity.Ref, "ref")
		c.check(entity.Label, "label")
	}
	for i := range scope.Observations {
		o := &scope.Observations[i]
		c := c.at("observations", i)
		c.check(o.ResourceRef, "resourceRef")
		c.at("presentedAs").checkPresented(o.Key[strings.LastIndexByte(o.Key, '.')+1:], o.PresentedAs)
	}
	c.at("extensions").checkExtension(scope.Extensions)
}

func (c textCheck) checkPresented(name string, p Presented) {
	if value, ok := p.Value.(string); ok {
		c.checkNamed(name, value, "value")
	}
	if p.Text != nil {
		c.checkNamed(name, *p.Text, "text")
	}
	c.check(p.Unit, "unit")
}

func (c textCheck) checkExtension(value any) {
	switch value := value.(type) {
	case string:
		name, _ := c.place[len(c.place)-1].(string)
		c.checkNamed(name, value)
	case []any:
		for i, item := range value {
			c.at(i).checkExtension(item)
		}
	case map[string]any:
		if len(value) == 0 {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			c.at(key).checkExtension(value[key])
		}
	}
}

func (c textCheck) check(text string, field ...any) { c.checkNamed("", text, field...) }

// checkNamed also minds the name that a value is given under, such as "api_key".
func (c textCheck) checkNamed(name, text string, field ...any) {
	if text == "" || c.report.full() {
		return
	}
	found := suspect.In(text)
	if found.Secret == "" && suspect.Opaque(text) && page.IsSecretName(name) {
		found.Secret = "a credential, going by its key"
	}
	if found.Secret != "" {
		c.report.warn(CodePossibleSecret, pointer(c.at(field...).place...), "this looks like %s: remove or mask it before the snapshot is built", found.Secret)
	}
	if found.Instruction != "" {
		c.report.warn(CodePossibleInstruction, pointer(c.at(field...).place...), "this looks like %s: a snapshot only describes the screen, so leave such text out", found.Instruction)
	}
}
