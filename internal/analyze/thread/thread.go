// Package thread finds the posts of a discussion by their structure: one template,
// repeated, that sets somebody's name beside a text.
package thread

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

const (
	// maxNameLength, in code points, and maxNameWords hold any user's name.
	maxNameLength, maxNameWords = 48, 5
	// maxTemplates are tried. A post has its author in a few places; each try reads the whole thread.
	maxTemplates = 6
)

// Post is one contribution to a discussion.
type Post struct {
	// Date is zero where the page shows none.
	Author, Date, Text page.Value
	// Element is the innermost one around the author and the text.
	Element int
}

// Find returns the posts of a page's longest discussion, in order. A discussion has at least two.
func Find(p *view.Page, language string) []Post {
	var best []Post
	templates := authorsByTemplate(p)
	for _, authors := range templates[:min(len(templates), maxTemplates)] {
		if len(authors.elements) > len(best) {
			if posts := postsOf(p, authors.elements); len(posts) > len(best) && isDiscussion(p, posts) {
				best = posts
			}
		}
	}
	for i := range best {
		best[i].Date = dateOf(p, &best[i], language)
	}
	return best
}

// authors are the elements that name people at one place of a template.
type authors struct {
	elements []int
	weight   int
}

var profileAddress = regexp.MustCompile(`(?i)(?:^|/)(?:members?|users?|u|profiles?|people)(?:/.|\?|\.php)|(?:mode|action)=(?:view)?profile|/@`)

// authorsByTemplate puts first the places that most often, and most plainly, name somebody.
func authorsByTemplate(p *view.Page) []*authors {
	var all []*authors
	byPlace := map[[2]string]*authors{}
	for i := range p.Elements {
		weight, parent := authorWeight(p, i), int(p.Elements[i].Parent)
		if weight == 0 || parent == view.None {
			continue
		}
		// The element's own class often gives the user's rank.
		place := [2]string{p.Template(parent), p.Template(int(p.Elements[parent].Parent))}
		group := byPlace[place]
		if group == nil {
			group = &authors{}
			byPlace[place], all = group, append(all, group)
		}
		if n := len(group.elements); n == 0 || int(p.Elements[group.elements[n-1]].Parent) != parent {
			group.elements, group.weight = append(group.elements, i), group.weight+weight
		}
	}
	all = slices.DeleteFunc(all, func(group *authors) bool { return len(group.elements) < 2 })
	slices.SortStableFunc(all, func(a, b *authors) int { return b.weight - a.weight })
	return all
}

// authorWeight counts the signs that an element is somebody's name.
func authorWeight(p *view.Page, i int) (weight int) {
	element := &p.Elements[i]
	if length := element.Span.Len(); length < 2 || length > maxNameLength || p.Is(i, view.About|view.Date) {
		return 0
	}
	if p.Is(i, view.Author|view.User) {
		weight++
	}
	if element.Node.DataAtom == atom.A && profileAddress.MatchString(p.Attr(i, "href")) {
		weight++
	}
	if p.Is(i, view.Name) && p.IsNear(i, view.Author|view.User, view.MaxLine) {
		weight++
	}
	if weight == 0 || p.IsIn(i, view.Chrome|view.Quote) || !isName(p.Slice(element.Span)) {
		return 0
	}
	return weight
}

func isName(text string) bool {
	if strings.HasPrefix(text, "@") || strings.ContainsAny(text, "\n:") {
		return false
	}
	return strings.Count(text, " ") < maxNameWords && strings.ContainsFunc(text, unicode.IsLetter)
}

// postsOf gives each author the text that the template sets beside them.
func postsOf(p *view.Page, authors []int) []Post {
	frames := make([]frame, len(authors))
	for n := range authors {
		frames[n] = frameOf(p, authors, n)
	}
	template := bodyTemplate(p, frames)
	var posts []Post
	for _, f := range frames {
		if body := f.body(p, template); body.Len() > 0 {
			name := p.Elements[f.author].Span
			both := page.Span{min(name.Start(), body.Start()), max(name.End(), body.End())}
			posts = append(posts, Post{Author: p.Line(name), Text: p.Passage(body), Element: p.ElementAt(both)})
		}
	}
	return posts
}

// isDiscussion tells posts from the teasers of other pages, which also have authors.
func isDiscussion(p *view.Page, posts []Post) bool {
	marked, texts, targets := 0, map[string]bool{}, map[string]bool{}
	for _, post := range posts {
		if p.IsIn(post.Element, view.Post) || p.IsIn(p.ElementAt(post.Text.Span), view.Post) {
			marked++
		}
		texts[post.Text.Value] = true
		if target := teaserTarget(p, post); target != "" {
			targets[target] = true
		}
	}
	half := len(posts) / 2
	return marked > half && len(texts) > max(half, 1) && len(targets) <= max(half, 1)
}

// teaserTarget returns the page that a heading in a post leads to, if its words are not those of a reply.
func teaserTarget(p *view.Page, post Post) string {
	if post.Element == view.None {
		return ""
	}
	span := p.Elements[post.Element].Span
	for _, block := range p.BlocksIn(page.Span{span.Start(), post.Text.Span.Start() + 1}) {
		if len(block.Links) > 0 && block.Kind == page.KindHeading && !block.Span.Overlaps(post.Author.Span) {
			return strings.TrimPrefix(block.Text, "Re: ")
		}
	}
	return ""
}

// otherDate labels a date that is not the post's.
var otherDate = regexp.MustCompile(`(?i)join|regist|since|edit|modif|seit|bearbeitet|inscri|last|active`)

// dateOf returns the first date beside a post's text.
func dateOf(p *view.Page, post *Post, language string) page.Value {
	if post.Element == view.None {
		return page.Value{}
	}
	whole, text := p.Elements[post.Element].Span, post.Text.Span
	return cmp.Or(
		firstDate(p, page.Span{whole.Start(), text.Start()}, language),
		firstDate(p, p.Around(p.BlockAt(text.End()), min(p.BlockAt(text.End())+blocksBelow, p.BlockAt(whole.End()-1))), language),
	)
}

// blocksBelow a text hold its post's foot, and not yet the replies that are nested in the post.
const blocksBelow = 4

func firstDate(p *view.Page, within page.Span, language string) page.Value {
	label := ""
	for _, block := range p.BlocksIn(within) {
		for _, found := range p.Dates(block, language) {
			// The label is in the date's own block or, as in a list of definitions, the one before.
			lead := p.Slice(page.Span{block.Span.Start(), found.Span.Start()})
			if within.Contains(found.Span) && !otherDate.MatchString(cmp.Or(lead, label)) {
				return found
			}
		}
		if label = ""; block.Span.Len() <= maxLabelLength && !strings.ContainsFunc(block.Text, unicode.IsDigit) {
			label = block.Text
		}
	}
	return page.Value{}
}

// maxLabelLength, in code points, holds "Member since:".
const maxLabelLength = 16
