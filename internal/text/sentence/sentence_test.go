package sentence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/text/sentence"
)

// Each case is a text with "|" where a sentence ends.
var cases = map[string]string{
	"BreaksAtTerminalMarks":     "It rained.| Did it stop?| No!| We left.",
	"KeepsTitles":               "Dr. Okafor met Prof. Lind on Mt. Kenya.| They talked.",
	"KeepsInitials":             "J. R. R. Tolkien joined the U.S. Army.| He left the U.S.| Then he wrote.",
	"KeepsCompanies":            "Acme Inc. Chairman Lee quit Acme Inc.| The shares fell.",
	"KeepsInstitutions":         "The Natl. Inst. Board met the Acme Mfg. Co. in May.| It paid the Govt.| Then it left.",
	"KeepsLabelledNumbers":      "See Fig. 3 of Jan. 5, p. 12.| She said no.| Anna agreed.",
	"KeepsConnectives":          "Some cities, e.g. Oslo, are cold, i.e. Nordic.",
	"KeepsDecimalsAndAddresses": "Version 3.11 is at python.org/a?b=1 for $1.50.| It has 12.| Users like it.",
	"KeepsListNumbers":          "1. Open the lid.| 2.1. Pour.",
	"KeepsClosingQuotes":        `He said "stop."| "Why?" she asked.| (It was late.)| Nobody knew.`,
	"KeepsFootnoteMarks":        "It fell.[1][2]| It rose. [3]| It held.[citation needed]| It sank.²| It lay.(4)| The end.",
	"BreaksBeforeIdentifiers":   "It closes the file.| os.open() does not.| iPhones do.",
	"BreaksAfterUnits":          "It boils at 100 °C.| Water is wet.",
	"KeepsEllipses":             "Well... maybe […] Paris.| Yes.",
	"BreaksAtShortLines":        "Acme Ltd|\n12 High Street|\n\nopen daily",
	"JoinsWrappedLines":         "The committee met on Tuesday.| It then heard from the ambassador of\r\nFrance, who\r\nspoke.",
	"German":                    "Am 3. Oktober kamen z. B. Gäste bzw. Freunde.| „Gut.“| Es war im 19. Jahrhundert.",
	"French":                    "Il a dit : « Non. »| M. Dupont est parti !| Voilà.",
	"Spanish":                   "La Sra. Ruiz llegó.| ¿Cuándo?| ¡Ayer!",
	"Russian":                   "А. С. Пушкин родился в Москве.| Он поэт.",
	"Chinese":                   "今天下雨。|他说：“走吧！”|我们走了?|好。",
	"Japanese":                  "「行く。」と言った。|雨だ。",
	"Korean":                    "비가 온다.| 집에 가자.",
	"Hindi":                     "यह घर है।| वह बड़ा है।",
	"Arabic":                    "هل أنت هنا؟| نعم.",
	"Thai":                      strings.Repeat("ฝนตก", 20) + "| วันนี้ อากาศดี",
}

func TestSplit(t *testing.T) {
	for name, marked := range cases {
		t.Run(name, func(t *testing.T) {
			var want, got []string
			for part := range strings.SplitSeq(marked, "|") {
				want = append(want, strings.TrimSpace(part))
			}
			text := strings.ReplaceAll(marked, "|", "")
			for _, bytes := range sentence.Split(text) {
				got = append(got, bytes.In(text))
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestEndsAndAsks(t *testing.T) {
	assert.True(t, sentence.Ends(`He said "no."`))
	assert.True(t, sentence.Ends("雨だ。"))
	assert.False(t, sentence.Ends("Read more:"))
	assert.True(t, sentence.Asks("„Warum?“"))
	assert.False(t, sentence.Asks("Because."))
}

func TestTokens(t *testing.T) {
	var got []string
	for _, token := range sentence.Tokens("It’s “1,200.5” km") {
		got = append(got, token.Lower)
	}
	assert.Equal(t, []string{"it's", `"`, "1,200.5", `"`, "km"}, got)
}

func FuzzSplit(f *testing.F) {
	for _, text := range cases {
		f.Add(strings.ReplaceAll(text, "|", ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		covered := 0
		for _, bytes := range sentence.Split(text) {
			require.Empty(t, strings.TrimSpace(text[covered:bytes.Start]), "text was lost")
			require.NotEmpty(t, bytes.In(text))
			require.Equal(t, strings.TrimSpace(bytes.In(text)), bytes.In(text))
			covered = bytes.End
		}
		require.Empty(t, strings.TrimSpace(text[covered:]), "text was lost")
	})
}
