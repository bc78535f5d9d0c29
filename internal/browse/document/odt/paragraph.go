package odt

import (
	"cmp"
	"regexp"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

// maxSpaces is wider than any indentation. A few bytes can ask for billions.
const maxSpaces = 200

var whiteSpace = regexp.MustCompile(`[ \t\r\n]+`)

type paragraph struct {
	role markup.Role
	// heading is a level from 1, or 0.
	heading      int
	line, hidden markup.Line
	// floating are the text boxes that are anchored in it, and follow it.
	floating markup.Flow
}

func (d *document) paragraph(node *archive.Node) *paragraph {
	style := d.styles.of("paragraph", node)
	p := &paragraph{role: style.role, heading: style.heading}
	if node.Name == "h" {
		p.heading = max(node.Int("outline-level", style.heading), 1)
	}
	look := look{}.with(style)
	look.hidden = look.hidden || node.Child("hidden-paragraph").Is("is-hidden")
	d.inline(p, node, look)
	d.SetAside("hidden passages", markup.Paragraph(p.hidden.HTML()))
	return p
}

func (p *paragraph) write(flow *markup.Flow, marker markup.Marker) {
	if p.heading > 0 && p.role != markup.Title {
		flow.Heading(p.heading, marker.Before(p.line.HTML()))
	} else {
		flow.Paragraph(p.role, p.line.HTML())
	}
	flow.Markup(p.floating.HTML())
}

func (p *paragraph) writeItem(flow *markup.Flow, depth int, marker markup.Marker) {
	if p.heading > 0 {
		p.write(flow, marker)
		return
	}
	flow.Item(depth, marker, p.line.HTML())
	flow.Continue(depth, p.floating.HTML())
}

func (d *document) inline(p *paragraph, container *archive.Node, outer look) {
	line := &p.line
	if outer.hidden {
		line = &p.hidden
	}
	if p.heading > 0 || p.role == markup.Title {
		outer.Bold, outer.Italic = false, false
	}
	for _, node := range container.Children() {
		inner := outer
		d.Repeat(outer.Link)
		switch node.Name {
		case "":
			line.Text(markup.InFont(whiteSpace.ReplaceAllString(node.Text(), " "), outer.font), outer.Style)
		case "s":
			line.Text(d.Repeat(strings.Repeat(" ", min(max(node.Int("c", 1), 1), maxSpaces))), outer.Style)
		case "tab":
			line.Text("\t", outer.Style)
		case "line-break":
			line.Text("\n", outer.Style)
		case "span":
			style := d.styles.of("text", node)
			inner = outer.with(style)
			inner.Code = style.role == markup.Code && p.role != markup.Code
			d.inline(p, node, inner)
		case "a":
			inner.Link = node.Attr("href")
			d.inline(p, node, inner)
		case "hidden-text":
			inner.hidden = node.Is("is-hidden")
			d.inline(p, node, inner)
		case "bookmark", "bookmark-start":
			line.Anchor(node.Attr("name"))
		case "note":
			line.Markup(d.Note(d.html(node.Child("note-body"))))
		case "annotation":
			d.SetAside("comments", markup.Comment(node.Child("creator").Text(), d.html(node)))
		case "frame":
			d.frame(p, node)
		case "p", "h", "list": // The text of a shape.
			d.block(&p.floating, node)
		case "ruby-text", "script", "number", "desc", "binary-data":
		default: // Fields hold the value that they last showed.
			d.inline(p, node, outer)
		}
	}
}

// frame reads a text box, a formula or the description of a picture.
func (d *document) frame(p *paragraph, frame *archive.Node) {
	switch object := frame.Child("object"); {
	case frame.Child("text-box") != nil:
		d.blocks(&p.floating, frame.Child("text-box"))
	case object != nil || frame.Child("object-ole") != nil:
		formula := object.Child("math")
		if name := object.Attr("href"); name != "" {
			formula = d.OptionalXML(name + "/content.xml")
		}
		if formula != nil && formula.Name == "math" {
			p.line.Markup(mathML(formula))
		} else {
			d.Skip("embedded objects")
		}
	default:
		p.line.Picture(cmp.Or(frame.Child("desc").Text(), frame.Child("title").Text()))
		d.Skip("pictures")
	}
}

// mathElement matches those of MathML that show something. None of them is an element of HTML.
var mathElement = regexp.MustCompile(
	`^m(?:ath|[inos]|text|row|frac|sqrt|root|sub|sup|subsup|under|over|underover|table|tr|td|multiscripts|prescripts|fenced)$`)

func mathML(node *archive.Node) string {
	switch node.Name {
	case "":
		return markup.Escape(strings.TrimSpace(node.Text()))
	case "annotation", "annotation-xml":
		return ""
	}
	var inside strings.Builder
	for _, child := range node.Children() {
		inside.WriteString(mathML(child))
	}
	name := "mrow"
	if mathElement.MatchString(node.Name) {
		name = node.Name
	}
	return "<" + name + ">" + inside.String() + "</" + name + ">"
}
