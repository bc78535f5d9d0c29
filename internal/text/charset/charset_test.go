package charset_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/htmlindex"

	"semantic-browser/internal/text/charset"
)

func TestDecode(t *testing.T) {
	longHead := "<head><style>" + strings.Repeat("p{}", 1000) + "</style>"
	for _, test := range []struct{ name, data, contentType, encoding, suffix string }{
		{"MarkBeatsHeader", "\xef\xbb\xbfé", "text/html; charset=koi8-r", "utf-8", "é"},
		{"UTF16", "\xff\xfea\x00\xe9\x00", "", "utf-16le", "aé"},
		{"HeaderBeatsMeta", "<meta charset=utf-8>\xb1", `TEXT/HTML;Charset="Latin2"`, "iso-8859-2", "ą"},
		{"UnknownHeaderLabelIgnored", "<meta charset=latin2>\xb1", "text/html; charset=none", "iso-8859-2", "ą"},
		{"Pragma", `<meta content="text/html; charset=sjis" http-equiv=Content-Type>` + "\x82\xa0", "text/html", "shift_jis", "あ"},
		{"MetaLateInHead", longHead + "<meta charset=latin2>\xb1", "text/html", "iso-8859-2", "ą"},
		{"MetaInCommentIgnored", "<!-- <meta charset=latin2> -->é", "text/html", "utf-8", "é"},
		{"MetaInPlainTextIgnored", "<meta charset=latin2>é", "text/plain", "utf-8", "é"},
		{"DeclaredUTF16MeansUTF8", "<meta charset=utf-16>é", "text/html", "utf-8", "é"},
		{"Latin1MeansWindows1252", "\x93a\x94", "text/html; charset=iso-8859-1", "windows-1252", "“a”"},
		{"UndeclaredUTF8", strings.Repeat("a", 5000) + "é", "", "utf-8", "é"},
		{"UndeclaredUTF8WithStrayByte", strings.Repeat("déjà vu à côté", 9) + "\xe9", "", "utf-8", "côté\ufffd"},
	} {
		t.Run(test.name, func(t *testing.T) {
			text, encoding := charset.Decode([]byte(test.data), test.contentType)
			assert.Equal(t, test.encoding, encoding.Name)
			assert.True(t, strings.HasSuffix(text, test.suffix), text)
			assert.NotContains(t, text, "\ufeff")
		})
	}
}

func TestDecodeGuessesUndeclaredLegacyText(t *testing.T) {
	start := "<style>" + strings.Repeat("p{}", 5000) + "</style><p>"
	const japanese = "今日は天気がいいので、公園まで歩いていきました。そこで友達と会って、いっしょに昼ご飯を食べてから、図書館で本を読みました。"
	const russian = "Сегодня хорошая погода, и мы пошли гулять в старый парк."
	for _, test := range []struct{ encoding, text string }{
		{"shift_jis", japanese},
		{"euc-jp", japanese},
		{"euc-kr", "오늘은 날씨가 좋아서 우리는 공원에 가기로 했습니다."},
		{"gb18030", "今天的天气很好，我们就一起到公园里去看花了。"},
		{"big5", "今天的天氣很好，我們就一起到公園裡去看花了。"},
		{"windows-1251", russian},
		{"koi8-r", russian},
		{"windows-1250", "Příliš žluťoučký kůň se na louce pásl, a proto jsme ho přivedli zpátky do stáje."},
		{"windows-1250", "Wczoraj poszliśmy do parku, ponieważ świeciło słońce i nie było żadnych chmur na niebie."},
		{"windows-1252", "L'été dernier, à Besançon, l'élève a créé une œuvre très réussie, et les gens de la ville sont venus pour la voir."},
		{"windows-1252", "A informação e as condições não são razões; a ação, a lição e a nação também não."},
		{"windows-1252", "Hän päättää jäädä tänään; sää määrää, mitä näistä pääsee äänestämään."},
	} {
		t.Run(test.encoding, func(t *testing.T) {
			encoding, err := htmlindex.Get(test.encoding)
			require.NoError(t, err)
			data, err := encoding.NewEncoder().Bytes([]byte(start + test.text))
			require.NoError(t, err)
			text, found := charset.Decode(data, "text/html")
			assert.Equal(t, start+test.text, text)
			assert.True(t, found.Guessed)
		})
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("<meta charset='euc-jp'>\xa4\xa2"), "text/html")
	f.Add([]byte("\xfe\xff\xd8"), "text/plain; charset=iso-2022-kr")
	f.Fuzz(func(t *testing.T, data []byte, contentType string) {
		text, encoding := charset.Decode(data, contentType)
		assert.True(t, utf8.ValidString(text))
		assert.NotEmpty(t, encoding.Name)
	})
}
