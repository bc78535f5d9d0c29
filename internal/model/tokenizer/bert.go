package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// categorized holds the characters whose category the reference knows. To it, a later one is a letter.
var categorized = rangetable.Assigned("8.0.0")

func inCategory(r rune, categories ...*unicode.RangeTable) bool {
	return unicode.In(r, categories...) && unicode.Is(categorized, r)
}

// ideographs are the blocks that the reference makes a word of each character of.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

type bertNormalizer struct {
	CleanText      bool  `json:"clean_text"`
	SpaceIdeograph bool  `json:"handle_chinese_chars"`
	StripAccents   *bool `json:"strip_accents"` // follows Lowercase when absent
	Lowercase      bool  `json:"lowercase"`
}

func (n bertNormalizer) normalize(text string) string {
	if n.CleanText {
		text = strings.Map(clean, text)
	}
	if n.SpaceIdeograph {
		text = spaceIdeographs(text)
	}
	stripAccents := n.Lowercase
	if n.StripAccents != nil {
		stripAccents = *n.StripAccents
	}
	if stripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if n.Lowercase {
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) // the one capital that becomes two characters
	}
	return text
}

func clean(r rune) rune {
	switch {
	case ' ' <= r && r <= '~':
		return r
	case r == '\t', r == '\n', r == '\r':
		return ' '
	case r == utf8.RuneError, inCategory(r, unicode.Cc, unicode.Cf, unicode.Co):
		return -1
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

func dropAccent(r rune) rune {
	if r > unicode.MaxASCII && inCategory(r, unicode.Mn) {
		return -1
	}
	return r
}

func spaceIdeographs(text string) string {
	spaced := make([]byte, 0, len(text))
	for _, r := range text {
		if unicode.Is(ideographs, r) {
			spaced = append(utf8.AppendRune(append(spaced, ' '), r), ' ')
		} else {
			spaced = utf8.AppendRune(spaced, r)
		}
	}
	return string(spaced)
}

// splitBERT cuts at white space, and makes a word of each punctuation mark.
func splitBERT(text string, emit func(word string)) {
	for field := range strings.FieldsSeq(text) {
		start := 0
		for at, r := range field {
			if !isPunctuation(r) {
				continue
			}
			if start < at {
				emit(field[start:at])
			}
			start = at + utf8.RuneLen(r)
			emit(field[at:start])
		}
		if start < len(field) {
			emit(field[start:])
		}
	}
}

func isPunctuation(r rune) bool {
	if r <= unicode.MaxASCII {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return inCategory(r, unicode.P)
}
