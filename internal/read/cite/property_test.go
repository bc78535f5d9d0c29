package cite_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/read/markdown/markdowntest"
)

func checkText(t markdowntest.T, text, quote string) cite.Result {
	doc := segment.ParseText(text)
	results, err := cite.Check(t.Context(), cite.Document{Text: doc.Text, Blocks: doc.Blocks}, []string{quote})
	require.NoError(t, err)
	for _, occurrence := range results[0].Occurrences {
		require.Equal(t, occurrence.Span.In([]rune(doc.Text)), occurrence.Text)
		require.NotEmpty(t, occurrence.Block)
	}
	return results[0]
}

func TestCheck_FindsWhatAPlainSearchForWordsFinds(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "a", "b", "ab", "5", "15", "1.5", "-5", "5%", "½", "can't", "can", "é"})
	rapid.Check(t, func(t *rapid.T) {
		text, quote := rapid.SliceOfN(word, 1, 30).Draw(t, "text"), rapid.SliceOfN(word, 1, 3).Draw(t, "quote")
		want := 0
		for i := 0; i+len(quote) <= len(text); i++ {
			if slices.Equal(text[i:i+len(quote)], quote) {
				want, i = want+1, i+len(quote)-1
			}
		}
		result := checkText(t, strings.Join(text, " "), strings.Join(quote, " "))
		require.Equal(t, want > 0, result.Verified)
		if want > 0 {
			require.Len(t, result.Occurrences, want)
		}
	})
}

// digitsOf is what no verified quote may differ in.
func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, norm.NFKD.String(text))
}

func FuzzCheck(f *testing.F) {
	f.Add("It rose by 1.5% in “May”, not 15%.", `1.5% in "may"`)
	f.Add("共有十五人。10³ of 1½", "十五人 … 10^3")
	f.Add("a_b *c* -$5\n\n2. x", `\*c\* -$5`)
	f.Fuzz(func(t *testing.T, text, quote string) {
		if strings.TrimSpace(quote) == "" || len(quote) > cite.MaxQuoteChars || strings.Contains(quote, "<!--") {
			return
		}
		result := checkText(t, text, quote)
		require.Equal(t, result.Match == cite.MatchAbsent, len(result.Occurrences) == 0)
		for _, occurrence := range result.Occurrences {
			if result.Verified && len(occurrence.Skipped) == 0 {
				require.Equal(t, digitsOf(quote), digitsOf(occurrence.Text))
			}
		}
	})
}
