package claims

import (
	"sort"

	"semantic-browser/internal/page"
)

// startingIn returns the items that start within a span. They must be in page order.
func startingIn[T any](items []T, span page.Span, spanOf func(T) page.Span) []T {
	from := func(offset int) int {
		return sort.Search(len(items), func(i int) bool { return spanOf(items[i]).Start() >= offset })
	}
	start := from(span.Start())
	return items[start:max(start, from(span.End()))]
}

func linksIn(block *page.Block, span page.Span) []page.Link {
	return startingIn(block.Links, span, func(link page.Link) page.Span { return link.Span })
}

func marksIn(block *page.Block, span page.Span) []page.Mark {
	return startingIn(block.Marks, span, func(mark page.Mark) page.Span { return mark.Span })
}

// isCovered reports whether a sentence is no prose of the author's: all code, or struck out.
func isCovered(block *page.Block, span page.Span) bool {
	covered := 0
	for _, mark := range marksIn(block, span) {
		if mark.Kind == page.MarkCode || mark.Kind == page.MarkDeleted {
			covered += mark.Span.Len()
		}
	}
	return covered >= span.Len()-len(".")
}

// texts slices blocks by span, and decodes each block once.
type texts map[*page.Block][]rune

func (t texts) slice(block *page.Block, span page.Span) string {
	chars, decoded := t[block]
	if !decoded {
		chars = []rune(block.Text)
		t[block] = chars
	}
	span = span.Shift(-block.Span.Start())
	if span.Len() < 0 || !(page.Span{0, len(chars)}).Contains(span) {
		return ""
	}
	return span.In(chars)
}
