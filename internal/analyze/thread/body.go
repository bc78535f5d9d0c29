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
	isHead := !p.Is(own, view.Post) || p.Is(own, view.Author|view.User|view.Date)
	if parent := p.Elements[own].Parent; isHead && parent != view.None {
		span[1] = p.Elements[parent].Span.End()
		if after < len(p.Elements) {
			span[1] = min(span[1], p.Elements[after].Span.Start())
		}
	}
	return frame{authors[n], span}
}

// parts yields the elements of a frame that may be its text, with their templates.
func (f frame) parts(p *view.Page) iter.Seq2[int, string] {
	name := p.Elements[f.author].Span
	return func(yield func(int, string) bool) {
		for i, element := range p.ElementsIn(f.span) {
			if element.Span.Overlaps(name) || element.Node.DataAtom == atom.A || isAboutAuthor(p, i) {
				continue
			}
			if !yield(i, p.Template(int(element.Parent))+" "+p.Template(i)) {
				return
			}
		}
	}
}

// isAboutAuthor reports whether an element is part of a post's date line or of its author's profile.
func isAboutAuthor(p *view.Page, element int) bool {
	for outer := range p.Ancestors(element) {
		switch {
		case p.Elements[outer].Span.Len() > view.MaxLine, p.Is(outer, view.Body):
			return false
		case p.Is(outer, view.Author|view.User|view.Date):
			return outer == element || !p.Is(outer, view.Post)
		}
	}
	return false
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
	first                   int
	isBody, isParagraph     bool
}

// bodyTemplate returns the template of the posts' texts: the innermost that nearly every post has, and that
// holds most of their words. What lies between it and a larger one is signatures and buttons.
func bodyTemplate(p *view.Page, frames []frame) string {
	usages := map[string]*usage{}
	for n, f := range frames {
		for i, template := range f.parts(p) {
			u := usages[template]
			if u == nil {
				u = &usage{lastPost: -1, first: i, isBody: p.Is(i, view.Body), isParagraph: p.Elements[i].Node.DataAtom == atom.P}
				usages[template] = u
			}
			if u.lastPost != n || u.isParagraph {
				u.length += p.Elements[i].Span.Len()
			}
			if u.lastPost != n {
				u.posts, u.lastPost = u.posts+1, n
			}
		}
	}
	maps.DeleteFunc(usages, func(_ string, u *usage) bool { return 4*u.posts < 3*len(frames) })
	// In document order, an inner element follows the one around it.
	templates := slices.SortedFunc(maps.Keys(usages), func(a, b string) int { return usages[a].first - usages[b].first })
	if slices.ContainsFunc(templates, func(template string) bool { return usages[template].isBody }) {
		templates = slices.DeleteFunc(templates, func(template string) bool { return !usages[template].isBody })
	}
	if len(templates) == 0 {
		return ""
	}
	longest := usages[slices.MaxFunc(templates, func(a, b string) int { return usages[a].length - usages[b].length })]
	inner := ""
	for _, template := range templates {
		if u := usages[template]; u.posts >= longest.posts && 2*u.length > longest.length && (!u.isParagraph || inner == "") {
			inner = template
		}
	}
	return inner
}
