package entities

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/until"
)

func startsUpper(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

func hasUpper(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func isLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r) && !hasUpper(s)
}

func isUpper(s string) bool { return hasUpper(s) && !strings.ContainsFunc(s, unicode.IsLower) }

func isPunctuation(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return !unicode.IsLetter(r) && !unicode.IsNumber(r)
}

// allOrdinary reports whether nothing but capitals could make the words a name.
func allOrdinary(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool {
		return hasLetter(w.text) && len(w.text) > 1 && tagger.UsageOf(w.folded) != tagger.Ordinary
	})
}

func isUsuallyCapitalised(w word) bool { return tagger.UsageOf(w.folded) == tagger.Capitalised }

// habits record how one page uses its words.
type habits struct {
	small  map[string]bool // written in small letters, in prose
	code   map[string]bool // written as code
	jargon map[string]bool // short for common words: "free cash flow (FCF)"
}

func habitsOf(ctx context.Context, passages []*passage) habits {
	h := habits{small: map[string]bool{}, code: map[string]bool{}, jargon: map[string]bool{}}
	for _, p := range passages {
		for i, w := range until.Done(ctx, p.words) {
			switch {
			case w.code:
				h.code[w.text] = true
			case w.text == w.folded:
				h.small[w.text] = true
			case p.definesJargon(i):
				h.jargon[w.text] = true
			}
		}
	}
	return h
}

// commonAcronyms are everyday nouns, for all their capitals.
var commonAcronyms = setOf(strings.ToLower(`AI API ATM B2B CD CEO CFO CLI CMS CPU CRM CTO DIY DNA DNS DVD ERP ETF FAQ FTP GDP GPS GPU GUI
	HD HDMI HR HTTP HTTPS HVAC IDE IP IPO KPI LCD LED LLM OS PC PDF PR RAM RFC ROI SaaS SDK SEO SKU SMS SMTP SSD SSL
	SUV TCP TLS TV UI URL USB UX VAT VPN`))

// isJargon reports whether a word is short for common words. "Ram" may be a name.
func (h habits) isJargon(w word) bool {
	singular := strings.ToLower(strings.TrimSuffix(w.text, "s"))
	return h.jargon[w.text] || (commonAcronyms[w.folded] || commonAcronyms[singular]) && (isLower(w.text) || hasUpper(w.text[1:]))
}

// definesJargon reports whether a word is an acronym in brackets, of the words
// in small letters before it.
func (p *passage) definesJargon(i int) bool {
	const farthest = 8 // words, hyphens included
	if p.wordAt(i-1) != "(" || !isLower(p.wordAt(i-2)) {
		return false
	}
	for first := i - 2; first >= max(i-farthest, 0); first-- {
		if abbreviates(p.words[i].text, p.text(first, i-1)) {
			return true
		}
		if hasUpper(p.words[first].text) {
			break
		}
	}
	return false
}

// alsoSmall reports whether the page has each of the words in small letters too.
func (h habits) alsoSmall(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !h.small[w.folded] })
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
