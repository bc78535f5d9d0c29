// Package thread finds the posts of a discussion by their structure: one template,
// repeated, that sets somebody's name beside a text.
package thread

import (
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

// minLongestPost, in code points, is less than any discussion's longest post, and more than a label.
const minLongestPost = 30

// Find returns the posts of a page's longest discussion, in order. A discussion has at least two.
func Find(p *view.Page, language string) []Post {
	var best []Post
	longest, templates := 0, authorsByTemplate(p)
	for _, authors := range templates[:min(len(templates), maxTemplates)] {
		posts, length := postsOf(p, authors.elements, language), 0
		for _, post := range posts {
			length += post.Text.Span.Len()
		}
		// A place that names the authors less plainly has to find much more.
		if 4*length > 5*longest && isDiscussion(p, posts) {
			best, longest = posts, length
		}
	}
	return best
}

// authors are the elements that name people at one place of a template.
type authors struct {
	elements []int
	weight   int
}

var profileAddress = regexp.MustCompile(`(?i)(?:^|/)(?:members?|users?|u|profiles?|people)(?:/.|\?|\.php)|(?:mode|action)=(?:view)?profile|/[@~]`)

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
	if !p.IsIn(i, view.Author|view.User|view.Post) || p.IsIn(i, view.Chrome|view.Quote) {
		return 0
	}
	isLink := element.Node.DataAtom == atom.A
	if isLink && profileAddress.MatchString(p.Attr(i, "href")) {
		weight += 2
	}
	if isLink || p.Is(i, view.Name) {
		if p.IsNear(int(element.Parent), view.Author|view.User, maxNameLength) {
			weight++
		}
	}
	if weight == 0 || !isName(p.Slice(element.Span)) {
		return 0
	}
	return weight
}

func isName(text string) bool {
	if strings.HasPrefix(text, "@") || strings.ContainsAny(text, "\n:") {
		return false
	}
	// One letter is a unit, as in "3.2k", or the initial in an avatar.
	hasLetters := strings.IndexFunc(text, unicode.IsLetter) < strings.LastIndexFunc(text, unicode.IsLetter)
	return hasLetters && strings.Count(text, " ") < maxNameWords
}

// postsOf gives each author the text that the template sets beside them.
func postsOf(p *view.Page, authors []int, language string) []Post {
	frames := make([]frame, len(authors))
	for n := range authors {
		frames[n] = frameOf(p, authors, n)
	}
	template := bodyTemplate(p, frames)
	var posts []Post
	for _, f := range frames {
		if body := f.body(p, template); body.Len() > 0 {
			// Of two people beside one text, the first has only edited it.
			if last := len(posts) - 1; last >= 0 && posts[last].Text.Span.Overlaps(body) {
				posts = posts[:last]
			}
			name := p.Elements[f.author].Span
			both := page.Span{min(name.Start(), body.Start()), max(name.End(), body.End())}
			posts = append(posts, Post{p.Line(name), f.date(p, body, language), p.Passage(body), p.ElementAt(both)})
		}
	}
	return posts
}

// isDiscussion tells posts from the teasers of other pages, which also have authors.
func isDiscussion(p *view.Page, posts []Post) bool {
	names, texts, headlines := map[string]bool{}, map[string]bool{}, map[string]bool{}
	marked, longest := 0, 0
	for _, post := range posts {
		if p.IsIn(p.ElementAt(post.Text.Span), view.Post) {
			marked++
		}
		names[post.Author.Value], texts[post.Text.Value], headlines[headlineOf(p, post)] = true, true, true
		longest = max(longest, post.Text.Span.Len())
	}
	delete(headlines, "")
	half := max(len(posts)/2, 1)
	return marked > half && len(names) > 1 && len(texts) > half && len(headlines) <= half && longest >= minLongestPost
}

// headlineOf returns the linked heading over a post's text. Replies share theirs.
func headlineOf(p *view.Page, post Post) string {
	if post.Element == view.None {
		return ""
	}
	for _, block := range p.BlocksIn(page.Span{p.Elements[post.Element].Span.Start(), post.Text.Span.Start() + 1}) {
		if block.Kind != page.KindHeading || strings.Contains(block.Text, post.Author.Value) {
			continue
		}
		if _, isLink := p.LinkAt(block.Span); isLink {
			return strings.TrimPrefix(block.Text, "Re: ")
		}
	}
	return ""
}
