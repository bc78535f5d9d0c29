// Package ooxml reads what DOCX, XLSX and PPTX share: parts and their relationships, drawings, charts and formulas.
package ooxml

import (
	"context"
	"path"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/numfmt"
)

// File is an open Office file, with what its conversion has put in the margins.
type File struct {
	*archive.Archive
	markup.Margins
	root, Main *Part
	// chartCells counts the cells of the tables that charts have become.
	chartCells int
	// Numbers shows values as their formats say.
	Numbers numfmt.Formatter
}

// Part is a file within the archive, which may not be there. A nil Part is an empty one.
type Part struct {
	File *File
	Name string
	// byID holds its relationships, and byKind their ids in order.
	byID   map[string]relationship
	byKind map[string][]string
}

type relationship struct {
	target   string
	external bool
}

// Open finds the main part of a file.
func Open(ctx context.Context, data []byte) (*File, error) {
	zipped, err := archive.Open(ctx, data)
	if err != nil {
		return nil, err
	}
	file := &File{Archive: zipped}
	file.root = file.part("/")
	if file.Main = file.root.Related("officeDocument"); file.Main == nil {
		file.Fail(markup.ErrDamaged("it names no main part", nil))
	}
	return file, file.Err()
}

func (f *File) part(name string) *Part {
	part := &Part{File: f, Name: name, byID: map[string]relationship{}, byKind: map[string][]string{}}
	folder, base := path.Split(name)
	for _, node := range f.OptionalXML(folder + "_rels/" + base + ".rels").All("Relationship") {
		id, kind := node.Attr("Id"), path.Base(node.Attr("Type"))
		part.byID[id] = relationship{node.Attr("Target"), node.Attr("TargetMode") == "External"}
		part.byKind[kind] = append(part.byKind[kind], id)
	}
	return part
}

// Content returns a flow with the file's margins and properties.
func (f *File) Content(flow *markup.Flow) (markup.Content, error) {
	properties := f.root.Related("core-properties").OptionalXML()
	text := func(name string) string { return strings.TrimSpace(properties.Child(name).Text()) }
	content := markup.Content{Title: text("title"), Author: text("creator")}
	content.Body, content.Diagnostics = f.Around(flow)
	if f.Numbers.Unformatted > 0 {
		content.Diagnostics.Add("number_format_ignored", "%d numbers have a format that cannot be applied, and are shown without it",
			f.Numbers.Unformatted)
	}
	return content, f.Err()
}

// XML returns the root of a part that must be there.
func (p *Part) XML() *archive.Node {
	if p == nil {
		return nil
	}
	return p.File.XML(p.Name)
}

// OptionalXML returns the root of a part, or nil if it is not there.
func (p *Part) OptionalXML() *archive.Node {
	if p == nil {
		return nil
	}
	return p.File.OptionalXML(p.Name)
}

// Target returns the part that a relationship leads to. What lies outside the file is never loaded.
func (p *Part) Target(id string) *Part {
	if name := p.TargetName(id); name != "" {
		return p.File.part(name)
	}
	return nil
}

// TargetName returns the name of the part that a relationship leads to, or "".
func (p *Part) TargetName(id string) string {
	if p == nil || p.byID[id].external || p.byID[id].target == "" {
		return ""
	}
	return archive.Resolve(p.Name, p.File.Repeat(p.byID[id].target))
}

// IDs returns those of the relationships of a kind, such as "header".
func (p *Part) IDs(kind string) []string {
	if p == nil {
		return nil
	}
	return p.byKind[kind]
}

// Related returns the first part of a kind, or nil.
func (p *Part) Related(kind string) *Part {
	if ids := p.IDs(kind); len(ids) > 0 {
		return p.Target(ids[0])
	}
	return nil
}

// Link returns the address outside the file that a relationship leads to, or "".
func (p *Part) Link(id string) string {
	if !p.byID[id].external {
		return ""
	}
	return p.File.Repeat(p.byID[id].target)
}
