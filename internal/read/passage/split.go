package passage

import (
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

const (
	// windowChars is a long paragraph: the most text that is judged as one.
	windowChars = 1500
	// maxSentenceChars splits text that has no full stops, so that it fits small budgets.
	maxSentenceChars = 600
)

// NoHeading is what Headings gives for a block that is under none.
const NoHeading = -1

// Headings returns, for each block, the position of the heading that it is
// directly under. A term counts as the heading of its definition.
func Headings(blocks []page.Block) []int {
	above, current := make([]int, len(blocks)), NoHeading
	for i := range blocks {
		for current != NoHeading && !heads(&blocks[current], &blocks[i]) {
			current = above[current]
		}
		if above[i] = current; isHeading(&blocks[i]) {
			current = i
		}
	}
	return above
}

func isHeading(b *page.Block) bool { return b.Kind == page.KindHeading || b.Role == page.RoleTerm }

// heads reports whether the section that a heading opened goes on to b.
func heads(heading, b *page.Block) bool {
	if heading.Kind == page.KindHeading {
		return b.Kind != page.KindHeading || b.Level > heading.Level
	}
	depth := len(heading.Nesting)
	return len(b.Nesting) > depth && b.Nesting[depth].Kind == page.ContainerDefinition
}

// HasRows reports whether the passages of a block are table rows.
func HasRows(b *page.Block) bool {
	return b.Table != nil && len(b.Table.Rows) > 0 && len(b.Table.Rows[0]) > 0
}

// windowsOf splits a block into passages, grouped with those that give them their context.
func windowsOf(b *page.Block, position int) (windows [][]piece) {
	if HasRows(b) {
		for r, row := range b.Table.Rows {
			windows = append(windows, []piece{{Passage: Passage{position, r, r + 1}, text: strings.Join(row, " ")}})
		}
		return windows
	}
	bytes, chars, size := 0, 0, 0
	for _, r := range rangesOf(b) {
		start := chars + utf8.RuneCountInString(b.Text[bytes:r.Start])
		bytes, chars = r.End, start+utf8.RuneCountInString(r.In(b.Text))
		if size += chars - start; len(windows) == 0 || size > windowChars {
			windows, size = append(windows, nil), chars-start
		}
		last := &windows[len(windows)-1]
		*last = append(*last, piece{Passage: Passage{position, start, chars}, text: r.In(b.Text)})
	}
	return windows
}

// rangesOf splits prose into sentences. Code is of use only in one piece, so
// it is split only where it is long.
func rangesOf(b *page.Block) (ranges []sentence.Range) {
	if b.Kind == page.KindCode {
		return chop(b.Text, sentence.Range{End: len(b.Text)}, windowChars, "\n")
	}
	for _, r := range sentence.Split(b.Text) {
		ranges = append(ranges, chop(b.Text, r, maxSentenceChars, " ")...)
	}
	return ranges
}

// chop cuts r into ranges of at most limit code points, at a separator where there is one.
func chop(text string, r sentence.Range, limit int, separator string) (ranges []sentence.Range) {
	for r.Start < r.End {
		end := r.Start
		for count := 0; count < limit && end < r.End; count++ {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		next := end
		if seam := strings.LastIndex(text[r.Start:end], separator); end < r.End && seam > 0 {
			end, next = r.Start+seam, r.Start+seam+len(separator)
		}
		ranges, r.Start = append(ranges, sentence.Range{Start: r.Start, End: end}), next
	}
	return ranges
}

// All returns every passage of the blocks, in order.
func All(blocks []page.Block) (passages []Passage) {
	for i := range blocks {
		for _, window := range windowsOf(&blocks[i], i) {
			for _, p := range window {
				passages = append(passages, p.Passage)
			}
		}
	}
	return passages
}
