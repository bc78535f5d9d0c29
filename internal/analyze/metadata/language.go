package metadata

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

const (
	// sampleBytes of prose tell languages apart; more only takes longer.
	sampleBytes = 1200
	// minSentenceBytes leaves out labels and names, which mislead the detector.
	minSentenceBytes = 60
	// minProseBytes is the least text on which the detector is believed by itself.
	minProseBytes = 100
	undetermined  = "und"
)

// findLanguage trusts the page, unless it says nothing or its prose is plainly in another language.
func (e *Evidence) findLanguage() string {
	declared := firstOf(canonicalTag, slices.Concat(
		[]string{e.Meta["lang"], e.Meta["content-language"]}, e.declared("inLanguage"),
		[]string{e.Meta["og:locale"], e.Meta["dc.language"], e.Meta["language"]},
	)...)
	prose := sample(e.Blocks, minSentenceBytes)
	if declared == "" {
		if len(prose) < minProseBytes {
			prose = sample(e.Blocks, 0)
		}
		return cmp.Or(detect(prose), undetermined)
	}
	if len(prose) < minProseBytes || hasGrammarOf(declared, prose) {
		return declared
	}
	if guess := detect(prose); guess != "" && !mayBeIn(declared, guess, prose) {
		return guess
	}
	return declared
}

func canonicalTag(declared string) string {
	declared, _, _ = strings.Cut(declared, ",")
	tag, err := language.Parse(strings.TrimSpace(declared))
	base, confidence := tag.Base()
	if err != nil || confidence != language.Exact || base.String() == "zxx" || base.String() == "mul" {
		return ""
	}
	return tag.String()
}

// sample takes the starts of main blocks, so that one quotation cannot fill it.
func sample(blocks []page.Block, minBytes int) string {
	var prose strings.Builder
	for i := 0; i < len(blocks) && prose.Len() < sampleBytes; i++ {
		block := &blocks[i]
		if holdsProse(block) && len(block.Text) >= minBytes {
			prose.WriteString(strings.ToValidUTF8(block.Text[:min(len(block.Text), sampleBytes/3)], ""))
			prose.WriteByte(' ')
		}
	}
	return prose.String()
}

// hasGrammarOf reports whether a text has as many of a language's function words as its prose has.
func hasGrammarOf(tag, prose string) bool {
	const wordsPerStopWord = 4 // Prose has one in two or three.
	stopWords, words, found := text.StopWords(tag), 0, 0
	if stopWords["the"] && text.BaseLanguage(tag) != "en" {
		return false // The language has no list of its own.
	}
	for word := range strings.FieldsSeq(strings.ToLower(prose)) {
		if words++; stopWords[word] {
			found++
		}
	}
	return found > 1 && found*wordsPerStopWord >= words
}

// rare languages have profiles so like those of common ones that they win on short texts.
var rare = whatlanggo.Options{Blacklist: map[whatlanggo.Lang]bool{
	whatlanggo.Aka: true, whatlanggo.Bho: true, whatlanggo.Ceb: true, whatlanggo.Epo: true, whatlanggo.Hat: true,
	whatlanggo.Ilo: true, whatlanggo.Mai: true, whatlanggo.Nno: true, whatlanggo.Skr: true, whatlanggo.Ydd: true,
}}

// MayBeEnglish is also true of a text that is too short to tell.
func MayBeEnglish(words string) bool {
	if hasGrammarOf("en", words) || isBeyondDetection(words) {
		return true
	}
	guess := detect(words)
	return guess == "" || guess == "en"
}

// isBeyondDetection knows, for a small part of its cost, most of the texts that detect has no answer for.
func isBeyondDetection(words string) bool {
	if isEnough(words) {
		return false
	}
	for language := range text.StopWordLanguages() {
		if hasGrammarOf(language, words) {
			return false
		}
	}
	script := whatlanggo.DetectScript(words)
	return script == nil || likeliestOfScript(script, words) == ""
}

// ForeignBlocks returns the ids of an English page's main blocks that are in another language.
func ForeignBlocks(ctx context.Context, language string, blocks []page.Block) map[string]bool {
	foreign := map[string]bool{}
	for i := 0; i < len(blocks) && text.CountsAsEnglish(language) && ctx.Err() == nil; i++ {
		if block := &blocks[i]; holdsProse(block) && block.Kind != page.KindTable &&
			(len(block.Text) >= minSentenceBytes || sentence.Ends(block.Text)) && !MayBeEnglish(text.Clip(block.Text, sampleBytes)) {
			foreign[block.ID] = true
		}
	}
	return foreign
}

func holdsProse(block *page.Block) bool {
	return block.IsMain() && block.Kind != page.KindCode && block.Role != page.RoleFormula
}

// detect returns the ISO 639 code of a text's language, or "" when in doubt.
func detect(prose string) string {
	guess := whatlanggo.DetectWithOptions(prose, rare)
	if guess.Script == nil {
		return ""
	}
	code := codeOf(guess.Lang)
	if isSure := guess.IsReliable() && isEnough(prose); isSure || hasGrammarOf(code, prose) {
		return code
	}
	return likeliestOfScript(guess.Script, prose)
}

// isEnough is false of a few plain labels, on which trigrams are sure of themselves and wrong.
func isEnough(prose string) bool {
	return len(prose) >= minProseBytes || strings.ContainsFunc(prose, isAccented)
}

// likeliestOfScript settles a short text in a script, other than Latin, that several languages share.
func likeliestOfScript(script *unicode.RangeTable, prose string) string {
	switch {
	case script == unicode.Cyrillic && strings.ContainsAny(prose, "іїєґ"):
		return "uk"
	case script == unicode.Arabic && strings.ContainsAny(prose, "پچژگی"):
		return "fa"
	}
	return map[*unicode.RangeTable]string{unicode.Cyrillic: "ru", unicode.Arabic: "ar", unicode.Devanagari: "hi", unicode.Hebrew: "he"}[script]
}

func isAccented(char rune) bool { return char > unicode.MaxASCII && unicode.IsLetter(char) }

func codeOf(lang whatlanggo.Lang) string {
	if lang == whatlanggo.Pes {
		return "fa"
	}
	return cmp.Or(lang.Iso6391(), lang.Iso6393())
}

// mayBeIn gives the benefit of the doubt to a language that the detector does
// not know, or finds hard to tell from its own guess.
func mayBeIn(tag, guess, prose string) bool {
	base := text.BaseLanguage(tag)
	if guess == base || areKin(guess, base) {
		return true
	}
	// Technical prose in any script is full of Latin names.
	script, _ := language.Make(tag).Script()
	if script.String() != "Latn" && hasOtherScript(prose) && whatlanggo.DetectScript(prose) == unicode.Latin {
		return true
	}
	for lang := range whatlanggo.Langs {
		if codeOf(lang) == base && !rare.Blacklist[lang] {
			return false
		}
	}
	return true
}

// kin are languages that a few hundred letters do not tell apart for sure.
var kin = []string{"da nb sv", "bs hr sl sr mk", "id jv", "be bg mk ru sr uk", "ja zh", "ar fa ur", "hi mr ne"}

func areKin(a, b string) bool {
	return slices.ContainsFunc(kin, func(family string) bool { return strings.Contains(family, a) && strings.Contains(family, b) })
}

func hasOtherScript(prose string) bool {
	return strings.ContainsFunc(prose, func(char rune) bool { return unicode.IsLetter(char) && !unicode.Is(unicode.Latin, char) })
}
