// Package metadata reads what a page says about itself: in its markup, in meta tags and in its own text.
package metadata

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/thread"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// Metadata describes a page. What is unknown is empty, except that Language is then "und".
type Metadata struct {
	Title string
	// Author joins several names with AuthorSeparator.
	Author string
	// Published is RFC 3339 when the page gives a time with its zone, and else a date: 2006-01-02.
	Published    string
	CanonicalURL string
	// Language is a BCP 47 tag.
	Language string
	// Next is the address of the page on which the text goes on.
	Next        string
	Diagnostics page.Diagnostics

	// Evidence holds the page's tree, so it is not to be kept.
	Evidence *Evidence
}

// AuthorSeparator parts the names in Metadata.Author.
const AuthorSeparator = "; "

// Evidence is what the metadata was read from. The page's items are read from it too.
type Evidence struct {
	*view.Page
	Markup *schema.Graph
	// Heading is the index of the block that titles the page, or view.None.
	Heading int
	// Posts are those of the page's discussion, be it the page itself or the comments below it.
	Posts []thread.Post
	// IsThread says that the page is the discussion.
	IsThread bool
	// IsArticle says that the page declares itself an article, or shows a byline over prose.
	IsArticle bool
	// ShownDate is the date in the byline.
	ShownDate page.Value

	address  *url.URL
	language string
	// works are the nodes that describe the page, those that know best first.
	works []*schema.Node
	// sites are the folded names of the site.
	sites []string
}

// Read finds the metadata of the page at an address. Classify its blocks first.
func Read(doc *segment.Document, address string) Metadata {
	var root *html.Node
	if len(doc.Elements) > 0 {
		root = doc.Elements[0].Node
	}
	e := &Evidence{Page: view.New(doc), Markup: schema.Read(doc.JSONLD, root), address: &url.URL{}}
	if parsed, err := url.Parse(address); err == nil {
		e.address = parsed
	}
	e.sites = e.siteNames()
	e.Heading = e.titleHeading()
	e.works = e.ownWorks()
	e.language = e.findLanguage()
	e.Posts = thread.Find(e.Page, e.language)
	e.IsThread = e.opensWithPosts()
	shown := e.readByline()
	e.IsArticle, e.ShownDate = e.isArticle(shown), shown.date

	m := Metadata{Title: e.title(), Language: e.language, Next: e.next(), Evidence: e}
	m.CanonicalURL = e.resolve(doc.Meta["canonical"], doc.Meta["og:url"])
	m.Author = e.author(shown, &m.Diagnostics)
	m.Published = e.published(shown, &m.Diagnostics)
	if m.Next != "" {
		m.Diagnostics.Add("page_continues", "the text goes on at %s; read that page for the rest", page.PublicURL(m.Next))
	}
	return m
}

// Description returns what a page declares itself to be about, or "".
func Description(doc *segment.Document) string {
	const maxBytes = 1000 // Some pages put their whole text there.
	return firstOf(func(declared string) string {
		return text.Abridge(strings.Join(strings.Fields(html.UnescapeString(declared)), " "), maxBytes)
	}, doc.Meta["description"], doc.Meta["og:description"], doc.Meta["twitter:description"])
}

// Overrule says that the page shows another value for a field than its markup declares.
func Overrule(diagnostics *page.Diagnostics, field, declared, shown string) {
	diagnostics.Add("markup_disagrees", "the markup gives %s as %.80q, and the page shows %.80q, which was taken",
		field, declared, shown)
}

// resolve returns the first of some references that leads to a web page.
func (e *Evidence) resolve(references ...string) string {
	return firstOf(func(reference string) string {
		resolved, err := e.address.Parse(strings.TrimSpace(reference))
		if err != nil {
			return ""
		}
		resolved.User = nil
		if _, err := page.ParseURL(resolved.String()); err != nil {
			return ""
		}
		return resolved.String()
	}, references...)
}

// firstOf returns the first candidate that clean leaves something of.
func firstOf(clean func(string) string, candidates ...string) string {
	for _, candidate := range candidates {
		if candidate == "" {
			continue
		}
		if value := clean(candidate); value != "" {
			return value
		}
	}
	return ""
}
