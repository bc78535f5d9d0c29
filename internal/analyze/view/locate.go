package view

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// searchBudget, in bytes, is searched in a fraction of a second. It is enough for a
// thousand values that a long page does not show, and keeps Locate's total work linear.
const searchBudget = 256 << 20

// candidateCost is what looking at one occurrence takes, in bytes searched.
const candidateCost = 256

// foldedText is a page's text as Fold leaves it.
type foldedText struct {
	text string
	// positions has, for each byte, the code point of the page's text that it came from.
	positions []int32
	budget    int
}

// Fold keeps a text's letters and digits, in lower case, and the sign that makes 1/2 differ from 12.
func Fold(source string) string {
	var folded strings.Builder
	fold(source, func(char rune, _ int) { folded.WriteRune(char) })
	return folded.String()
}

func fold(source string, keep func(char rune, position int)) {
	position, before, last := 0, rune(0), rune(0)
	for _, char := range source {
		if unicode.IsDigit(char) && unicode.IsDigit(before) && strings.ContainsRune("/.,", last) {
			keep(last, position-1)
		}
		if isWordRune(char) {
			keep(unicode.ToLower(char), position)
		}
		position, before, last = position+1, last, char
	}
}

func isWordRune(char rune) bool {
	return unicode.IsLetter(char) || unicode.IsNumber(char) || unicode.IsMark(char)
}

// Locate returns where a span shows a text, as whole words, whatever their case, spacing and punctuation.
func (p *Page) Locate(wanted string, within page.Span) (page.Span, bool) {
	f, key := p.foldedText(), Fold(wanted)
	offsetOf := func(position int) int {
		return sort.Search(len(f.positions), func(i int) bool { return int(f.positions[i]) >= position })
	}
	for at, end := offsetOf(within.Start()), offsetOf(within.End()); key != "" && at < end && f.budget > 0; at++ {
		skipped := strings.Index(f.text[at:end], key)
		if skipped < 0 {
			f.budget -= end - at
			break
		}
		at, f.budget = at+skipped, f.budget-skipped-len(key)-candidateCost
		span := page.Span{int(f.positions[at]), int(f.positions[at+len(key)-1]) + 1}
		if p.isBoundary(span.Start()) && p.isBoundary(span.End()) {
			return p.withPunctuation(span, wanted), true
		}
	}
	return page.Span{}, false
}

// IsExhausted reports whether Locate has searched so much that it finds nothing more.
func (p *Page) IsExhausted() bool { return p.folded != nil && p.folded.budget <= 0 }

func (p *Page) foldedText() *foldedText {
	if p.folded == nil {
		folded, positions := make([]byte, 0, len(p.Text)), make([]int32, 0, len(p.Text))
		fold(p.Text, func(char rune, position int) {
			for folded = utf8.AppendRune(folded, char); len(positions) < len(folded); {
				positions = append(positions, int32(position))
			}
		})
		p.folded = &foldedText{string(folded), positions, searchBudget}
	}
	return p.folded
}

func (p *Page) isBoundary(position int) bool {
	offset := p.byteOffset(position)
	before, _ := utf8.DecodeLastRuneInString(p.Text[:offset])
	after, _ := utf8.DecodeRuneInString(p.Text[offset:])
	return !isWordRune(before) || !isWordRune(after) || text.IsUnspaced(before) || text.IsUnspaced(after)
}

// withPunctuation widens a span over the signs that the wanted text starts and ends with.
func (p *Page) withPunctuation(span page.Span, wanted string) page.Span {
	isSign := func(char rune) bool { return !isWordRune(char) }
	opening := wanted[:len(wanted)-len(strings.TrimLeftFunc(wanted, isSign))]
	closing := wanted[len(strings.TrimRightFunc(wanted, isSign)):]
	if strings.HasSuffix(p.Text[:p.byteOffset(span.Start())], opening) {
		span[0] -= utf8.RuneCountInString(opening)
	}
	if strings.HasPrefix(p.Text[p.byteOffset(span.End()):], closing) {
		span[1] += utf8.RuneCountInString(closing)
	}
	return span
}

// Overlap is the share of their words that two texts have in common: the Dice coefficient.
func Overlap(a, b string) float64 {
	words, total, shared := map[string]int{}, 0, 0
	for token := range text.Tokens(a) {
		words[token.Form]++
		total++
	}
	for token := range text.Tokens(b) {
		if total++; words[token.Form] > 0 {
			words[token.Form]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(total, 1))
}
