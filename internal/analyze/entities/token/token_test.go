package token_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/entities/token"
)

func TestSplit(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"Empty":                  {" \n\u00a0\u200b", ""},
		"PunctuationStandsAlone": {"Hello, (world)!", "Hello , ( world ) !"},
		"HyphenEndsAName":        {"London-based", "London - based"},
		"PossessiveEndsAName":    {"Ada's O’Brien’s don't 'sun'", "Ada 's O’Brien ’s don't ' sun '"},
		"InitialsKeepTheirStops": {"J. R. Smith of the U.S. left.", "J. R. Smith of the U.S. left ."},
		"ProductsStayWhole":      {"AT&T, Node.js, C++ and C#", "AT&T , Node.js , C++ and C#"},
		"NumbersStayWhole":       {"3.11 at 10:30, 1,000", "3.11 at 10:30 , 1,000"},
		"MissingSpaceIsMended":   {"ended.Then", "ended . Then"},
		"AddressesStayWhole":     {"(https://example.com/a?b=c), ada@example.com.", "( https://example.com/a?b=c ) , ada@example.com ."},
		"UnspacedScriptIsSplit":  {"東京のSony", "東 京 の Sony"},
	} {
		t.Run(name, func(t *testing.T) {
			var words []string
			for _, tok := range token.Split(tc.text) {
				words = append(words, tok.In(tc.text))
			}
			assert.Equal(t, tc.want, strings.Join(words, " "))
		})
	}
}

func TestFold(t *testing.T) {
	for word, want := range map[string]string{
		"NASA": "nasa", "Zürich": "zurich", "Zu\u0308rich": "zurich", "O’Brien": "o'brien", "Ber\u00adlin": "berlin",
	} {
		assert.Equal(t, want, token.Fold(word))
	}
}

// The model's tables are indexed by these values: if they change, it must be trained again.
func TestFeaturesMatchTheModel(t *testing.T) {
	assert.Equal(t, uint32(222254917), token.Key("mccain"))
	assert.Equal(t, 443, token.Shape("McCain"))
	assert.Equal(t, [6]int{8991, 8359, 5965, 5050, 15024, 14133}, token.Pieces("mccain"))
}

func FuzzSplit(f *testing.F) {
	f.Add("Ada's U.S. https://example.com C++ 東京 \xff www.")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, tok := range token.Split(text) {
			require.LessOrEqual(t, end, tok.Start)
			require.Less(t, tok.Start, tok.End)
			require.NotContains(t, tok.In(text), " ")
			end = tok.End
		}
	})
}
