package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/text"
)

func TestTokens(t *testing.T) {
	for input, want := range map[string]string{
		"Running\tfoxes, Python's":        "run fox python",
		"C++11 c# g++ a++b issue#4":       "c++ 11 c# g++ a b issu 4",
		"os.path.join":                    "os path ospath os_path join pathjoin ospathjoin path_join",
		"std::vector a.__b__ c...d":       "std vector std_vector a b a_b c d",
		"high-speed and/or":               "high speed highspe and or",
		"ＦＵＬＬ ﬁn Cafe\u0301 soft\u00adhy": "full fin cafe softhi",
		"Łódź İzmir ΆΛΦΑΣ":                "lodz izmir αλφασ",
		"Go言語で":                           "go 言 言語 語 語で で",
		"ﾃﾞｰﾀ":                            "デ デー ー ータ タ",
		"Vue.js 22.59 COVID-19":           "vue js vuej vue_js 22 59 22_59 covid 19 covid19",
		"السفينة سفينة لسفينة":            "سفين سفين لسفين سفين",
		"הספינה בספינה":                   "ספינה בספינה ספינה",
		"مـــلک ملك ۱۴۰۲ ١٤٠٢":            "ملك ملك 1402 1402",
		"寺、山":                             "寺 山",
		"😀 \xff \u0301":                   "",
		strings.Repeat("7", 500):          strings.Repeat("7", 80),
	} {
		var terms []string
		for token := range text.Tokens(input) {
			terms = append(terms, token.Term)
		}
		assert.Equal(t, want, strings.Join(terms, " "), "%.40q", input)
	}
}

func TestTokensIn(t *testing.T) {
	for language, want := range map[string]string{"de-AT": "rathaus haus", "en": "rathaus"} {
		var terms []string
		for token := range text.TokensIn(language, "Rathaus") {
			terms = append(terms, token.Term)
		}
		assert.Equal(t, want, strings.Join(terms, " "))
	}
}

func TestBM25(t *testing.T) {
	corpus := text.Corpus{Documents: 1000, MeanLength: 10}
	assert.InDelta(t, 4.5574, corpus.Rarity(10), 1e-4)
	assert.Positive(t, corpus.Rarity(1000))
	assert.InDelta(t, 1, corpus.Strength(1, 10), 1e-9)
	assert.InDelta(t, 4.4/4.1, corpus.Strength(2, 20), 1e-9)
}

func TestIsUnspaced(t *testing.T) {
	for _, char := range "語かカーｰกລក" {
		assert.True(t, text.IsUnspaced(char), "%c", char)
	}
	for _, char := range "aяع한。1" {
		assert.False(t, text.IsUnspaced(char), "%c", char)
	}
}
