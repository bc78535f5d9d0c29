package pdf

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestLayoutReadsRightToLeft(t *testing.T) {
	// Each text is given in parts from left to right; a part in Hebrew or Arabic stands reversed.
	for want, parts := range map[string][]string{
		"שלום עולם.":                {".", "שלום עולם"},
		"עלה 12.5% בשנת 2023, 2024": {"2024 ,2023 ", "בשנת", " 12.5% ", "עלה"},
		"קניתי (Mac mini 4) אתמול":  {"אתמול", " (Mac mini 4) ", "קניתי"},
		"بنسبة 15%":                 {"%15 ", "بنسبة"},
		"They say שלום עולם here.":  {"They say ", "שלום עולם", " here."},
		"سلام ٢٠٢٣":                 {"٢٠٢٣ ", "\ufeb3\ufefc\ufee1"},
	} {
		var seen string
		for _, part := range parts {
			chars := []rune(part)
			if isRightToLeft(chars[0]) {
				slices.Reverse(chars)
			}
			seen += string(chars)
		}
		layout := parseLayout(strings.NewReader("<page><block><line><word>" + seen + "</word></line></block></page>"))
		assert.Equal(t, want, layout.pages[0][0][0].text)
	}
}

func TestJoinWordsSpellsPowersAndIndices(t *testing.T) {
	word := func(text string, left float64) pdfLine {
		return pdfLine{text: text, left: left, right: left + 10, top: 100, height: 13}
	}
	small := func(text string, left, top float64) pdfLine {
		return pdfLine{text: text, left: left, right: left + 10, top: top, height: 10}
	}
	for want, words := range map[string][]pdfLine{
		"10^3, m":  {word("10", 0), small("3", 10, 97), word(",", 20), word("m", 34)},
		"H2O":      {word("H", 0), small("2", 10, 105), word("O", 20)},
		"1 A note": {small("1", 0, 97), word("A", 10), word("note", 24)},
		"10 3":     {word("10", 0), word("3", 10)},
	} {
		assert.Equal(t, want, joinWords(words))
	}
}

func FuzzLayout(f *testing.F) {
	f.Add(`<page><block><line xMin="1" xMax="9" yMin="0" yMax="2"><word>a-</word></line><line><word>b</word></line></block></page>`)
	f.Fuzz(func(t *testing.T, output string) {
		layout := parseLayout(strings.NewReader(output))
		body := reflow(layout.pages)
		assert.True(t, utf8.ValidString(body))
		assert.Equal(t, len(layout.pages), strings.Count(body, "<section "))
	})
}
