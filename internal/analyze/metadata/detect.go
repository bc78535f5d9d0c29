package metadata

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

// commonWords are frequent in one language and rare in the others. They settle
// most pages far faster than trigrams, and one-line pages, on which trigrams fail.
var commonWords = map[string]string{
	"en": "the and with that this you are from have has which your it's their were would be it not its there can but they",
	"de": "und nicht ist mit für auf sich ein eine auch wird sind von zu dem werden bei wir oder einer",
	"fr": "les est une pour dans qui sur avec pas au sont nous vous cette aux être leur",
	"es": "los las y con una pero más sus también muy cuando hay fue",
	"it": "di che è della gli sono anche più delle nel questo alla",
	"pt": "não uma são também você muito pelo pela foi ao às",
	"nl": "het een zijn voor niet ook wordt naar deze worden",
}

var languageOfWord = func() map[string]string {
	languages := map[string]string{}
	for code, words := range commonWords {
		for word := range strings.FieldsSeq(words) {
			languages[word] = code
		}
	}
	return languages
}()

// shortTextWords is the number of words below which trigrams are no better than one common word.
const shortTextWords = 30

// detect returns the ISO 639 code of a text's language, or "" when in doubt.
func detect(text string) string {
	counts := countCommonWords(text)
	hits := 0
	for _, count := range counts {
		hits += count
	}
	words := strings.Count(text, " ")
	leader := ""
	for code, count := range counts {
		if 4*count > 3*hits {
			leader = code
		}
	}
	// Only English and German have no neighbour that shares their small words.
	if (leader == "en" || leader == "de") && 12*hits >= words && !hasOtherScript(text) {
		return leader
	}
	guess := whatlanggo.Detect(text)
	code := codeOf(guess.Lang)
	switch {
	case guess.Script == nil:
		return ""
	case guess.IsReliable() && words >= shortTextWords, code == leader:
		return code
	case guess.Script != unicode.Latin:
		return cmp.Or(likeliestOfScript(guess.Script, text), code)
	case leader == "" && guess.IsReliable() && strings.ContainsFunc(text, isAccented):
		// On a few plain labels, trigrams are sure of themselves and wrong.
		return code
	}
	return leader
}

func isAccented(char rune) bool { return char > unicode.MaxASCII && unicode.IsLetter(char) }

// spanishInNames matches the article of "Los Angeles" and "Las Vegas", which any language writes.
var spanishInNames = regexp.MustCompile(`L[oa]s (\p{Lu})`)

func countCommonWords(text string) map[string]int {
	counts := map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(spanishInNames.ReplaceAllString(text, "$1")), func(char rune) bool { return !unicode.IsLetter(char) }) {
		if code, isCommon := languageOfWord[word]; isCommon {
			counts[code]++
		}
	}
	return counts
}

// likeliestOfScript settles a short text in a script that several languages share.
func likeliestOfScript(script *unicode.RangeTable, text string) string {
	switch {
	case script == unicode.Cyrillic && strings.ContainsAny(text, "іїєґ"):
		return "uk"
	case script == unicode.Cyrillic:
		return "ru"
	case script == unicode.Arabic && strings.ContainsAny(text, "پچژگی"):
		return "fa"
	case script == unicode.Arabic:
		return "ar"
	case script == unicode.Devanagari:
		return "hi"
	case script == unicode.Hebrew:
		return "he"
	}
	return ""
}

func codeOf(lang whatlanggo.Lang) string {
	if lang == whatlanggo.Pes {
		return "fa"
	}
	return cmp.Or(lang.Iso6391(), lang.Iso6393())
}

func isDetectable(code string) bool {
	for lang := range whatlanggo.Langs {
		if codeOf(lang) == code {
			return true
		}
	}
	return false
}
