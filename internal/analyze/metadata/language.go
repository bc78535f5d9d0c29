package metadata

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const (
	// sampleBytes of prose tell languages apart; more only takes longer.
	sampleBytes = 1200
	// minSentenceBytes leaves out labels and names, which mislead the detector.
	minSentenceBytes = 60
	// minOverrulingBytes is the least prose that may contradict the page.
	minOverrulingBytes = 100
	// minQuotingWords of the declared language show that it is there.
	minQuotingWords = 4
	undetermined    = "und"
)

// languageOf trusts the page, unless it says nothing or its prose is plainly in another language.
func languageOf(doc *segment.Document, linked linkedData) string {
	meta := doc.Meta
	declared := firstOf(canonicalTag, meta["lang"], meta["content-language"], linked.language, meta["og:locale"], meta["dc.language"], meta["language"])
	prose := sample(doc.Blocks, minSentenceBytes)
	if declared == "" {
		if len(prose) < minOverrulingBytes {
			prose = sample(doc.Blocks, 0)
		}
		return cmp.Or(detect(prose), undetermined)
	}
	if guess := detect(prose); guess != "" && len(prose) >= minOverrulingBytes && !mayBeIn(declared, guess, prose) {
		return guess
	}
	return declared
}

func canonicalTag(declared string) string {
	declared, _, _ = strings.Cut(declared, ",")
	tag, err := language.Parse(strings.TrimSpace(declared))
	if base, confidence := tag.Base(); err != nil || confidence != language.Exact || base.String() == "zxx" || base.String() == "mul" {
		return ""
	}
	return tag.String()
}

// sample takes the starts of main blocks, so that one quotation cannot fill it.
func sample(blocks []page.Block, minBytes int) string {
	var text strings.Builder
	for i := 0; i < len(blocks) && text.Len() < sampleBytes; i++ {
		if block := &blocks[i]; block.IsMain() && block.Kind != page.KindCode && block.Role != page.RoleFormula && len(block.Text) >= minBytes {
			text.WriteString(strings.ToValidUTF8(block.Text[:min(len(block.Text), sampleBytes/3)], ""))
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// mayBeIn gives the benefit of the doubt to a language that the detector does
// not know, or finds hard to tell from its own guess.
func mayBeIn(tag, guess, prose string) bool {
	base, _ := language.Make(tag).Base()
	script, _ := language.Make(tag).Script()
	switch {
	case guess == base.String() || areKin(guess, base.String()):
		return true
	case base.String() != "en" && countCommonWords(prose)[base.String()] >= minQuotingWords:
		// A page may quote more than it says. English is excepted as every template's default.
		return true
	case script.String() != "Latn" && hasOtherScript(prose) && whatlanggo.DetectScript(prose) == unicode.Latin:
		// Technical prose in any script is full of Latin names.
		return true
	}
	return !isDetectable(base.String())
}

// kin are languages that a few hundred letters do not tell apart for sure.
var kin = []string{"da nb nn sv", "bs hr sl sr mk", "id jv", "be bg mk ru sr uk", "ja zh", "ar fa ur", "hi mr ne bh", "he yi"}

func areKin(a, b string) bool {
	for _, family := range kin {
		if strings.Contains(family, a) && strings.Contains(family, b) {
			return true
		}
	}
	return false
}

func hasOtherScript(text string) bool {
	return strings.ContainsFunc(text, func(char rune) bool { return unicode.IsLetter(char) && !unicode.Is(unicode.Latin, char) })
}
