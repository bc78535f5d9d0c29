package words_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/index/words"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

func TestParse(t *testing.T) {
	for name, test := range map[string]struct {
		text     string
		words    []words.Word
		question bool
	}{
		"LastWordMayBeUnfinished":  {"foxes ru", []words.Word{{Term: "fox", Form: "foxes", Typos: 1}, {Term: "ru", Form: "ru", Prefix: true}}, false},
		"ShortQueryKeepsStopWords": {"the who ", []words.Word{{Term: "the", Form: "the"}, {Term: "who", Form: "who"}}, false},
		"QuestionDropsStopWords":   {"what is gil?", []words.Word{{Term: "gil", Form: "gil"}}, true},
		"QuotedQuestionIsAPhrase":  {`"what is love"`, []words.Word{{Term: "love", Form: "love", Quoted: true}}, false},
		"PairStandsForItsParts": {
			"os.pa",
			[]words.Word{{Term: "os", Form: "os", Optional: true}, {Term: "pa", Form: "pa", Optional: true}, {Term: "os_pa", Form: "os_pa", Prefix: true, Typos: 1}},
			false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			query := words.Parse(test.text)
			assert.Equal(t, test.words, query.Words)
			assert.Equal(t, test.question, query.Question)
		})
	}
}

func TestHighlighterStopsAtItsLimit(t *testing.T) {
	query := words.Parse("é")
	assert.Equal(t, []page.Span{{0, 1}, {2, 3}}, words.NewHighlighter(&query, nil).Find("é e É", 2))
}

// checkInvariants holds for any query and any text.
func checkInvariants(t require.TestingT, typed, field string) {
	for token := range text.Tokens(field) {
		require.True(t, token.Start < token.End && token.End <= len(field))
		require.True(t, utf8.ValidString(token.Term))
		// Typesense reads these as syntax in a query.
		require.False(t, strings.ContainsAny(token.Term+token.Form, " \n\"`*-"), "%q", token.Form)
	}
	query := words.Parse(typed)
	require.LessOrEqual(t, len(query.Words), words.MaxWords)
	end := -1
	for _, span := range words.NewHighlighter(&query, nil).Find(field, 10) {
		require.True(t, end < span.Start() && span.Start() < span.End() && span.End() <= utf8.RuneCountInString(field))
		end = span.End()
	}
}

func TestInvariants(t *testing.T) {
	pieces := rapid.OneOf(rapid.SampledFrom([]string{"a", "runs", " ", ".", "_", `"`, "++", "'s", "東", "ก", "\u0301", "\xff"}), rapid.StringN(0, 2, -1))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		checkInvariants(t, text, text)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`"os.path" c++ 東京`, "Call os.path.join from C++ in 東京都.")
	f.Add("ﷺ ½ ŉ", "ﷺ ½ ŉ ㈱ ｶﾞ ำ 각")
	f.Fuzz(func(t *testing.T, typed, field string) { checkInvariants(t, typed, field) })
}
