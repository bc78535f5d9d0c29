package cite

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The dashes stay apart until tokens are made, since only some of them join words.
const (
	hyphen = '-'
	enDash = '–'
	emDash = '—'
	// joint parts characters that would otherwise fuse: "1½" must not become "11/2".
	joint = '\u2060'
)

// char is a folded character, and the offset of the code point that it came from.
type char struct {
	r  rune
	at int32
}

// lookalikes maps each group of characters to the one that a keyboard has.
var lookalikes = func() map[rune]rune {
	table := map[rune]rune{}
	for plain, group := range map[rune]string{
		'\'':   "‘’‚‛′‵‹›ʼʻ´＇׳",
		'"':    "“”„‟″‶«»〝〞〟「」『』＂״",
		hyphen: "‐‑−⁻₋﹣－֊",
		enDash: "‒–",
		emDash: "—―⸺⸻﹘",
		'/':    "⁄∕",
	} {
		for _, r := range group {
			table[r] = plain
		}
	}
	return table
}()

// fold removes the differences of Unicode form from text, and what is invisible.
func fold(ctx context.Context, text []rune) []char {
	chars := make([]char, 0, len(text))
	for i, r := range text {
		if cancelled(ctx, i) {
			return nil
		}
		at := int32(i)
		if r < utf8.RuneSelf && (i == 0 || text[i-1] < utf8.RuneSelf) {
			chars = append(chars, char{r, at})
			continue
		}
		if i > 0 && standsApart(text[i-1], r) {
			chars = append(chars, char{joint, at})
			if isRaised(r) && unicode.IsDigit(text[i-1]) {
				chars = append(chars, char{'^', at})
			}
		}
		if '一' <= r && r <= '鿿' || shapesEmoji(chars, text[i:]) { // these have no other form
			chars = append(chars, char{r, at})
			continue
		}
		for _, part := range decompose(r) {
			if plain, found := lookalikes[part]; found {
				part = plain
			}
			chars = append(chars, char{part, at})
		}
	}
	return chars
}

func decompose(r rune) string {
	switch {
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return ""
	case lookalikes[r] != 0 || r == '™' || r == '℠':
		return string(r)
	}
	return norm.NFKD.String(string(r))
}

func isRaised(r rune) bool  { return strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", r) }
func isLowered(r rune) bool { return '₀' <= r && r <= '₋' }

// standsApart reports whether a raised, lowered, circled or fractional number
// begins or ends between two characters.
func standsApart(before, after rune) bool {
	if isRaised(before) && isRaised(after) || isLowered(before) && isLowered(after) {
		return false
	}
	return isRaised(before) || isRaised(after) || unicode.Is(unicode.No, before) || unicode.Is(unicode.No, after)
}
