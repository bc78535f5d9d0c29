package geom

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/text"
)

var (
	ordinal       = regexp.MustCompile(`^(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]|\[\d{1,3}\])$`)
	tableCaption  = captionOf(`table|tab\.|tabelle|tableau|tabla|tabella|tabela|tabel|exhibit|таблица|表`)
	figureCaption = captionOf(`figure|fig\.|figura|abbildung|abb\.|chart|graph|diagram|рис\.|图|図`)
	note          = regexp.MustCompile(`(?i)^(?:sources?|notes?)\s*:`)
)

func captionOf(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(?i:` + names + `)\s*(?::|[A-Z]{0,3}[-.–]?\d|[IVX]+\b|[A-Z]\b)`)
}

// IsBullet reports whether a word is a list's bullet. Symbol fonts give theirs private code points.
func IsBullet(text string) bool {
	char, size := utf8.DecodeRuneInString(text)
	if size != len(text) {
		return false
	}
	return strings.ContainsRune("•◦▪▫‣·∙●○■□◆◇❖➢➤►▶⁃", char) || unicode.Is(unicode.Co, char)
}

// IsMarker reports whether a word could open a list item: a bullet, a dash, "3." or "(b)".
func IsMarker(text string) bool {
	return IsBullet(text) || text == "-" || text == "–" || text == "*" || IsOrdinal(text)
}

// IsOrdinal reports whether a word numbers a list item, as "3." and "(b)" do.
func IsOrdinal(text string) bool { return len(text) <= 7 && ordinal.MatchString(text) }

// IsCaption reports whether a line opens the caption of a table or figure, or the note under it.
func IsCaption(text string) bool {
	return IsTableCaption(text) || IsFigureCaption(text) || note.MatchString(text)
}

// IsTableCaption reports whether a line starts as "Table 3" does.
func IsTableCaption(text string) bool { return tableCaption.MatchString(text) }

// IsFigureCaption reports whether a line starts as "Figure 3" does.
func IsFigureCaption(text string) bool { return figureCaption.MatchString(text) }

// HasLetters reports whether text is more than digits and signs.
func HasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// EndsOpen reports whether a line ends where no phrase does: with a comma, a hyphen or a word such as "of".
func EndsOpen(line string) bool {
	last := line[strings.LastIndexByte(line, ' ')+1:]
	if StartsLower(last) && text.IsStopWord(last) {
		return true
	}
	return len(line) > 1 && strings.ContainsRune(",-/&\u00ad", LastRune(line))
}

// IsFigure reports whether text is a number, with at most its signs and a short unit.
func IsFigure(text string) bool {
	digits, letters := 0, 0
	for _, char := range text {
		if unicode.IsDigit(char) {
			digits++
		} else if unicode.IsLetter(char) {
			letters++
		}
	}
	return digits > 0 && letters <= min(2, digits)
}

// IsUnspaced reports whether a letter's script puts no spaces between words.
func IsUnspaced(letter rune) bool {
	return text.IsUnspaced(letter) || strings.ContainsRune("、。，ー", letter)
}

// EndsSentence reports whether text ends with a full stop or its like.
func EndsSentence(text string) bool {
	return strings.ContainsRune(".!?:。！？؟", LastRune(strings.TrimRight(text, `"”’)`)))
}

// StartsLower reports whether text starts with a small letter.
func StartsLower(text string) bool { return unicode.IsLower(FirstRune(text)) }

// FirstRune returns the first character of text.
func FirstRune(text string) rune {
	char, _ := utf8.DecodeRuneInString(text)
	return char
}

// LastRune returns the last character of text.
func LastRune(text string) rune {
	char, _ := utf8.DecodeLastRuneInString(text)
	return char
}

// HasCase reports whether text has letters of a script with capitals.
func HasCase(text string) bool {
	return strings.ContainsFunc(text, func(char rune) bool { return unicode.IsLower(char) || unicode.IsUpper(char) })
}
