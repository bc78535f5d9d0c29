package cite

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// casedUnit matches the symbols that are another unit in another case: milli
// against mega, and bits against bytes. "mw" and "MBPS" are no symbols, so they
// claim nothing that the page does not.
var casedUnit = regexp.MustCompile(`^(?:[mM](?:W|Wh|Wp|V|VA|A|Ah|J|N|Pa|Hz|Bq|Sv|eV|Ω|g)|[KMGTP]i?[bB](?:ps)?)$`)

// changedUnits returns the unit symbols after a number that a match's case turns into others.
func (c *checker) changedUnits(v *view, m match, pieces []*lexer) (differences []Difference) {
	for n, piece := range pieces {
		for i := range piece.lexemes {
			at := m.chain[n].from + i
			if piece.lexemes[i].kind != word || !v.followsNumber(at) {
				continue
			}
			quoted, written := piece.spelling(i), v.spanOf(extent{at, at + 1}).In(c.runes)
			if symbol := norm.NFKD.String(written); quoted != symbol && casedUnit.MatchString(quoted) && casedUnit.MatchString(symbol) {
				differences = append(differences, Difference{Quote: quoted, Page: written})
			}
		}
	}
	return differences
}

// followsNumber is true of the unit in "5 mW", "5-mW" and "**5** mW".
func (v *view) followsNumber(i int) bool {
	for _, t := range slices.Backward(v.tokens[:i]) {
		if !t.isSyntax() && t.kind != dash {
			return t.kind == number
		}
	}
	return false
}

// spelling returns lexeme i in its own case.
func (l *lexer) spelling(i int) string {
	var text strings.Builder
	for _, c := range l.chars[l.lexemes[i].start:l.lexemes[i].end] {
		text.WriteRune(c.r)
	}
	return text.String()
}
