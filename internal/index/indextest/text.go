package indextest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

const (
	foxes    = "Quick brown foxes were running past the mill."
	brown    = "A brown and rather quick heron."
	settings = "The configuration lives in one file."
	cpp      = "Templates make C++ slow to compile."
	plainC   = "Pointers make C hard to learn."
	sharp    = "Generics came early to C#."
	joinCall = "Call os.path.join(a, b) for portability."
	joinPath = "Join the path that your OS suggests."
	tokyo    = "東京都の人口は約千四百万人です。"
	kyoto    = "京都には古い寺が多い。"
	seoul    = "서울은 대한민국의 수도이다."
	bangkok  = "กรุงเทพเป็นเมืองหลวง"
	moscow   = "Новые книги лежат на столе."
	delhi    = "दिल्ली भारत की राजधानी है।"
	cafe     = "Un café près de la Straße."
	hamlet   = "To be or not to be"
	tides    = "Tides rise because the moon pulls on the oceans."
	columns  = "left\tright\nbelow"
	serial   = "Serial AB1234 is recalled."
)

var prose = []string{
	foxes, brown, settings, cpp, plainC, sharp, joinCall, joinPath, tokyo, kyoto, seoul, bangkok, moscow, delhi,
	cafe, hamlet, tides, columns, serial,
}

func checkWords(t *testing.T, s *shelf) {
	s.put(t, Page("https://example.com/", "Miscellany", prose...))
	for _, test := range []struct {
		name, query string
		want        []string
	}{
		{"AllWordsInAnyOrder", "brown quick", []string{foxes, brown}},
		{"AnyCase", "HERON", []string{brown}},
		{"Stem", "fox runs", []string{foxes}},
		{"RussianStem", "книга", []string{moscow}},
		{"OneTypo", "herno", []string{brown}},
		{"TypoInAnInflectedWord", "runnnig foxes", []string{foxes}},
		{"TwoTypos", "konfiguratoin", []string{settings}},
		{"NoTypoInANumber", "AB1235", nil},
		{"Prefix", "quick her", []string{brown}},
		{"PrefixLongerThanTheStem", "configurati", []string{settings}},
		{"NoPrefixAfterASpace", "conf ", nil},
		{"Phrase", `"quick brown"`, []string{foxes}},
		{"PhraseInCurlyQuotes", `“quick brown”`, []string{foxes}},
		{"PhraseWithStopWords", `"past the mill"`, []string{foxes}},
		{"PhraseOutOfOrder", `"brown quick"`, nil},
		{"PhraseWithAnUnknownWord", `"quick unicorn"`, nil},
		{"PhraseAndWord", `"quick brown" heron`, []string{foxes}},
		{"TwoPhrases", `"quick brown" "rather quick"`, nil},
		{"PhraseInAQuestion", `where is the "rather quick" brown bird?`, []string{brown}},
		{"LongPhraseWithOneWrongWord", `"tides rise because the sun pulls on the oceans"`, nil},
		{"QuotesInPastedProse", `the moon pulls oceans, so tides "climb up" and rise daily`, []string{tides}},
		{"OpenQuote", `"brown qui`, []string{foxes, brown}},
		{"PlusPlus", "c++", []string{cpp}},
		{"Sharp", "C#", []string{sharp}},
		{"LoneLetter", "c ", []string{plainC}},
		{"DottedName", "os.path.join", []string{joinCall}},
		{"EndOfADottedName", "path.join", []string{joinCall}},
		{"UnfinishedDottedName", "os.path.j", []string{joinCall}},
		{"PartsOfADottedName", "join path", []string{joinCall, joinPath}},
		{"DashIsNotAnOperator", "quick -heron", []string{brown}},
		{"Japanese", "人口", []string{tokyo}},
		{"JapaneseInsideARun", "東京都", []string{tokyo}},
		{"OneIdeograph", "寺", []string{kyoto}},
		{"JapanesePhrase", `"古い寺"`, []string{kyoto}},
		{"KoreanWithoutItsParticle", "대한민국", []string{seoul}},
		{"Thai", "เมือง", []string{bangkok}},
		{"Hindi", "भारत", []string{delhi}},
		{"NoAccents", "cafe pres strasse", []string{cafe}},
		{"OnlyStopWords", "to be or not to be", []string{hamlet}},
		{"WordAfterATab", "right", []string{columns}},
		{"BothOfTwoWords", "heron mill", nil},
		{"MostOfThreeWords", "tides moon xylophone", []string{tides}},
		{"TitleAloneMakesNoSegmentAHit", "miscellany", nil},
		{"UnknownWord", "xylophone", nil},
		{"NoWords", "?!", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			assert.ElementsMatch(t, test.want, s.texts(t, index.Query{Text: test.query}))
		})
	}
}

func checkRanking(t *testing.T, s *shelf) {
	s.put(t,
		Page("https://example.com/body", "In the body", "Notes", "Glaciers carve valleys."),
		Page("https://example.com/heading", "In a heading", "# Glaciers", "Ice carves valleys."),
		Page("https://example.com/title", "Glaciers", "Notes", "Ice carves valleys."),
		Page("https://example.com/prose", "Miscellany", prose...),
		Page("https://example.com/cats", "Pets", "The catalogue.", "The cat.", "Red paint on wine glasses.", "Glasses of red wine."),
	)
	t.Run("TitleThenHeadingThenBody", func(t *testing.T) {
		assert.Equal(t, []string{"Glaciers", "In a heading", "In the body"}, s.titles(t, index.Query{Text: "glaciers"}))
	})
	for _, test := range []struct{ name, query, want string }{
		{"HeadingFirst", "glaciers", "Glaciers"},
		{"WholeWordBeforeCompletion", "cat", "The cat."},
		{"NeighboursFirst", "red wine", "Glasses of red wine."},
		{"Question", "Why do the tides of the sea rise every day?", tides},
		{"QuestionWithATypo", "why do the ocaens swell?", tides},
		{"JapaneseQuestion", "東京都の人口はどのくらいですか", tokyo},
		{"WholeSentence", foxes, foxes},
	} {
		t.Run(test.name, func(t *testing.T) {
			hits := s.segments(t, index.Query{Text: test.query}).Items
			require.NotEmpty(t, hits)
			assert.Equal(t, test.want, hits[0].Text)
			assert.Positive(t, hits[0].Score)
			assert.GreaterOrEqual(t, hits[0].Score, hits[len(hits)-1].Score)
		})
	}
}

func checkHighlights(t *testing.T, s *shelf) {
	s.put(t, Page("https://example.com/", "Miscellany", append([]string{"😀 𝒳 marks the spot"}, prose...)...))
	for query, want := range map[string][]string{
		"fox runs":        {"foxes", "running"},
		"herno":           {"heron"},
		"configurati":     {"configuration"},
		`"past the mill"`: {"past the mill"},
		"os.path.join":    {"os.path.join"},
		"c++":             {"C++"},
		"東京都":             {"東京都"},
		"cafe":            {"café"},
		"spot":            {"spot"},
	} {
		t.Run(query, func(t *testing.T) {
			hits := s.segments(t, index.Query{Text: query}).Items
			require.Len(t, hits, 1)
			var marked []string
			for _, highlight := range hits[0].Highlights {
				assert.Equal(t, "text", highlight.Field)
				marked = append(marked, highlight.Span.In([]rune(hits[0].Text)))
			}
			assert.Equal(t, want, marked)
		})
	}
}

func checkOddQueries(t *testing.T, s *shelf) {
	inside, outside := Page("https://inside.example/", "Inside", prose...), Page("https://outside.example/", "Outside", prose...)
	s.put(t, inside, outside)
	for _, query := range []string{
		"", " ", "*", "**", `"`, `""`, `" "`, `"""`, "-", "-quick", "`", `\`, "quick\\", "a:b", "(quick", "[1..2]", "quick && || brown",
		"\x00", "quick\x00brown", "\xff\xfe", "\u0301", "\u202e", "😀", "ʹ", "ー", "%s%n", "/.*/", "quick~9^9", "_", "a_", "+", "#",
		strings.Repeat("a", 100_000), strings.Repeat("quick ", 20_000), strings.Repeat(`"a b" `, 5_000), strings.Repeat("東京", 5_000),
		strings.Join(prose, " "), `"` + strings.Join(prose, " ") + `"`, strings.Repeat("a.", 5_000),
		"abcdefghijklmnopqrstuvwxyzαβγδ", "абвгдежзиклмнопрстуфхцчшщъыьэю", "აბგდევზთიკლმნოპჟრსტუფქღყშჩ", "𐐨𐐩𐐪𐐫𐐬𐐭𐐮𐐯𐐰𐐱𐐲𐐳𐐴𐐵𐐶𐐷𐐸𐐹𐐺𐐻",
	} {
		for _, hit := range s.segments(t, index.Query{Text: query, Host: "inside.example", Facets: []string{"host"}}).Items {
			assert.Equal(t, page.IDOf("https://inside.example/"), hit.PageID, "%.40q", query)
		}
	}
}
