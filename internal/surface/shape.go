package surface

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// shape is a part of the compiled schema, in a form that confirms a valid value
// without allocating. The library spends more on a valid snapshot than all our
// other steps together, so it is only asked about those that do not fit. A
// shape takes every constraint from the library's schema, and tests hold the
// two to the same verdicts and the schema to the keywords known here.
type shape struct {
	*jsonschema.Schema
	types                       jsonType
	properties, dependents      map[string]*shape
	items, when, otherwise, not *shape
	alternatives                []*shape
}

var typesByName = map[string]jsonType{
	"null": typeNull, "boolean": typeBoolean, "integer": typeInteger, "number": typeInteger | typeFraction,
	"string": typeString, "array": typeArray, "object": typeObject,
}

// shapes finds each part of a schema by its location.
type shapes map[string]*shape

func (all shapes) add(s *jsonschema.Schema) *shape {
	if s == nil {
		return nil
	}
	s = cmp.Or(s.Ref, s)
	part := &shape{
		Schema:     s,
		properties: all.addNamed(s.Properties), dependents: all.addNamed(s.DependentSchemas),
		items: all.add(s.Items2020), when: all.add(s.If), otherwise: all.add(s.Else), not: all.add(s.Not),
	}
	for _, alternative := range s.AnyOf {
		part.alternatives = append(part.alternatives, all.add(alternative))
	}
	if s.Types != nil {
		for _, name := range s.Types.ToStrings() {
			part.types |= typesByName[name]
		}
	}
	all[s.Location] = part
	return part
}

func (all shapes) addNamed(schemas map[string]*jsonschema.Schema) map[string]*shape {
	named := make(map[string]*shape, len(schemas))
	for name, s := range schemas {
		named[name] = all.add(s)
	}
	return named
}

// fitting remembers its latest matches, since rows repeat their keys, kind and parent.
type fitting struct {
	recent [32]match
	next   int
}

type match struct {
	shape *shape
	text  string
}

func (f *fitting) fits(n *node, s *shape) bool {
	switch {
	case s.types != 0 && s.types&n.kind == 0,
		s.Const != nil && !n.equals(*s.Const),
		s.Enum != nil && !slices.ContainsFunc(s.Enum.Values, n.equals),
		s.not != nil && f.fits(n, s.not),
		s.when != nil && !f.fits(n, s.when) && !f.fits(n, s.otherwise),
		s.alternatives != nil && !slices.ContainsFunc(s.alternatives, func(a *shape) bool { return f.fits(n, a) }):
		return false
	}
	switch n.kind {
	case typeString:
		return f.fitsString(n.text, s)
	case typeInteger, typeFraction:
		return s.Minimum == nil || s.Minimum.Sign() == 0 && !strings.HasPrefix(n.text, "-")
	case typeArray:
		return f.fitsArray(n.children, s)
	case typeObject:
		return f.fitsObject(n, s)
	default:
		return true
	}
}

func (n *node) equals(constant any) bool {
	if text, ok := constant.(string); ok {
		return n.kind == typeString && n.text == text
	}
	return n.kind == typeBoolean && n.value() == constant
}

func (f *fitting) fitsString(text string, s *shape) bool {
	if s.MaxLength != nil && len(text) > *s.MaxLength && utf8.RuneCountInString(text) > *s.MaxLength {
		return false
	}
	if s.Pattern == nil || slices.Contains(f.recent[:], match{s, text}) {
		return true
	}
	if !s.Pattern.MatchString(text) {
		return false
	}
	f.recent[f.next], f.next = match{s, text}, (f.next+1)%len(f.recent)
	return true
}

func (f *fitting) fitsArray(items []node, s *shape) bool {
	if s.MinItems != nil && len(items) < *s.MinItems || s.MaxItems != nil && len(items) > *s.MaxItems {
		return false
	}
	for i := range items {
		if s.items != nil && !f.fits(&items[i], s.items) {
			return false
		}
	}
	return true
}

func (f *fitting) fitsObject(n *node, s *shape) bool {
	for _, key := range s.Required {
		if !n.has(key) {
			return false
		}
	}
	for i := range n.children {
		member := &n.children[i]
		if dependent := s.dependents[member.key]; dependent != nil && !f.fits(n, dependent) {
			return false
		}
		if property := s.properties[member.key]; property != nil {
			if !f.fits(member, property) {
				return false
			}
		} else if !s.allowsOther(member.key) {
			return false
		}
	}
	return true
}

func (s *shape) allowsOther(key string) bool {
	for pattern := range s.PatternProperties {
		if pattern.MatchString(key) {
			return true
		}
	}
	return s.AdditionalProperties == nil
}
