package thread

import (
	"iter"
	"maps"
	"slices"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// frame is the part of a page that belongs to one author and to no other.
type frame struct {
	author int
	span   page.Span
}

// frameOf takes the largest element that has the nth author alone. Where that is only a
// post's head, as when replies nest beside it, the frame goes on up to the next author.
func frameOf(p *view.Page, authors []int, n int) frame {
	before, after := view.None, len(p.Elements)
	if n > 0 {
		before = authors[n-1]
	}
	if n+1 < len(authors) {
		after = authors[n+1]
	}
	own := authors[n]
	for outer := range p.Ancestors(own) {
		if outer <= before || int(p.Elements[outer].End) > after {
			break
		}
		own = outer
	}
	span := p.Elements[own].Span
	if parent := p.Elements[own].Parent; parent != view.None && !p.Is(own, view.Post) || isHead(p, own) {
		span[1] = p.Elements[parent].Span.End()
		if after < len(p.Elements) {
			span[1] = min(span[1], p.Elements[after].Span.Start())
		}
	}
	return frame{authors[n], span}
}

func isHead(p *view.Page, element int) bool {
	return p.Elements[element].Parent != view.None && p.Is(element, view.Author|view.User|view.Date)
}

// parts yields the elements of a frame that may be its text, with their templates.
func (f frame) parts(p *view.Page) iter.Seq2[int, string] {
	name := p.Elements[f.author].Span
	return func(yield func(int, string) bool) {
		for i, element := range p.ElementsIn(f.span) {
			if element.Span.Overlaps(name) || element.Node.DataAtom == atom.A {
				continue
			}
			if !yield(i, p.Template(int(element.Parent))+" "+p.Template(i)) {
				return
			}
		}
	}
}

// body returns the span of a frame's first run of elements with a template.
func (f frame) body(p *view.Page, template string) (span page.Span) {
	parent := int32(view.None)
	for i, found := range f.parts(p) {
		switch element := &p.Elements[i]; {
		case found != template:
		case parent == view.None:
			span, parent = element.Span, element.Parent
		case element.Parent == parent && element.Node.DataAtom == atom.P:
			span[1] = element.Span.End()
		}
	}
	return span
}

// usage is what the elements of one template hold, in all the posts together.
type usage struct {
	posts, lastPost, length int
	depth                   int
	isBody                  bool
}

// bodyTemplate returns the template of the posts' texts: the innermost that nearly every post has, and that
// holds most of their words. What lies between it and a larger one is signatures and buttons.
func bodyTemplate(p *view.Page, frames []frame) string {
	usages := map[string]*usage{}
	for n, f := range frames {
		for i, template := range f.parts(p) {
			u := usages[template]
			if u == nil {
				u = &usage{lastPost: -1, isBody: p.Is(i, view.Body), depth: i}
				usages[template] = u
			}
			isParagraph := p.Elements[i].Node.DataAtom == atom.P
			if u.lastPost != n || isParagraph {
				u.length += p.Elements[i].Span.Len()
			}
			if u.lastPost != n {
				u.posts, u.lastPost = u.posts+1, n
			}
		}
	}
	maps.DeleteFunc(usages, func(_ string, u *usage) bool { return 4*u.posts < 3*len(frames) })
	// In document order, an inner element follows the one around it.
	templates := slices.SortedFunc(maps.Keys(usages), func(a, b string) int { return usages[a].depth - usages[b].depth })
	longest, longestBody := "", ""
	for _, template := range templates {
		u := usages[template]
		if longest == "" || u.length > usages[longest].length {
			longest = template
		}
		if u.isBody && (longestBody == "" || u.length > usages[longestBody].length) {
			longestBody = template
		}
	}
	if longestBody == "" {
		return longest
	}
	inner := longestBody
	for _, template := range templates {
		if u := usages[template]; u.isBody && u.posts >= usages[longestBody].posts && 2*u.length > usages[longestBody].length {
			inner = template
		}
	}
	return inner
}
