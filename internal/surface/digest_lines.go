package surface

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

const separator = " · "

// lineWriter builds one line. Ids, keys, kinds and entity refs go in as they
// are, since the schema confines them to harmless ASCII; all else is quoted.
type lineWriter struct {
	strings.Builder
	maxText   int
	shortened int
}

// write fills in a line's text, and returns it.
func (d *digest) write(l *line) string {
	const usualLength = 96
	w := lineWriter{maxText: d.options.MaxTextLength}
	w.Grow(usualLength)
	switch s := d.snapshot; l.kind {
	case headerLine:
		w.header(s)
	case attentionLine:
		target := s.Attention[l.item]
		entity, _ := findEntity(s.Scopes, d.forest.find(target.ScopeID), target.EntityRef)
		w.attention(l.item+1, target, entity)
	case scopeLine:
		w.scope(&s.Scopes[l.scope])
	case entityLine:
		w.entity(&s.Scopes[l.scope], l.item)
	case controlLine:
		w.control(d.control(l).Control)
	case observationLine:
		o := &s.Scopes[l.scope].Observations[l.item]
		w.observation(o, s.Surface.GeneratedAt)
		if d.options.IncludeResourceRefs {
			w.named("from", o.ResourceRef)
		}
	}
	l.text, l.shortened = w.String(), w.shortened
	return l.text
}

func (w *lineWriter) header(s *Snapshot) {
	w.words("app", s.App.ID)
	if s.App.Version != "" {
		w.words(token(s.App.Version))
	}
	w.part("surface", s.Surface.ID)
	w.part("revision", numeral(s.Surface.Revision))
	w.named("route", s.Surface.Route)
	if s.Surface.Locale != "" {
		w.part("locale", token(s.Surface.Locale))
	}
	w.part("at", s.Surface.GeneratedAt)
	w.flag(s.Surface.Truncated, "truncated by the app")
}

func (w *lineWriter) attention(position int, target Target, entity Entity) {
	w.words("att", strconv.Itoa(position), target.Reason, cmp.Or(target.EntityRef, target.ScopeID))
	if target.EntityRef != "" {
		w.part(entity.Role)
		w.part(w.label(entity.Label))
		w.part("in", target.ScopeID)
	}
}

func (w *lineWriter) scope(scope *Scope) {
	w.words("["+scope.Kind+"]", scope.ID, w.label(scope.Label))
	w.flag(scope.State.Loading, "loading")
	if scope.State.Error {
		w.part("error", scope.State.ErrorCode)
	}
	w.flag(scope.State.Empty, "empty")
	if c := scope.Completeness; c.Shown != "" {
		w.part("showing", numeral(c.Shown), "of", cmp.Or(numeral(c.Total), "an unknown total"))
		w.flag(c.Filtered, "filtered")
		w.flag(c.Truncated, "cut short")
	}
}

func (w *lineWriter) entity(scope *Scope, i int) {
	entity := scope.Entities[i]
	w.words("entity", entity.Ref)
	w.part(entity.Role)
	if len(scope.Entities) > 1 || entity.Label != scope.Label {
		w.part(w.label(entity.Label))
	}
}

func (w *lineWriter) observation(o *Observation, generatedAt string) {
	p := o.PresentedAs
	var text, unit string
	if p.Text != nil {
		text = w.phrase(*p.Text)
	}
	if p.Unit != "" {
		unit = token(p.Unit)
	}
	if p.Value == nil {
		w.words(o.Key, text, unit)
	} else {
		w.words(o.Key, w.value(p.Value), unit)
		if text != "" {
			w.part("shown as", text)
		}
	}
	w.part(o.Source)
	w.part(age(o.ObservedAt, generatedAt))
}

func (w *lineWriter) value(value any) string {
	switch value := value.(type) {
	case string:
		return w.phrase(value)
	case bool:
		return strconv.FormatBool(value)
	case json.Number:
		return numeral(value)
	default:
		return "null"
	}
}

// words appends those that are not empty, with spaces between.
func (w *lineWriter) words(words ...string) {
	for _, word := range words {
		if word == "" {
			continue
		}
		if w.Len() > 0 {
			w.WriteByte(' ')
		}
		w.WriteString(word)
	}
}

// part appends words after a separator, unless the first is empty.
func (w *lineWriter) part(first string, rest ...string) {
	if first != "" {
		w.WriteString(separator)
		w.WriteString(first)
		w.words(rest...)
	}
}

func (w *lineWriter) flag(set bool, name string) {
	if set {
		w.part(name)
	}
}

// named appends an address, which is of no use unless whole.
func (w *lineWriter) named(name, address string) {
	if address != "" {
		w.part(name, quote(clean(address)))
	}
}

func (w *lineWriter) label(text string) string {
	if text == "" {
		return ""
	}
	return quote(w.shorten(clean(text)))
}

// phrase spares a plain word its quotes.
func (w *lineWriter) phrase(text string) string {
	if text = w.shorten(clean(text)); isPlainWord(text) {
		return text
	}
	return quote(text)
}

func (w *lineWriter) shorten(text string) string {
	if w.maxText == 0 {
		return text
	}
	short := clip(text, w.maxText)
	if short != text {
		w.shortened++
	}
	return short
}

func numeral(number json.Number) string {
	if sign, ok := strings.CutSuffix(string(number), infinity); ok {
		return sign + "Infinity"
	}
	return string(number)
}
