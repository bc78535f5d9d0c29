// Package pptx converts a presentation: each slide is a page with its title, shapes and speaker notes.
package pptx

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/ooxml"
	"semantic-browser/internal/page"
)

// MaxSlides is ten times a long training course.
const MaxSlides = 5000

// Read converts a PPTX file.
func Read(ctx context.Context, data []byte) (markup.Content, error) {
	file, err := ooxml.Open(ctx, data)
	if err != nil {
		return markup.Content{}, err
	}
	entries := file.Main.XML().Child("sldIdLst").All("sldId")
	if len(entries) > MaxSlides {
		return markup.Content{}, page.Errorf(page.CodeTooLarge, "the file has more than the limit of %d slides; split it", MaxSlides)
	}
	var (
		flow    markup.Flow
		title   string
		layouts = layouts{}
	)
	for i, entry := range entries {
		part := file.Main.Target(entry.Attr("r:id"))
		if part == nil {
			return markup.Content{}, markup.ErrDamaged(fmt.Sprintf("slide %d is missing", i+1), nil)
		}
		root, s := part.XML(), slide{part: part, layout: layouts.of(part)}
		s.shapes(root.Child("cSld", "spTree"))
		if blocks := s.html(i + 1); root.Attr("show") == "" || root.Is("show") {
			flow.Markup(blocks)
		} else {
			file.SetAside("hidden slides", blocks)
		}
		if i == 0 {
			title = markup.Plain(s.title)
		}
		if file.Stopped() {
			break
		}
	}
	content, err := file.Content(&flow)
	content.Title = cmp.Or(title, content.Title) // The property is mostly the template's.
	return content, err
}

type slide struct {
	part   *ooxml.Part
	layout layout
	title  string
	body   markup.Flow
}

func (s *slide) html(number int) string {
	var flow markup.Flow
	flow.Markup(fmt.Sprintf(`<section id="slide=%d" %s="%[1]d">`, number, page.AttrPage))
	flow.Heading(1, cmp.Or(s.title, fmt.Sprintf("Slide %d", number)))
	flow.Markup(s.body.HTML())
	if notes := speakerNotes(s.part.Related("notesSlide")); notes != "" {
		flow.Heading(2, "Speaker notes")
		flow.Markup(notes)
	}
	flow.Markup("</section>\n")
	for _, comment := range s.part.Related("comments").OptionalXML().All("cm") {
		blocks := markup.Paragraph(markup.Escape(comment.Child("text").Text())) +
			s.part.Text(comment.Child("txBody"), ooxml.Bullets{}) + s.part.Text(comment.Child("replyLst"), ooxml.Bullets{})
		s.part.File.SetAside("comments", markup.Comment(fmt.Sprintf("Slide %d", number), blocks))
	}
	return flow.HTML()
}

// shapes reads a group in the order of the file, which is the one that PowerPoint gives to screen readers.
func (s *slide) shapes(group *archive.Node) {
	for _, shape := range group.Elements() {
		properties := shape.First("cNvPr")
		if properties.Is("hidden") {
			hidden := slide{part: s.part, layout: s.layout}
			hidden.shape(shape, properties)
			s.part.File.SetAside("hidden shapes", markup.Paragraph(hidden.title)+hidden.body.HTML())
		} else {
			s.shape(shape, properties)
		}
	}
}

func (s *slide) shape(shape, properties *archive.Node) {
	switch shape.Name {
	case "grpSp":
		s.shapes(shape)
	case "graphicFrame":
		s.body.Markup(s.part.Graphic(shape.First("graphicData")))
	case "pic":
		var line markup.Line
		line.Picture(ooxml.Description(properties))
		s.body.Block("p", line.HTML())
		s.part.File.Skip("pictures")
	case "sp":
		placeholder, body := placeholderOf(shape), shape.Child("txBody")
		switch kind := placeholder.Attr("type"); {
		case kind == "sldNum":
		case slices.Contains(runningKinds, kind):
			s.part.File.Running(s.part.Text(body, ooxml.Bullets{}))
		case slices.Contains(titleKinds, kind) && s.title == "":
			s.title = s.part.Title(body)
		default:
			s.body.Markup(s.part.Text(body, s.layout.bullets(placeholder)))
		}
	}
}

func speakerNotes(part *ooxml.Part) string {
	var flow markup.Flow
	for _, shape := range part.OptionalXML().All("sp") {
		if !slices.Contains(runningKinds, placeholderOf(shape).Attr("type")) {
			flow.Markup(part.Text(shape.Child("txBody"), ooxml.Bullets{}))
		}
	}
	return flow.HTML()
}
