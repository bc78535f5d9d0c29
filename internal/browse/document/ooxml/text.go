package ooxml

import (
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

// Bullets say for each depth how the paragraphs of a shape are marked. Nil is no mark.
type Bullets [markup.Depths]*markup.Level

// With returns the bullets as a list style changes them.
func (b Bullets) With(listStyle *archive.Node) Bullets {
	for _, level := range listStyle.Elements() {
		if digit, ok := strings.CutPrefix(strings.TrimSuffix(level.Name, "pPr"), "lvl"); ok && len(digit) == 1 {
			depth := markup.ClampDepth(int(digit[0]) - '1')
			b[depth] = bulletOf(level, b[depth])
		}
	}
	return b
}

func bulletOf(properties *archive.Node, inherited *markup.Level) *markup.Level {
	for _, child := range properties.Children() {
		switch child.Name {
		case "buNone":
			return nil
		case "buChar", "buBlip":
			return &markup.Level{}
		case "buAutoNum":
			return &markup.Level{Numeral: numeralOf(child.Attr("type")), Start: child.Int("startAt", 1), Label: "%1."}
		}
	}
	return inherited
}

func numeralOf(scheme string) markup.Numeral {
	for prefix, numeral := range map[string]markup.Numeral{
		"alphaLc": markup.LowerAlpha, "alphaUc": markup.UpperAlpha, "romanLc": markup.LowerRoman, "romanUc": markup.UpperRoman,
	} {
		if strings.HasPrefix(scheme, prefix) {
			return numeral
		}
	}
	return markup.Decimal
}

// Text returns the blocks of the text body of a shape or cell.
func (p *Part) Text(body *archive.Node, inherited Bullets) string {
	var (
		flow    markup.Flow
		counter markup.Counter
		levels  markup.Levels
	)
	bullets := inherited.With(body.Child("lstStyle"))
	for _, paragraph := range body.All("p") {
		inside := p.line(paragraph, false)
		if inside == "" {
			continue
		}
		depth := markup.ClampDepth(paragraph.Child("pPr").Int("lvl", 0))
		level := bulletOf(paragraph.Child("pPr"), bullets[depth])
		if level == nil {
			flow.Block("p", inside)
			clear(levels[depth:])
			continue
		}
		if levels[depth] != *level { // Numbers run on only while the paragraphs are marked alike.
			levels[depth] = *level
			counter.Restart(depth, level.Start)
		}
		flow.Item(depth, counter.Next(&levels, depth), inside)
	}
	return flow.HTML()
}

// Title returns the paragraphs of a text body as one line without emphasis.
func (p *Part) Title(body *archive.Node) string {
	var lines []string
	for _, paragraph := range body.All("p") {
		if inside := p.line(paragraph, true); inside != "" {
			lines = append(lines, inside)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, " "), "<br>", " ")
}

func (p *Part) line(paragraph *archive.Node, isTitle bool) string {
	var line markup.Line
	for _, child := range paragraph.Children() {
		switch child.Name {
		case "r", "fld":
			properties := child.Child("rPr")
			line.Text(markup.InFont(child.Child("t").Text(), properties.Child("latin").Attr("typeface")), markup.Style{
				Bold:        properties.Is("b") && !isTitle,
				Italic:      properties.Is("i") && !isTitle,
				Struck:      strings.HasSuffix(properties.Attr("strike"), "lStrike"),
				Superscript: properties.Int("baseline", 0) > 0,
				Subscript:   properties.Int("baseline", 0) < 0,
				Link:        p.Link(properties.Child("hlinkClick").Attr("r:id")),
			})
		case "br":
			line.Text("\n", markup.Style{})
		case "m":
			line.Formula(TeX(child))
		}
	}
	return line.HTML()
}
