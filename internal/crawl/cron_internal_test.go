package crawl

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

var saturdayNoon = time.Date(2026, time.January, 3, 12, 0, 30, 0, time.UTC).In(time.FixedZone("far", 9*60*60))

func TestNextRun(t *testing.T) {
	for line, want := range map[string]string{
		"* * * * *":                      "2026-01-03 12:01:00",
		"0\t6  * * MON-fri":              "2026-01-05 06:00:00",
		"CRON_TZ=Europe/Paris 0 6 * * *": "2026-01-04 05:00:00",
		"0 6 * * 7":                      "2026-01-04 06:00:00",
		"0 6 * * FRI-SUN":                "2026-01-04 06:00:00",
		"0 6 * * 3,1-7/2":                "2026-01-04 06:00:00",
		"0 6 * * 2-7/2":                  "2026-01-06 06:00:00",
		"@daily":                         "2026-01-04 00:00:00",
		"@every 90m":                     "2026-01-03 13:30:30",
	} {
		next, err := nextRun(line, saturdayNoon)
		require.NoError(t, err)
		assert.Equal(t, want, next.Format(time.DateTime), line)
	}
	for line, want := range map[string]string{
		"61 * * * *": "above maximum", "* * * * * *": "5 fields", "daily": "5 fields", "@every 59s": "more often",
		"0 0 * * 8": "above maximum", "0 0 30 2 *": "no such day", "TZ=UTC": "only a time zone", "CRON_TZ=Mars/Base * * * * *": "Mars/Base",
	} {
		_, err := nextRun(line, saturdayNoon)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		assert.ErrorContains(t, err, `schedule is "`+line+`"`)
		assert.ErrorContains(t, err, want)
	}
}

func TestATimeOfDayComesOnceWhenClocksGoBack(t *testing.T) {
	halfPastTwoInParis := time.Date(2026, time.October, 25, 0, 30, 0, 0, time.UTC)
	for line, want := range map[string]string{"30 2 * * *": "2026-10-26 01:30:00", "30 * * * *": "2026-10-25 01:30:00"} {
		next, err := nextRun("CRON_TZ=Europe/Paris "+line, halfPastTwoInParis)
		require.NoError(t, err)
		assert.Equal(t, want, next.Format(time.DateTime), line)
	}
}

func FuzzNextRun(f *testing.F) {
	f.Add("CRON_TZ=Europe/Paris */5 1-3 ? jan 1,2")
	f.Add("@every 1h")
	f.Fuzz(func(t *testing.T, line string) {
		if next, err := nextRun(line, saturdayNoon); err == nil {
			assert.True(t, next.After(saturdayNoon))
		}
	})
}
