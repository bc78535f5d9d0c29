package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// spelled sets each text as a line, and spells the lines as one paragraph of a document that also has the known words.
func spelled(known string, texts ...string) string {
	s := &sheet{}
	for word := range strings.FieldsSeq(known) {
		s.Words = append(s.Words, geom.Word{Text: word})
	}
	var lines []geom.Phrase
	for _, text := range texts {
		lines = append(lines, geom.NewPhrase([]geom.Word{{Text: text, Style: geom.Style{Size: 10}}}))
	}
	return vocabularyOf([]*sheet{s}).spell(s.block(paragraph, lines...).lines, 0)
}

func TestHyphensAtLineEnds(t *testing.T) {
	for broken, want := range map[string]string{
		"har-|bour":                  "harbour",
		"har\u00ad|bour":             "harbour",
		"co-|pilot":                  "co-pilot",
		"x-|ray":                     "x-ray",
		"forty-|two":                 "forty-two",
		"self-|righting":             "self-righting",
		"self-|ish":                  "selfish",
		"shore-|based":               "shore-based",
		"Anglo-|Dutch":               "Anglo-Dutch",
		"ISO-|9001":                  "ISO-9001",
		"12-|metre":                  "12-metre",
		"state-of-the-|art":          "state-of-the-art",
		"storm-|proof":               "storm-proof",
		"light-|house":               "lighthouse",
		"pre-|and post-war":          "pre- and post-war",
		"ten -|no more":              "ten - no more",
		"1914–|18":                   "1914–18",
		"https://a.example/tide-|up": "https://a.example/tide-up",
		"潮の|満ち":                      "潮の満ち",
	} {
		assert.Equal(t, want, spelled("co-pilot storm proof light house lighthouse", strings.Split(broken, "|")...))
	}
}

func TestRightToLeft(t *testing.T) {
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
		assert.Equal(t, want, spelled("", seen))
	}
}
