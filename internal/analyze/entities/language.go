package entities

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// leastWordsToJudge is how many words without a capital it takes to tell that a
// passage is not English.
const leastWordsToJudge = 8

// foreignFunctionWords are the commonest of other languages in the Latin
// alphabet. The lexicon has them all, as English text quotes them.
var foreignFunctionWords = setOf(`der die das den dem des und ist nicht mit von zu auf sich ein eine auch im als wird hat sind
	le la les de du un une et est que qui dans pour pas sur au avec ce il en el los las del y por con una para es se su al lo
	di che per non della sono da em um uma os dos na ao com het een van op te dat voor niet zijn och att som og er til av
	det ett har ikke w z nie jest je ja ei bir ve bu yang dan untuk dengan si cu`)

// englishFunctionWords are common in English, and rare in other languages.
var englishFunctionWords = setOf("the and of to is that with for are this you from it by have has be or at not which your")

// checkLanguage reports whether the tagger can read the page, and marks the
// passages that it cannot. Templates often declare English whatever the text.
func checkLanguage(ctx context.Context, tag string, passages []*passage, diagnostics *page.Diagnostics) bool {
	const outcome = "so only the entities that the page's JSON-LD states are given"
	if !text.CountsAsEnglish(tag) {
		diagnostics.Add(DiagnosticLanguage, "the entity model reads English, not %q, %s", tag, outcome)
		return false
	}
	foreignWords, allWords, skipped := 0, 0, 0
	for _, p := range until.Done(ctx, passages) {
		allWords += len(p.words)
		if p.foreign = p.isForeign(); p.foreign {
			foreignWords += len(p.words)
			skipped++
		}
	}
	switch {
	case 2*foreignWords > allWords:
		diagnostics.Add(DiagnosticLanguage, "most of the text is not English, %s", outcome)
		return false
	case skipped > 0:
		diagnostics.Add(DiagnosticMixedLanguage, "passages that are not in English (%d) were searched only for names found elsewhere", skipped)
	}
	return true
}

// isForeign reports whether a passage lacks English grammar, and many of its
// words are not English.
func (p *passage) isForeign() bool {
	const wordsPerFunctionWord = 20 // English prose has one in about five
	total, function, strange := 0, 0, 0
	for i := range p.words {
		if p.showsLanguage(i) {
			total++
			if englishFunctionWords[p.words[i].text] {
				function++
			}
		}
	}
	if total < leastWordsToJudge || function*wordsPerFunctionWord > total {
		return false
	}
	for i, w := range p.words {
		if p.showsLanguage(i) && (foreignFunctionWords[w.text] || !isASCII(w.text) || tagger.UsageOf(w.folded) == tagger.Unknown) {
			strange++
		}
	}
	return 3*strange >= total
}

// showsLanguage leaves out what may be a name or a program's identifier.
func (p *passage) showsLanguage(i int) bool {
	w := &p.words[i]
	r, _ := utf8.DecodeRuneInString(w.text)
	return !w.code && unicode.IsLetter(r) && !unicode.IsUpper(r) && p.wordAt(i+1) != "=" && !strings.ContainsAny(w.text, "_.")
}

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }
