package metadata

import (
	"cmp"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/price"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// The endings of the schema.org types that have authors and dates of publication.
var (
	articleTypes = []string{"Article", "BlogPosting", "Report"}
	workTypes    = []string{"ForumPosting", "MediaPosting", "Recipe", "Question", "HowTo", "Dataset"}
)

const (
	// minProseLength, in code points, is more than a label, a notice or a teaser has.
	minProseLength = 150
	// maxWorks of one kind can all be the page, as plugins repeat one another. More are a list of other pages.
	maxWorks = 8
)

// ownWorks leaves out the nodes that describe the pages which this one lists.
func (e *Evidence) ownWorks() []*schema.Node {
	title := cmp.Or(e.headingText(), e.Meta["og:title"], e.Meta["title"])
	var works []*schema.Node
	for _, types := range [][]string{articleTypes, workTypes, {"Page"}} {
		nodes, names := e.Markup.Of(types...), map[string]bool{}
		nodes = slices.DeleteFunc(nodes, e.isTeaser)
		nameOf := func(node *schema.Node) string { return shorten(node.Text("headline", "name")) }
		for _, node := range nodes {
			names[view.Fold(nameOf(node))] = true
		}
		if delete(names, ""); len(names) > 1 || len(nodes) > maxWorks {
			nodes = slices.DeleteFunc(nodes, func(node *schema.Node) bool { return !IsRewording(nameOf(node), shorten(title)) })
		}
		works = append(works, nodes[:min(len(nodes), maxWorks)]...)
	}
	return works
}

// isTeaser reports whether a node is microdata in a small element that lies beside the page's heading.
func (e *Evidence) isTeaser(node *schema.Node) bool {
	element := e.ElementOf(node.Element)
	if element == view.None || e.Heading == view.None {
		return false
	}
	span := e.Elements[element].Span
	return span.Len() > 0 && !span.Contains(e.Blocks[e.Heading].Span) && e.proseLength(span) < 2*minProseLength
}

// declared returns the texts that the page's works have for some properties.
func (e *Evidence) declared(names ...string) []string {
	texts := make([]string, len(e.works))
	for i, work := range e.works {
		texts[i] = work.Text(names...)
	}
	return texts
}

func (e *Evidence) declares(types ...string) bool {
	return slices.ContainsFunc(e.works, func(work *schema.Node) bool { return work.Is(types...) })
}

// proseLength counts the code points of the main paragraphs in a span.
func (e *Evidence) proseLength(span page.Span) (length int) {
	for _, block := range e.BlocksIn(span) {
		if block.IsMain() && block.Kind == page.KindParagraph && block.Span.Len() >= minProseLength {
			length += block.Span.Len()
		}
	}
	return length
}

// opensWithPosts tells a thread from an article with comments.
func (e *Evidence) opensWithPosts() bool {
	if len(e.Posts) == 0 {
		return false
	}
	first, last := e.Posts[0], e.Posts[len(e.Posts)-1]
	posts := page.Span{min(first.Author.Span.Start(), first.Text.Span.Start()), last.Text.Span.End()}
	before := page.Span{0, posts.Start()}
	if e.Heading != view.None {
		before[0] = e.Blocks[e.Heading].Span.End()
	}
	after := page.Span{posts.End(), e.Whole().End()}
	return e.proseLength(before) == 0 && e.proseLength(after) <= posts.Len() && !e.isForSale()
}

func (e *Evidence) isArticle(shown byline) bool {
	switch {
	case e.IsThread:
		return false
	case e.declares(articleTypes...):
		return true
	case e.declares(workTypes...), shown.author == "" && shown.date.Value == "":
		return false
	}
	return e.proseLength(e.Whole()) > 0
}

// isForSale reports whether the page offers a product. Its dates are those of offers, deliveries and reviews.
func (e *Evidence) isForSale() bool {
	if e.declares(articleTypes...) {
		return false
	}
	if strings.Contains(e.Meta["og:type"], "product") {
		return true
	}
	for _, block := range e.BlocksIn(e.Around(e.Heading, e.Heading+blocksAfter)) {
		prices := price.Find(block.Text[:min(len(block.Text), view.MaxLine)])
		if len(prices) > 0 && block.Kind != page.KindHeading && 2*(prices[0].End-prices[0].Start) >= len(block.Text) {
			return true
		}
	}
	return false
}
