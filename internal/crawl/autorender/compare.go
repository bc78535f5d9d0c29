package autorender

import (
	"iter"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

// maxHiddenShare is how much of the main text the site's styles may hide, as
// they do labels for screen readers, before the browser's reading is needed.
const maxHiddenShare = 0.05

// Same reports whether a page's blocks as served can stand for those that a
// browser showed. Not one word of the rendered main text may be missing.
func Same(served, rendered []page.Block) bool {
	lost, _ := missing(rendered, served)
	hidden, total := missing(served, rendered)
	return lost == 0 && float64(hidden) <= maxHiddenShare*float64(total)
}

// missing counts the words of the main blocks in from that no block of other has, and all of them.
func missing(from, other []page.Block) (absent, total int) {
	available := map[string]int{}
	for _, block := range other {
		for word := range words(block.Text) {
			available[word]++
		}
	}
	for _, block := range from {
		if !block.IsMain() {
			continue
		}
		for word := range words(block.Text) {
			total++
			if available[word]--; available[word] < 0 {
				absent++
			}
		}
	}
	return absent, total
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsNumber(char) })
}
