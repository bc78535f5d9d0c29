package pptx

import (
	"cmp"
	"slices"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/ooxml"
)

var (
	titleKinds   = []string{"title", "ctrTitle"}
	runningKinds = []string{"hdr", "ftr", "dt", "sldNum"}
)

// layout holds the bullets that placeholders inherit from a slide's layout or its master.
type layout struct {
	body    ooxml.Bullets
	byIndex map[string]ooxml.Bullets
}

// layouts holds those that were read, by the name of their part.
type layouts map[string]layout

func placeholderOf(shape *archive.Node) *archive.Node { return shape.Child("nvSpPr", "nvPr", "ph") }

// of returns the layout of a slide.
func (l layouts) of(slide *ooxml.Part) layout {
	return l.cached(slide, "slideLayout", func(part *ooxml.Part) layout {
		master := l.cached(part, "slideMaster", readMaster)
		own := layout{body: master.body, byIndex: map[string]ooxml.Bullets{}}
		for _, shape := range part.OptionalXML().All("sp") {
			if placeholder := placeholderOf(shape); placeholder != nil {
				own.byIndex[placeholder.Attr("idx")] = master.bullets(placeholder).With(shape.Child("txBody", "lstStyle"))
			}
		}
		return own
	})
}

func (l layouts) cached(from *ooxml.Part, kind string, read func(*ooxml.Part) layout) layout {
	ids := from.IDs(kind)
	if len(ids) == 0 {
		return layout{}
	}
	name := from.TargetName(ids[0])
	if _, ok := l[name]; !ok {
		l[name] = read(from.Target(ids[0]))
	}
	return l[name]
}

func readMaster(part *ooxml.Part) layout {
	root := part.OptionalXML()
	body := ooxml.Bullets{}.With(root.Child("txStyles", "bodyStyle"))
	for _, shape := range root.All("sp") {
		if placeholderOf(shape).Attr("type") == "body" { // Google Slides keeps the bullets here.
			body = body.With(shape.Child("txBody", "lstStyle"))
		}
	}
	return layout{body: body}
}

// bullets returns those that a shape inherits. One that is no placeholder has none.
func (l layout) bullets(placeholder *archive.Node) ooxml.Bullets {
	if placeholder == nil || slices.Contains(titleKinds, placeholder.Attr("type")) {
		return ooxml.Bullets{}
	}
	if own, ok := l.byIndex[cmp.Or(placeholder.Attr("idx"), "0")]; ok {
		return own
	}
	return l.body
}
