package items

import (
	"strings"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/page"
)

// findArticle gives the page's metadata its spans. A byline over a recipe or a job does not make it an article too.
func (f *finder) findArticle() {
	nodes := f.Markup.Of("Article", "BlogPosting", "Report")
	if !f.IsArticle || len(nodes) == 0 && len(f.items) > 0 && f.items[0].Type != "Product" {
		return
	}
	head := f.around(f.heading())
	item := fields{}
	item.set("headline", f.line(schema.Value{Text: f.about.Title}, f.heading().Span, head))
	var authors []schema.Value
	for name := range strings.SplitSeq(f.about.Author, metadata.AuthorSeparator) {
		authors = append(authors, schema.Value{Text: name})
	}
	item.setSome("author", f.lines(authors, head, f.Whole()))
	published := f.date(f.about.Published, f.ShownDate.Span)
	if published.Span == (page.Span{}) {
		published = f.date(f.about.Published, head)
	}
	item.set("datePublished", published)
	f.add("Article", item)
}
