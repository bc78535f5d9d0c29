package odt

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

// maxAncestors is beyond any chain of styles that are based on each other, and ends a ring of them.
const maxAncestors = 20

// style is what a named style and its ancestors say of a paragraph or span.
type style struct {
	role markup.Role
	// heading is a level from 1, or 0.
	heading int
	list    string
	// properties are those of its text, by the name of their attribute.
	properties map[string]string
}

var textProperties = []string{"font-weight", "font-style", "text-line-through-style", "text-position", "font-name", "display"}

type styleKey struct{ family, name string }

type styles struct {
	nodes    map[styleKey]*archive.Node
	resolved map[styleKey]*style
	// automatic are the styles that stand for formatting by hand.
	automatic map[*archive.Node]bool
	lists     map[string]*markup.Levels
	outline   *markup.Levels
}

// newStyles reads the named styles, and the automatic ones of the part that is to be converted.
func newStyles(named, automatic *archive.Node) *styles {
	s := &styles{
		nodes: map[styleKey]*archive.Node{}, resolved: map[styleKey]*style{}, automatic: map[*archive.Node]bool{},
		lists: map[string]*markup.Levels{}, outline: levelsOf(named.Child("outline-style")),
	}
	for _, group := range []*archive.Node{named, automatic} {
		for _, node := range group.All("style") {
			s.nodes[styleKey{node.Attr("family"), node.Attr("name")}], s.automatic[node] = node, group == automatic
		}
		for _, node := range group.All("list-style") {
			s.lists[node.Attr("name")] = levelsOf(node)
		}
	}
	return s
}

func (s *styles) of(family string, element *archive.Node) *style {
	key := styleKey{family, element.Attr("style-name")}
	if found, ok := s.resolved[key]; ok {
		return found
	}
	resolved := &style{properties: map[string]string{}}
	for node, ancestors := s.nodes[key], 0; node != nil && ancestors < maxAncestors; ancestors++ {
		resolved.role = cmp.Or(resolved.role, markup.RoleOf(strings.ReplaceAll(node.Attr("name"), "_20_", " ")))
		resolved.heading = cmp.Or(resolved.heading, node.Int("default-outline-level", 0))
		resolved.list = cmp.Or(resolved.list, node.Attr("list-style-name"))
		for _, name := range textProperties {
			// A paragraph style's bold type is the look of the whole, and stresses nothing.
			if family == "text" || s.automatic[node] || name == "display" {
				resolved.properties[name] = cmp.Or(resolved.properties[name], node.Child("text-properties").Attr(name))
			}
		}
		node = s.nodes[styleKey{family, node.Attr("parent-style-name")}]
	}
	s.resolved[key] = resolved
	return resolved
}

// look is how the text of a span is set.
type look struct {
	markup.Style
	font   string
	hidden bool
}

func (l look) with(s *style) look {
	for name, value := range s.properties {
		if value == "" {
			continue
		}
		switch name {
		case "font-weight":
			weight, _ := strconv.Atoi(value)
			l.Bold = value == "bold" || weight >= 600
		case "font-style":
			l.Italic = value != "normal"
		case "text-line-through-style":
			l.Struck = value != "none"
		case "text-position": // "super", "sub" or how far it is raised, and then its size.
			position, _, _ := strings.Cut(value, " ")
			raised, _ := strconv.ParseFloat(strings.TrimSuffix(position, "%"), 64)
			l.Superscript, l.Subscript = position == "super" || raised > 0, position == "sub" || raised < 0
		case "font-name":
			l.font = value
		case "display":
			l.hidden = value == "none"
		}
	}
	return l
}

func levelsOf(listStyle *archive.Node) *markup.Levels {
	var levels markup.Levels
	for _, node := range listStyle.Elements() {
		depth, numeral := markup.ClampDepth(node.Int("level", 1)-1), markup.Numeral(node.Attr("num-format"))
		if numeral == markup.Bullet {
			continue
		}
		if len(numeral) > 1 || !strings.ContainsAny(string(numeral), "aAiI") {
			numeral = markup.Decimal
		}
		var numbers []string
		for level := max(depth+1-node.Int("display-levels", 1), 0); level <= depth; level++ {
			if level == depth || levels[level].Numeral != markup.Bullet {
				numbers = append(numbers, fmt.Sprint("%", level+1))
			}
		}
		levels[depth] = markup.Level{
			Numeral: numeral, Start: node.Int("start-value", 1),
			Label: node.Attr("num-prefix") + strings.Join(numbers, ".") + node.Attr("num-suffix"),
		}
	}
	return &levels
}
