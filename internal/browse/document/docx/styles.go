package docx

import (
	"regexp"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

const (
	// maxAncestors is beyond any chain of styles that are based on each other, and ends a ring of them.
	maxAncestors = 20
	// bodyLevel is the outline level of what is no heading.
	bodyLevel = 9
)

// Word keeps the names of its own styles in English, whatever their ids and the user's language.
var (
	headingName = regexp.MustCompile(`^heading ?([1-9])$`)
	listName    = regexp.MustCompile(`^list (?:bullet|number) ([2-5])$`)
)

// paragraphStyle is what a paragraph's style and own properties make of it.
type paragraphStyle struct {
	id   string
	role markup.Role
	// heading is a level from 1, or 0.
	heading int
	// list is the id of a numbering, and level one of its own, or -1.
	list  string
	level int
	// indent is the depth of a style such as "List Bullet 2", which is the first level of a list of its own.
	indent int
	run    runStyle
}

type runStyle struct {
	markup.Style
	font   string
	hidden bool
}

type styles struct {
	byID       map[string]*archive.Node
	paragraphs map[string]paragraphStyle
	runs       map[[2]string]runStyle
}

func newStyles(root *archive.Node) *styles {
	return &styles{root.Index("style", "styleId"), map[string]paragraphStyle{}, map[[2]string]runStyle{}}
}

// inherit visits a style after its ancestors.
func (s *styles) inherit(id string, ancestors int, visit func(style *archive.Node, name string)) {
	style := s.byID[id]
	if parent := value(style.Child("basedOn")); parent != "" && ancestors < maxAncestors {
		s.inherit(parent, ancestors+1, visit)
	}
	if style != nil {
		id = value(style.Child("name"))
	}
	visit(style, strings.ToLower(id))
}

func (s *styles) paragraph(properties *archive.Node) paragraphStyle {
	id := value(properties.Child("pStyle"))
	style, ok := s.paragraphs[id]
	if !ok {
		style = paragraphStyle{id: id, level: -1}
		s.inherit(id, 0, style.inherit)
		s.paragraphs[id] = style
	}
	style.apply(properties)
	return style
}

func (p *paragraphStyle) inherit(style *archive.Node, name string) {
	if match := headingName.FindStringSubmatch(name); match != nil {
		p.heading = int(match[1][0] - '0')
	}
	if match := listName.FindStringSubmatch(name); match != nil {
		p.indent = int(match[1][0] - '1')
	}
	if role := markup.RoleOf(name); role != markup.Prose {
		p.role = role
	}
	p.apply(style.Child("pPr"))
	// A style's bold type is the look of the whole paragraph, and stresses nothing.
	p.run.hidden = toggle(style.Child("rPr", "vanish"), p.run.hidden)
}

func (p *paragraphStyle) apply(properties *archive.Node) {
	if level := properties.Child("outlineLvl").Int("val", -1); level >= bodyLevel {
		p.heading = 0
	} else if level >= 0 {
		p.heading = level + 1
	}
	if list := properties.Child("numPr", "numId"); list != nil {
		p.list = value(list)
	}
	p.level = properties.Child("numPr", "ilvl").Int("val", p.level)
}

func (s *styles) run(properties *archive.Node, paragraph *paragraphStyle) runStyle {
	key := [2]string{paragraph.id, value(properties.Child("rStyle"))}
	style, ok := s.runs[key]
	if !ok {
		style = paragraph.run
		s.inherit(key[1], 0, func(node *archive.Node, name string) {
			style.apply(node.Child("rPr"))
			style.Code = style.Code || markup.RoleOf(name) == markup.Code
		})
		s.runs[key] = style
	}
	style.apply(properties)
	return style
}

func (r *runStyle) apply(properties *archive.Node) {
	for _, property := range properties.Children() {
		switch property.Name {
		case "b":
			r.Bold = toggle(property, false)
		case "i":
			r.Italic = toggle(property, false)
		case "strike":
			r.Struck = toggle(property, false)
		case "dstrike":
			r.Struck = r.Struck || toggle(property, false)
		case "vanish":
			r.hidden = toggle(property, false)
		case "vertAlign":
			r.Superscript, r.Subscript = value(property) == "superscript", value(property) == "subscript"
		case "rFonts":
			r.font = property.Attr("ascii")
		}
	}
}

func value(property *archive.Node) string { return property.Attr("val") }

// toggle returns a property that is on by being there, unless its value says otherwise.
func toggle(property *archive.Node, otherwise bool) bool {
	if property == nil {
		return otherwise
	}
	return value(property) == "" || property.Is("val")
}
