package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// softHyphen is drawn only where it shows, so within a line it stands for a real one.
const softHyphen = "\u00ad"

const hyphens = "-‐‑" + softHyphen

// English words that are joined to others by a hyphen, and are seldom a mere syllable.
var (
	compoundStarts = strings.Fields(`self well non half cross anti quasi semi pseudo ill high low long short full
		twenty thirty forty fifty sixty seventy eighty ninety one two three four five seven eight nine
		first second third real open large small year world cost user north south`)
	compoundEnds = strings.Fields(`based related specific oriented driven free known term scale level wide like
		dependent friendly owned made style type old year day aware making looking sized income quality`)
	// What follows these in "self-ish" or "high-er" makes them one word again.
	suffixes = strings.Fields(`ish er est ly ing ed ness less way ways land lands light lights ever teen ty tieth
		ern ward wards sense ary ize ise ity gitude cipate body bodies biotic biotics que nar nars tice wide`)
	conjunctions = strings.Fields("and or und oder bzw")
)

// vocabulary is the words that a document has within its lines, in lower case.
type vocabulary struct{ words map[string]bool }

func vocabularyOf(sheets []*sheet) *vocabulary {
	v := &vocabulary{words: map[string]bool{}}
	for _, s := range sheets {
		broken := false
		for _, word := range s.Words {
			rest := broken
			if broken = strings.ContainsRune(hyphens, geom.LastRune(word.Text)); !broken && !rest {
				v.words[bare(word.Text)] = true
			}
		}
	}
	return v
}

func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }))
}

// joint returns a line as it is to stand before the next, and the space between them.
func (v *vocabulary) joint(line, next string) (text, space string) {
	last := line[strings.LastIndexByte(line, ' ')+1:]
	first, _, _ := strings.Cut(next, " ")
	end := geom.LastRune(last)
	stem := strings.TrimSuffix(last, string(end))
	switch {
	case geom.IsUnspaced(end) && geom.IsUnspaced(geom.FirstRune(first)):
		return line, ""
	case stem == "":
		return line, " "
	case end == '–' || end == '—', isAddress(last) && strings.ContainsRune("/-_=?&", end) && !unicode.IsUpper(geom.FirstRune(first)):
		return line, ""
	case !strings.ContainsRune(hyphens, end):
		return line, " "
	case slices.Contains(conjunctions, first) && !v.words[bare(stem+first)]:
		return line, " " // As in "pre- and post-war".
	case string(end) != softHyphen && v.isCompound(stem, first):
		return line, ""
	}
	return strings.TrimSuffix(line, string(end)), ""
}

func isAddress(word string) bool {
	return strings.Contains(word, "://") || strings.HasPrefix(word, "www.")
}

// isCompound reports whether the hyphen between two parts, at the end of a line, belongs to the word.
// The document's own spelling decides where it can.
func (v *vocabulary) isCompound(before, after string) bool {
	stem, ending := bare(before), bare(after)
	switch {
	case v.words[stem+"-"+ending]:
		return true
	case v.words[stem+ending]:
		return false
	case !unicode.IsLetter(geom.LastRune(before)) || !unicode.IsLetter(geom.FirstRune(after)):
		return true
	case unicode.IsUpper(geom.LastRune(before)) != unicode.IsUpper(geom.FirstRune(after)):
		return true
	// Typesetters leave no single letter behind, and do not break a word that has a hyphen.
	case utf8.RuneCountInString(stem) == 1, utf8.RuneCountInString(ending) == 1, strings.Contains(stem+ending, "-"):
		return true
	case slices.Contains(compoundEnds, ending):
		return true
	case slices.Contains(suffixes, ending):
		return false
	}
	const shortestWord = 4 // Shorter ones, such as "for" and "the", are also syllables.
	bothWords := v.words[stem] && v.words[ending] && min(len(stem), len(ending)) >= shortestWord
	return bothWords || slices.Contains(compoundStarts, stem)
}
