package claims

import (
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

const languageUnsupported = "claims_language_unsupported"

// checkLanguage reports whether the models can read the page, and says so if they cannot.
func (f *finder) checkLanguage() bool {
	if text.CountsAsEnglish(f.Language) {
		return true
	}
	f.diagnostics.Add(languageUnsupported,
		"claims in prose are found in English only, and this page is in %q; table rows were still read", text.BaseLanguage(f.Language))
	return false
}

// skipsForeign reports whether a sentence is not English, and says so if it is long enough to be a claim.
func (f *finder) skipsForeign(tokens []sentence.Token) bool {
	const longestPhrase = 8 // tokens
	foreign := isForeign(tokens)
	if foreign && len(tokens) > longestPhrase {
		f.diagnostics.Add(languageUnsupported, "claims in prose are found in English only, so sentences in other languages were skipped")
	}
	return foreign
}

// rivals are the languages that can be told from English by their function words.
var rivals = []string{"de", "fr", "es", "it", "pt", "nl", "pl"}

// isForeign recognises a sentence in another language, on a page that is English or does not say.
func isForeign(tokens []sentence.Token) bool {
	count := func(language string) (n int) {
		words := text.StopWords(language)
		for _, token := range tokens {
			if words[token.Lower] && !token.IsCapitalized() {
				n++
			}
		}
		return n
	}
	// Names bring a few foreign words along: "Ortega y Gasset", "Banco de la Nación".
	const allowance = 1
	english := count("en")
	for _, rival := range rivals {
		if count(rival) > 2*english+allowance {
			return true
		}
	}
	latin, other := 0, 0
	for _, token := range tokens {
		if initial, _ := utf8.DecodeRuneInString(token.Text); unicode.Is(unicode.Latin, initial) {
			latin++
		} else if unicode.IsLetter(initial) {
			other++
		}
	}
	return other > latin && english < 2
}
