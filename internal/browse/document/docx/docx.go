// Package docx converts a Word document, as it reads with its tracked changes accepted.
package docx

import (
	"cmp"
	"context"
	"slices"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/ooxml"
)

type document struct {
	*ooxml.File
	styles    *styles
	numbering *numbering
	// notes are by the name of the element that refers to them, and their id.
	notes map[[2]string]*note
}

type note struct {
	part *ooxml.Part
	node *archive.Node
	mark string
}

// story is a run of blocks: the body, a cell, a note or a text box.
type story struct {
	*document
	part *ooxml.Part
	flow markup.Flow
	// fields are open, outermost first. One may span paragraphs.
	fields []field
	// joined is a paragraph whose end was deleted, so that the next one goes on with it.
	joined *paragraph
}

// Read converts a DOCX file.
func Read(ctx context.Context, data []byte) (markup.Content, error) {
	file, err := ooxml.Open(ctx, data)
	if err != nil {
		return markup.Content{}, err
	}
	main := file.Main
	d := &document{
		File: file, notes: map[[2]string]*note{},
		styles: newStyles(main.Related("styles").OptionalXML()), numbering: newNumbering(main.Related("numbering").OptionalXML()),
	}
	for _, kind := range []string{"footnote", "endnote"} {
		part := main.Related(kind + "s")
		for _, node := range part.OptionalXML().All(kind) {
			d.notes[[2]string{kind + "Reference", node.Attr("id")}] = &note{part: part, node: node}
		}
	}
	body := d.story(main, main.XML().Child("body"))
	for _, id := range slices.Concat(main.IDs("header"), main.IDs("footer")) {
		part := main.Target(id)
		file.Running(d.story(part, part.OptionalXML()).HTML())
	}
	comments := main.Related("comments")
	for _, comment := range comments.OptionalXML().All("comment") {
		file.SetAside("comments", markup.Comment(comment.Attr("author"), d.story(comments, comment).HTML()))
	}
	content, err := file.Content(body)
	content.Title = cmp.Or(body.Title(), content.Title) // The property is often that of an earlier document.
	return content, err
}

func (d *document) story(part *ooxml.Part, container *archive.Node) *markup.Flow {
	s := story{document: d, part: part}
	if s.blocks(container); s.joined != nil {
		s.joined.end()
	}
	return &s.flow
}

func (s *story) blocks(container *archive.Node) {
	for _, node := range container.Children() {
		if s.Stopped() {
			return
		}
		switch node.Name {
		case "p":
			s.paragraph(node)
		case "tbl":
			s.table(node)
		case "altChunk":
			s.Skip("embedded documents")
		case "del", "moveFrom":
			s.SetAside(deletions, s.story(s.part, node).HTML())
		case "sdtPr", "tcPr", "sectPr":
		default: // Content controls, insertions and custom XML.
			s.blocks(node)
		}
	}
}

// mark returns that of the note that a reference names. Notes are numbered as they are met.
func (d *document) mark(reference *archive.Node) string {
	n := d.notes[[2]string{reference.Name, reference.Attr("id")}]
	if n == nil {
		d.Skip("missing notes")
		return ""
	}
	if node := n.node; node != nil {
		// A note has no notes of its own, so that they cannot nest without end.
		n.node, n.mark = nil, d.Note((&document{d.File, d.styles, d.numbering, nil}).story(n.part, node).HTML())
	}
	return n.mark
}
