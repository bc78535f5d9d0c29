// Package date reads the dates that people and templates write, in some fifty languages.
package date

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// firstYear is early enough for digitised books, and late enough to reject the zero dates of databases.
	firstYear = 1450
	// lastYear rejects the years of other eras, and "never" written as 9999.
	lastYear = 2200
	// buddhistEra is how far Thai years are ahead.
	buddhistEra = 543
)

// Match is a date within a text.
type Match struct {
	// Start and End are in bytes.
	Start, End int
	// Date is as 2006-01-02. It is empty where the order of day and month is in doubt.
	Date string
}

var zonedLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05 -0700", time.RFC1123Z,
}

// Parse returns the first date in a text, or "". It is RFC 3339 if the text is
// a time with its zone, and else as 2006-01-02: no zone is made up.
// The language is a BCP 47 tag, and may be empty.
func Parse(text, language string) string {
	for _, layout := range zonedLayouts {
		if moment, err := time.Parse(layout, text); err == nil && isPlausible(moment) {
			return moment.Format(time.RFC3339)
		}
	}
	if day, err := time.Parse("20060102", text); err == nil && isPlausible(day) {
		return day.Format(time.DateOnly)
	}
	if matches := Find(text, language); len(matches) > 0 {
		return matches[0].Date
	}
	return ""
}

func isPlausible(day time.Time) bool {
	return firstYear <= day.Year() && day.Year() <= lastYear && day.Format(time.DateOnly) != "1970-01-01"
}

// Find returns the dates in a text that have a day, a month and a year.
func Find(text, language string) []Match {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return nil
	}
	var matches []Match
	for tokens := tokenize(text); len(tokens) >= 3; {
		if match, isDate := read(text, [3]token(tokens), language); isDate {
			matches, tokens = append(matches, match), tokens[3:]
		} else {
			tokens = tokens[1:]
		}
	}
	return matches
}

// Start returns the offset at which a line's first date starts, with its day of the week, or else the line's length.
// The date need not have a year.
func Start(line string) int {
	tokens, first := tokenize(line), -1
	word := func(i int) string { return line[tokens[i].start:tokens[i].end] }
	for i := 0; i+1 < len(tokens) && first < 0; i++ {
		a, b := tokens[i], tokens[i+1]
		switch {
		case a.isShort() && b.digits == 0 && monthOf(word(i+1), "") != 0, a.digits == 0 && b.isShort() && monthOf(word(i), "") != 0:
			first = i
		case i+2 < len(tokens):
			if _, isDate := read(line, [3]token(tokens[i:]), ""); isDate {
				first = i
			}
		}
	}
	if first < 0 {
		return len(line)
	}
	// In "Ann May 3 June", May is the name.
	if tokens[first].digits == 0 && first+2 < len(tokens) && monthOf(word(first+2), "") != 0 {
		first++
	}
	if first > 0 && IsWeekday(word(first-1)) {
		first--
	}
	return tokens[first].start
}

var clockOrCopyright = regexp.MustCompile(`\b\d\d?:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\b)?|(?:©|\(c\)|(?i:copyright))\D{0,40}\d{4}(?: ?[-–] ?\d{4})?`)

// Strip returns a text without its dates, days of the week, times of day and years of copyright.
func Strip(text, language string) string {
	for _, match := range slices.Backward(Find(text, language)) {
		text = text[:match.Start] + text[match.End:]
	}
	text = clockOrCopyright.ReplaceAllStringFunc(text, func(match string) string {
		return strings.TrimRight(match, "0123456789:-– AaPpMm.")
	})
	return strings.Join(slices.DeleteFunc(strings.Fields(text), IsWeekday), " ")
}

// token is a number or a word.
type token struct {
	start, end int
	// digits is 0 for a word.
	digits, value int
}

func (t token) isYear() bool  { return t.digits == 4 }
func (t token) isShort() bool { return t.digits == 1 || t.digits == 2 }

// fillers stand between the parts of a date: ordinal endings, "of", and "year", "month" and "day".
var fillers = strings.Fields("st nd rd th er º ª of de del di d e m gada 年 月 년 월 tháng thg năm พ ศ")

func tokenize(text string) []token {
	var tokens []token
	for at := 0; at < len(text); {
		next := token{start: at, end: at}
		first, size := utf8.DecodeRuneInString(text[at:])
		for _, char := range text[at:] {
			if digit := digitValue(char); digit >= 0 && !isLetter(first) {
				next.digits, next.value = next.digits+1, next.value*10+digit
			} else if next.digits > 0 || !isLetter(char) {
				break
			}
			next.end += utf8.RuneLen(char)
		}
		if next.end > at && !slices.Contains(fillers, text[at:next.end]) {
			tokens = append(tokens, next)
		}
		at = max(next.end, at+size)
	}
	return tokens
}

// digitValue returns -1 for what is no digit. The zeros are Latin, Arabic, Persian, Devanagari, Bengali and full-width.
func digitValue(char rune) int {
	for _, zero := range [...]rune{'0', '٠', '۰', '०', '০', '０'} {
		if zero <= char && char <= zero+9 {
			return int(char - zero)
		}
	}
	return -1
}

// maxGap is the most bytes between two parts of a date, as in ". gada ".
const maxGap = 12

func read(text string, parts [3]token, language string) (Match, bool) {
	a, b, c := parts[0], parts[1], parts[2]
	if !a.isYear() && !c.isYear() || max(b.start-a.end, c.start-b.end) > maxGap {
		return Match{}, false
	}
	named := func(t token) int { return monthOf(text[t.start:t.end], language) }
	gaps := [2]string{strings.TrimSpace(text[a.end:b.start]), strings.TrimSpace(text[b.end:c.start])}
	match := Match{Start: a.start, End: c.end}
	var year, month, day int
	switch {
	case a.isYear() && b.isShort() && c.isShort() && isNumericDate(gaps):
		year, month, day = a.value, b.value, c.value
	case a.isYear() && b.digits == 0 && c.isShort() && isYearFirst(language):
		year, month, day = a.value, named(b), c.value
	case a.isYear() && b.isShort() && c.digits == 0 && isYearFirst(language):
		year, month, day = a.value, named(c), b.value
	case a.digits == 0 && b.isShort():
		year, month, day = c.value, named(a), b.value
	case a.isShort() && b.digits == 0:
		year, month, day = c.value, named(b), a.value
	case a.isShort() && b.isShort() && isNumericDate(gaps):
		year = c.value
		if month, day = monthAndDay(a.value, b.value, gaps[0], language); month == 0 {
			return match, true
		}
	}
	if baseOf(language) == "th" && year > lastYear {
		year -= buddhistEra
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	match.Date = date.Format(time.DateOnly)
	return match, date.Day() == day && int(date.Month()) == month && isPlausible(date)
}

func isNumericDate(gaps [2]string) bool {
	if gaps[0] == gaps[1] {
		return gaps[0] == "-" || gaps[0] == "/" || gaps[0] == "."
	}
	return slices.Contains([]string{"年", "년", "tháng", "thg"}, gaps[0])
}

func isYearFirst(language string) bool {
	return slices.Contains([]string{"hu", "lt", "lv", "eu", "kk", "uz"}, baseOf(language))
}

// monthAndDay orders two numbers, or returns zeros. In English 3/4 may be in March or in April, and
// templates declare "en-US" all over the world: no date is better than a wrong one.
func monthAndDay(first, second int, separator, language string) (month, day int) {
	inDoubt := slices.Contains([]string{"", "und", "en", "fil"}, baseOf(language)) && language != "en-GB"
	switch {
	case second > 12:
		return first, second
	case first > 12, first == second, separator == ".", !inDoubt:
		return second, first
	}
	return 0, 0
}
