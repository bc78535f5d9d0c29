package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Arabic and Hebrew write articles, conjunctions and prepositions onto the next word.
var (
	// articles are seldom a word's own first letters, so a stem drops them.
	articles = strings.Fields(`ال وال فال بال كال لل وبال ولل ה וה שה מה ומה כשה`)
	// particles often are, so the word is indexed both with and without them.
	particles = strings.Fields(`و ف ب ك ل وب ول ו ב כ ל מ ש וב וכ ול ומ וש שב של שמ כש`)
	// arabicEndings are those of the Light10 stemmer (Larkey and others, 2007), folded.
	arabicEndings = strings.Fields(`ها ان ات ون ين يه ه ي`)
)

// minStemLetters is the shortest noun of Arabic or Hebrew, and minRootLetters the usual one.
const minStemLetters, minRootLetters = 2, 3

// stemSemitic also drops letters that only look like an article, so that a word
// which starts with them is the same with a real one and without.
func stemSemitic(form string) string {
	for before := ""; form != before; {
		before = form
		for _, article := range articles {
			if rest, found := strings.CutPrefix(form, article); found && utf8.RuneCountInString(rest) >= minStemLetters {
				form = rest
				break
			}
		}
	}
	for _, ending := range arabicEndings {
		if rest, found := strings.CutSuffix(form, ending); found && utf8.RuneCountInString(rest) >= minRootLetters {
			form = rest
		}
	}
	return form
}

// withoutParticles returns what a form may be without its first letters.
func withoutParticles(form string) (forms []string) {
	for _, particle := range particles {
		if rest, found := strings.CutPrefix(form, particle); found && utf8.RuneCountInString(rest) >= minRootLetters {
			forms = append(forms, rest)
		}
	}
	return forms
}

// compounding lists the languages that write a compound as one word.
var compounding = []string{"af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"}

func writesCompounds(language string) bool {
	return slices.Contains(compounding, BaseLanguage(language))
}

// Shorter parts than "Rat" and "haus" are mostly affixes, and a longer last part is itself a compound.
const minFirstPart, minLastPart, maxLastPart = 3, 4, 20

// lastParts returns each ending of a form that could be the last part of a
// compound. No dictionary is needed: those that are no words are never asked for.
func lastParts(form string) (parts []string) {
	position, left := 0, utf8.RuneCountInString(form)
	for offset := range form {
		if position >= minFirstPart && minLastPart <= left && left <= maxLastPart {
			parts = append(parts, form[offset:])
		}
		position, left = position+1, left-1
	}
	return parts
}
