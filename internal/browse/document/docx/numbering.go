package docx

import (
	"cmp"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

var numerals = map[string]markup.Numeral{
	"bullet": markup.Bullet, "lowerLetter": markup.LowerAlpha, "upperLetter": markup.UpperAlpha,
	"lowerRoman": markup.LowerRoman, "upperRoman": markup.UpperRoman,
}

// numbering counts the items of a document's lists as Word does, since the file holds no numbers.
type numbering struct {
	instances map[string]*archive.Node
	// definitions are shared by lists, and byStyle holds those that a numbering style names.
	definitions, byStyle map[string]*definition
	lists                map[string]*list
}

type definition struct {
	levels markup.Levels
	// styles are the paragraph styles of the levels, and unmarked the levels that show nothing.
	styles   [markup.Depths]string
	unmarked [markup.Depths]bool
	// link names the numbering style that has the levels instead.
	link    string
	counter *markup.Counter
}

type list struct {
	definition
	// restarts are the numbers that levels start at when this list first uses them.
	restarts map[int]int
}

func newNumbering(root *archive.Node) *numbering {
	n := &numbering{root.Index("num", "numId"), map[string]*definition{}, map[string]*definition{}, map[string]*list{}}
	for _, node := range root.All("abstractNum") {
		d := &definition{link: value(node.Child("numStyleLink")), counter: &markup.Counter{}}
		for _, level := range node.All("lvl") {
			d.define(level)
		}
		n.definitions[node.Attr("abstractNumId")] = d
		if style := value(node.Child("styleLink")); style != "" {
			n.byStyle[style] = d
		}
	}
	return n
}

func (d *definition) define(level *archive.Node) {
	depth, format := markup.ClampDepth(level.Int("ilvl", 0)), value(level.Child("numFmt"))
	numeral, ok := numerals[format]
	if !ok {
		numeral = markup.Decimal
	}
	d.levels[depth] = markup.Level{
		Numeral: numeral, Start: level.Child("start").Int("val", 1),
		Label: value(level.Child("lvlText")), Legal: toggle(level.Child("isLgl"), false),
	}
	d.styles[depth], d.unmarked[depth] = value(level.Child("pStyle")), format == "none"
}

func (n *numbering) list(id string) *list {
	if found, ok := n.lists[id]; ok {
		return found
	}
	n.lists[id] = nil
	shared := n.definitions[value(n.instances[id].Child("abstractNumId"))]
	if shared == nil {
		return nil
	}
	l := &list{*cmp.Or(n.byStyle[shared.link], shared), map[int]int{}}
	for _, override := range n.instances[id].All("lvlOverride") {
		if level := override.Child("lvl"); level != nil {
			l.define(level)
		}
		if start := override.Child("startOverride"); start != nil {
			depth := markup.ClampDepth(override.Int("ilvl", 0))
			l.restarts[depth] = start.Int("val", 1)
			l.levels[depth].Start = l.restarts[depth]
		}
	}
	n.lists[id] = l
	return l
}

// next counts a paragraph, and returns its marker and depth if it is an item.
func (n *numbering) next(style *paragraphStyle) (marker markup.Marker, depth int, isItem bool) {
	if style.list == "" || style.list == "0" {
		return marker, 0, false
	}
	l := n.list(style.list)
	if l == nil {
		return marker, markup.ClampDepth(style.level), true
	}
	depth = markup.ClampDepth(style.level)
	for level, id := range l.styles {
		if style.level < 0 && id != "" && id == style.id {
			depth = level
		}
	}
	if start, ok := l.restarts[depth]; ok {
		l.counter.Restart(depth, start)
		delete(l.restarts, depth)
	}
	if marker = l.counter.Next(&l.levels, depth); l.unmarked[depth] {
		return markup.Marker{}, 0, false
	}
	return marker, max(depth, style.indent), true
}
