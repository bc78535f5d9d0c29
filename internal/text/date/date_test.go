package date_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/text/date"
)

func TestParse(t *testing.T) {
	for _, row := range []string{
		"en|Published Mar. 5th, 2024", "en|Tuesday, 5 March 2024 at 9:00", "en|the 5th of March, 2024", "en|5-Mar-2024",
		"|2024-03-05T09:00:00", "|20240305", "|/2024/03/05/", "|05.03.2024", "en-GB|05/03/2024", "fr|05/03/2024",
		"es|5 de marzo de 2024", "ca|5 de març de 2024", "de|5. Mrz 2024", "tr|5 Mart 2024 Salı", "en|5 Mart 2024",
		"fi|5. maaliskuuta 2024", "cs|5. března 2024", "cs|5 Březen 2024", "pl|5 marca 2024", "hr|5. ožujka 2024.",
		"hu|2024. március 5.", "lt|2024 m. kovo 5 d.", "lv|2024. gada 5. marts", "el|5 Μαρτίου 2024", "uk|5 березня 2024",
		"he|5 במרץ 2024", "ar|٥ مارس ٢٠٢٤", "hi|5 मार्च 2024", "th|5 มีนาคม 2567", "vi|ngày 5 tháng 3 năm 2024",
		"id|5 Maret 2024", "ro|5 martie 2024", "ja|2024年3月5日", "ko|2024년 3월 5일", "ko|2024. 3. 5.",
	} {
		language, text, _ := strings.Cut(row, "|")
		assert.Equal(t, "2024-03-05", date.Parse(text, language), row)
	}
	assert.Equal(t, "2024-03-05T09:00:00+01:00", date.Parse("2024-03-05T09:00:00+0100", ""))
	assert.Equal(t, "2024-10-05", date.Parse("5. listopada 2024.", "hr"))
	assert.Equal(t, "2024-11-05", date.Parse("5 listopada 2024", "pl"))
}

func TestParse_NoDateRatherThanAWrongOne(t *testing.T) {
	for _, text := range []string{
		"05/03/2024", "5 listopada 2024", "2023-02-30", "0001-01-01T00:00:00Z", "1970-01-01", "9999-12-31",
		"March 2024", "5 markets 2024", "3 4 2024", "1:30 2024",
	} {
		assert.Empty(t, date.Parse(text, "en-US"), text)
	}
}

func TestStrip(t *testing.T) {
	same := func(a, b string) bool { return date.Strip(a, "en") == date.Strip(b, "en") }
	assert.True(t, same("Built Monday, 4 March 2024 9:15 am", "Built Friday, 12 April 2024 14:02"))
	assert.True(t, same("© Quay Goods 2019–2024", "© Quay Goods 2019–2025"))
	assert.True(t, same("As of 05/03/2024", "As of 06/03/2024"))
	assert.False(t, same("© 2024. Call 555 0100", "© 2025. Call 555 0199"))
	assert.False(t, same("Now $2024", "Now $2025"))
}

func FuzzFind(f *testing.F) {
	f.Add("5 de marzo de 2024, 2024年3月5日", "es")
	f.Fuzz(func(t *testing.T, text, language string) {
		end := 0
		for _, match := range date.Find(text, language) {
			require.True(t, end <= match.Start && match.Start < match.End && match.End <= len(text))
			end = match.End
		}
	})
}
