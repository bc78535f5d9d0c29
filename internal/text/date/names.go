package date

import (
	"strings"
	"sync"
	"unicode"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/af"
	"github.com/go-playground/locales/ar"
	"github.com/go-playground/locales/ar_LB"
	"github.com/go-playground/locales/az"
	"github.com/go-playground/locales/be"
	"github.com/go-playground/locales/bg"
	"github.com/go-playground/locales/bn"
	"github.com/go-playground/locales/bs"
	"github.com/go-playground/locales/ca"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/cy"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/de_AT"
	"github.com/go-playground/locales/el"
	"github.com/go-playground/locales/en"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/et"
	"github.com/go-playground/locales/eu"
	"github.com/go-playground/locales/fa"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fil"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/ga"
	"github.com/go-playground/locales/gl"
	"github.com/go-playground/locales/he"
	"github.com/go-playground/locales/hi"
	"github.com/go-playground/locales/hr"
	"github.com/go-playground/locales/hu"
	"github.com/go-playground/locales/hy"
	"github.com/go-playground/locales/id"
	"github.com/go-playground/locales/is"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/ka"
	"github.com/go-playground/locales/kk"
	"github.com/go-playground/locales/lt"
	"github.com/go-playground/locales/lv"
	"github.com/go-playground/locales/mk"
	"github.com/go-playground/locales/ms"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ro"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sk"
	"github.com/go-playground/locales/sl"
	"github.com/go-playground/locales/sq"
	"github.com/go-playground/locales/sr"
	"github.com/go-playground/locales/sr_Latn"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/sw"
	"github.com/go-playground/locales/ta"
	"github.com/go-playground/locales/th"
	"github.com/go-playground/locales/tr"
	"github.com/go-playground/locales/uk"
	"github.com/go-playground/locales/ur"
	"github.com/go-playground/locales/uz"
)

// calendars are CLDR's, for the languages in which most of the web is written.
var calendars = []func() locales.Translator{
	af.New, ar.New, ar_LB.New, az.New, be.New, bg.New, bn.New, bs.New, ca.New, cs.New, cy.New, da.New, de.New,
	de_AT.New, el.New, en.New, es.New, et.New, eu.New, fa.New, fi.New, fil.New, fr.New, ga.New, gl.New, he.New,
	hi.New, hr.New, hu.New, hy.New, id.New, is.New, it.New, ka.New, kk.New, lt.New, lv.New, mk.New, ms.New,
	nb.New, nl.New, pl.New, pt.New, ro.New, ru.New, sk.New, sl.New, sq.New, sr.New, sr_Latn.New, sv.New, sw.New,
	ta.New, th.New, tr.New, uk.New, ur.New, uz.New,
}

// ambiguous marks a word that names different months in different languages, as "listopad" does.
const ambiguous = -1

type names struct {
	// months maps a language, and then a word, to a month. The language "" has the words of all.
	months map[string]map[string]int
	// abbreviations has each language's in order, from January.
	abbreviations map[string][]string
	weekdays      map[string]bool
}

var calendarNames = sync.OnceValue(func() names {
	all := map[string]int{"mrz": 3} // Common in German, and not in CLDR.
	n := names{map[string]map[string]int{"": all}, map[string][]string{}, map[string]bool{}}
	for _, day := range en.New().WeekdaysAbbreviated() {
		n.weekdays[keyOf(day)] = true
	}
	for _, load := range calendars {
		calendar := load()
		language := baseOf(calendar.Locale())
		if n.months[language] == nil {
			n.months[language] = map[string]int{}
		}
		for i, wide := range calendar.MonthsWide() {
			short := keyOf(calendar.MonthsAbbreviated()[i])
			n.abbreviations[language] = append(n.abbreviations[language], short)
			for _, word := range []string{keyOf(wide), short} {
				n.months[language][word] = i + 1
				if known := all[word]; known == 0 {
					all[word] = i + 1
				} else if known != i+1 {
					all[word] = ambiguous
				}
			}
		}
		for _, day := range calendar.WeekdaysWide() {
			n.weekdays[keyOf(day)] = true
		}
	}
	return n
})

// keyOf drops the particles and the dot from a name such as "de gen." or "d’abril", and folds its case.
func keyOf(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "de "), "d’")
	return strings.Map(func(char rune) rune {
		switch {
		case char == 'ı':
			return 'i'
		case isLetter(char):
			return unicode.ToLower(char)
		}
		return -1
	}, name)
}

func isLetter(char rune) bool { return unicode.IsLetter(char) || unicode.IsMark(char) }

func baseOf(language string) string {
	base, _, _ := strings.Cut(strings.ReplaceAll(language, "_", "-"), "-")
	if base == "no" || base == "nn" {
		return "nb"
	}
	return base
}

// monthOf returns 0 for a word that names no month. Pages often declare the
// wrong language, so a word counts that means one month in all that have it.
func monthOf(word, language string) int {
	n, base := calendarNames(), baseOf(language)
	// Hebrew joins "in" to the month.
	word = strings.TrimPrefix(keyOf(word), "ב")
	if word == "" {
		return 0
	}
	for _, language := range []string{base, "en", ""} {
		if month := n.months[language][word]; month > 0 {
			return month
		}
	}
	if base == "en" {
		return 0
	}
	// CLDR's names are in the case that follows a day; the other cases share their start.
	for i, short := range n.abbreviations[base] {
		if len(short) >= 3 && strings.HasPrefix(word, short) {
			return i%12 + 1
		}
	}
	return 0
}

// IsWeekday reports whether a word names a day of the week.
func IsWeekday(word string) bool { return calendarNames().weekdays[keyOf(word)] }
