package docx

import (
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/ooxml"
)

const deletions = "tracked deletions"

type paragraph struct {
	*story
	style                 paragraphStyle
	line, deleted, hidden markup.Line
	// floating are the text boxes and charts that are anchored in it, and follow it.
	floating strings.Builder
}

// scope is what the elements around a run make of it.
type scope struct {
	link    string
	deleted bool
}

func (s *story) paragraph(node *archive.Node) {
	p := s.joined
	if s.joined = nil; p == nil {
		p = &paragraph{story: s}
	}
	properties := node.Child("pPr")
	p.style = s.styles.paragraph(properties)
	p.inline(node, scope{})
	if properties.Child("rPr", "del") != nil || properties.Child("rPr", "moveFrom") != nil {
		p.deleted.Text(" ", markup.Style{})
		s.joined = p
		return
	}
	p.end()
}

func (p *paragraph) end() {
	inside := p.line.HTML()
	marker, depth, isItem := p.numbering.next(&p.style)
	switch {
	case p.style.heading > 0 && p.style.role != markup.Title:
		p.flow.Heading(p.style.heading, marker.Before(inside))
	case isItem:
		p.flow.Item(depth, marker, inside)
	default:
		p.flow.Paragraph(p.style.role, inside)
	}
	p.flow.Markup(p.floating.String())
	p.SetAside(deletions, markup.Paragraph(p.deleted.HTML()))
	p.SetAside("hidden passages", markup.Paragraph(p.hidden.HTML()))
}

func (p *paragraph) inline(container *archive.Node, outer scope) {
	for _, node := range container.Children() {
		inner := outer
		switch node.Name {
		case "pPr", "sdtPr", "sdtEndPr", "moveFrom": // Moved text is read where it went.
		case "r":
			p.run(node, outer)
		case "oMath", "oMathPara":
			p.lineFor(outer, runStyle{}).Formula(ooxml.TeX(node))
		case "bookmarkStart":
			if name := node.Attr("name"); name != "_GoBack" {
				p.line.Anchor(name)
			}
		case "del":
			inner.deleted = true
			p.inline(node, inner)
			p.deleted.Text(" ", markup.Style{})
		case "hyperlink":
			inner.link = withAnchor(p.part.Link(node.Attr("r:id")), node.Attr("anchor"))
			p.inline(node, inner)
		case "fldSimple":
			inner.link = linkOf(node.Attr("instr"))
			p.inline(node, inner)
		default:
			p.inline(node, inner)
		}
	}
}

func (p *paragraph) lineFor(scope scope, style runStyle) *markup.Line {
	switch {
	case scope.deleted:
		return &p.deleted
	case style.hidden:
		return &p.hidden
	}
	return &p.line
}

func (p *paragraph) run(run *archive.Node, scope scope) {
	style := p.styles.run(run.Child("rPr"), &p.style)
	if p.style.heading > 0 || p.style.role == markup.Title {
		style.Bold, style.Italic = false, false
	}
	style.Code = style.Code && p.style.role != markup.Code
	line := p.lineFor(scope, style)
	for _, node := range run.Children() {
		switch node.Name {
		case "fldChar":
			line.Text(p.fieldChar(node), markup.Style{})
		case "instrText":
			p.instruct(node.Text())
		case "footnoteReference", "endnoteReference":
			if !scope.deleted {
				line.Markup(p.mark(node))
			}
		case "drawing", "pict", "object":
			p.drawing(node, line)
		case "ruby":
			p.inline(node.Child("rubyBase"), scope)
		default:
			link, isShown := p.fieldState()
			if text := textOf(node, style.font); isShown && text != "" {
				if style.Link = scope.link; link != "" {
					style.Link = link
				}
				p.Repeat(style.Link)
				line.Text(text, style.Style)
			}
		}
	}
}

func textOf(node *archive.Node, font string) string {
	switch node.Name {
	case "t", "delText":
		return markup.InFont(strings.ReplaceAll(node.Text(), "\n", " "), font)
	case "tab", "ptab":
		return "\t"
	case "br", "cr":
		return "\n"
	case "noBreakHyphen":
		return "-"
	case "sym", "symEx":
		if code, err := strconv.ParseInt(node.Attr("char"), 16, 32); err == nil {
			return markup.InFont(string(rune(code)), node.Attr("font"))
		}
	}
	return ""
}

// drawing reads the text boxes, charts and pictures of a drawing, old or new.
func (p *paragraph) drawing(node *archive.Node, line *markup.Line) {
	var blocks markup.Flow
	for _, box := range node.All("txbxContent") {
		blocks.Markup(p.document.story(p.part, box).HTML())
	}
	switch graphic := node.First("graphicData"); {
	case node.Name == "object":
		p.Skip("embedded objects")
	case graphic.Child("chart") != nil || graphic.Child("relIds") != nil:
		blocks.Markup(p.part.Graphic(graphic))
	case node.First("pic") != nil || node.First("imagedata") != nil:
		line.Picture(ooxml.Description(node.First("docPr")))
		p.Skip("pictures")
	}
	if line == &p.line {
		p.floating.WriteString(blocks.HTML())
	} else {
		line.Markup(markup.Escape(markup.Plain(blocks.HTML())))
	}
}
