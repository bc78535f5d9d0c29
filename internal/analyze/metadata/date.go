package metadata

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// publishedTags are the meta tags that hold a date of publication, most trusted first.
var publishedTags = []string{
	"article:published_time", "citation_publication_date", "citation_date", "datepublished", "og:published_time", "article:published",
	"dc.date.issued", "dcterms.issued", "dcterms.created", "pubdate", "publishdate", "publish-date", "publish_date",
	"parsely-pub-date", "sailthru.date", "dc.date", "dcterms.date", "date",
}

func published(meta map[string]string, linked linkedData, shown byline, address string) string {
	candidates := []string{linked.published}
	for _, tag := range publishedTags {
		candidates = append(candidates, meta[tag])
	}
	return firstOf(parseDate, append(append(candidates, shown.dates...), dateInPath.FindString(address))...)
}

var zonedLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700", time.RFC1123Z,
}

var (
	dateInPath = regexp.MustCompile(`/\d{4}/\d\d/\d\d/`)
	yearFirst  = regexp.MustCompile(`(?:^|\D)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?:\D|$)`)
	compact    = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	dayFirst   = regexp.MustCompile(`(?:^|\D)(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(\p{L}+)\.?,?[ -](?:de )?(\d{4})`)
	monthFirst = regexp.MustCompile(`(\p{L}+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`)
	numeric    = regexp.MustCompile(`(?:^|[^\d.])(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d{4})`)
)

// firstYear is early enough for digitised books, and late enough to reject the zero dates of databases.
const firstYear = 1450

// parseDate returns the date in a short text, or "". It makes up no time zone.
func parseDate(text string) string {
	if len(text) > maxBylineLength {
		return ""
	}
	for _, layout := range zonedLayouts {
		if moment, err := time.Parse(layout, text); err == nil && isPlausible(moment) {
			return moment.Format(time.RFC3339)
		}
	}
	year, month, day := dateParts(text)
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if date.Day() != day || int(date.Month()) != month || !isPlausible(date) {
		return ""
	}
	return date.Format(time.DateOnly)
}

func isPlausible(date time.Time) bool {
	return date.Year() >= firstYear && date.Format(time.DateOnly) != "1970-01-01"
}

func dateParts(text string) (year, month, day int) {
	for _, pattern := range []*regexp.Regexp{yearFirst, compact} {
		if m := pattern.FindStringSubmatch(text); m != nil {
			return number(m[1]), number(m[2]), number(m[3])
		}
	}
	if m := monthFirst.FindStringSubmatch(text); m != nil && monthOf(m[1]) != 0 {
		return number(m[3]), monthOf(m[1]), number(m[2])
	}
	if m := dayFirst.FindStringSubmatch(text); m != nil && monthOf(m[2]) != 0 {
		return number(m[3]), monthOf(m[2]), number(m[1])
	}
	if m := numeric.FindStringSubmatch(text); m != nil {
		// With slashes, 3/4 may be March or April: no date is better than a wrong one.
		switch first, second := number(m[1]), number(m[3]); {
		case m[2] == "." || first > 12 || first == second:
			return number(m[4]), second, first
		case second > 12:
			return number(m[4]), first, second
		}
	}
	return 0, 0, 0
}

func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// monthNames are in English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
var monthNames = [...]string{
	"january jan januar jänner janvier enero gennaio janeiro januari stycznia января",
	"february feb februar février febrero febbraio fevereiro februari lutego февраля",
	"march mar märz mrz mars marzo março maart marca марта",
	"april apr avril abril aprile kwietnia апреля",
	"may mai mayo maggio maio mei maja мая",
	"june jun juni juin junio giugno junho czerwca июня",
	"july jul juli juillet julio luglio julho lipca июля",
	"august aug août agosto augustus sierpnia августа",
	"september sep sept septembre septiembre settembre setembro września сентября",
	"october oct oktober okt octobre octubre ottobre outubro października октября",
	"november nov novembre noviembre novembro listopada ноября",
	"december dec dezember dez décembre diciembre dicembre dezembro grudnia декабря",
}

// monthOf returns 0 for a word that names no month.
func monthOf(word string) int {
	word = strings.ToLower(strings.TrimSuffix(word, "."))
	for i, names := range monthNames {
		for name := range strings.FieldsSeq(names) {
			if name == word {
				return i + 1
			}
		}
	}
	return 0
}
