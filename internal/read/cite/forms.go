package cite

import (
	"iter"
	"slices"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

// markdownForm is one of the ways in which readers can get a page's Markdown.
type markdownForm struct{ wholePage, dropLinks, dropImages bool }

// markdownForms lists them all, the likeliest first.
var markdownForms = [...]markdownForm{
	{false, false, false},
	{false, true, false},
	{false, false, true},
	{false, true, true},
	{true, false, false},
	{true, true, false},
	{true, false, true},
	{true, true, true},
}

// viewsFor yields the forms of the page that a quote may come from, most literal
// first. The quote's own syntax rules out most forms, each of which is costly to make.
func (c *checker) viewsFor(quote string) iter.Seq[*view] {
	// A quote without brackets holds no link and no picture, so it is in a form that has neither.
	isBare := !strings.ContainsAny(quote, "[]")
	return func(yield func(*view) bool) {
		var tried []*view
		try := func(v *view) bool {
			tried = append(tried, v)
			return slices.Index(tried, v) < len(tried)-1 || yield(v)
		}
		if !try(c.text) || !try(c.unmarked()) {
			return
		}
		for _, form := range markdownForms {
			if isBare && form != (markdownForm{form.wholePage, true, true}) {
				continue
			}
			if !try(c.markdown(form)) {
				return
			}
		}
	}
}

// unmarked returns the text without the marks that a quoter leaves out.
func (c *checker) unmarked() *view {
	return c.unmarkedView.get(c.ctx, func() *view {
		if spans := marked(c.doc.Blocks, page.MarkFootnote, page.MarkCheckbox); len(spans) > 0 {
			return c.count(c.text.without(spans))
		}
		return c.text
	})
}

func (c *checker) markdown(form markdownForm) *view {
	form = markdownForm{
		wholePage:  form.wholePage && c.varies.wholePage,
		dropLinks:  form.dropLinks && c.varies.dropLinks,
		dropImages: form.dropImages && c.varies.dropImages,
	}
	return c.markdownViews[slices.Index(markdownForms[:], form)].get(c.ctx, func() *view {
		blocks := c.doc.Blocks
		if form.wholePage {
			blocks = wholePage(blocks)
		}
		options := markdown.Options{DropLinks: form.dropLinks, DropImages: form.dropImages}
		rendered, err := markdown.Render(c.ctx, blocks, options)
		if err != nil {
			return &view{}
		}
		return c.count(markdownView(c.ctx, rendered, c.text))
	})
}

// variesIn returns the options that change a page's Markdown.
func variesIn(blocks []page.Block) (varies markdownForm) {
	for i := range blocks {
		b := &blocks[i]
		varies.dropImages = varies.dropImages || len(b.Images) > 0
		varies.dropLinks = varies.dropLinks || varies.dropImages || len(b.Links) > 0
		varies.wholePage = varies.wholePage || varies.dropImages || !b.IsShown()
	}
	return varies
}

// wholePage returns the blocks as a reading with the scope "page" has them.
func wholePage(blocks []page.Block) []page.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		blocks[i].Region, blocks[i].Images = page.RegionMain, slices.Clone(blocks[i].Images)
		for j := range blocks[i].Images {
			blocks[i].Images[j].Region = page.RegionMain
		}
	}
	return blocks
}
