package markdown

import "semantic-browser/internal/page"

// image writes a picture of a block as a paragraph of its own, so that it never
// stands inside a sentence. It reports whether it wrote one. One that an
// earlier part has passed only leaves its state.
func (w *writer) image(host *page.Block, image page.Image, passed bool) bool {
	destination := ""
	if !w.options.DropLinks {
		destination = destinationOf(image.URL)
	}
	if w.options.DropImages || image.Region == page.RegionBoilerplate || destination+image.Alt == "" {
		return false
	}
	paragraph := &page.Block{Kind: page.KindParagraph, Nesting: host.Nesting}
	if passed {
		w.follow(paragraph)
		return false
	}
	w.open(paragraph)
	w.markup(w.label)
	start := len(w.text)
	w.markup("![" + Escape(image.Alt) + "]")
	if destination != "" {
		w.markup("(" + destination + ")")
	}
	for i := start; i < len(w.origins); i++ {
		w.origins[i] = inImage
	}
	w.markup("\n")
	return true
}
