package text

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxTermBytes holds a SHA-256 in hex, and is under the 100 bytes at which Typesense cuts.
	maxTermBytes = 80
	// maxLexiconSize covers nearly every word of running text in about 2 MB.
	maxLexiconSize = 20_000
)

// lexicon remembers the stems of recent words, since stemming costs twenty
// times what looking up does.
type lexicon struct {
	entries map[string]lexiconEntry
	stemmer *snowballstem.Env
	folder  cases.Caser
}

type lexiconEntry struct {
	form, stem string
	// variants are the stems of the word without each particle that it may start with.
	variants []string
}

var lexicons = sync.Pool{New: func() any {
	return &lexicon{entries: map[string]lexiconEntry{}, stemmer: snowballstem.NewEnv(""), folder: cases.Fold()}
}}

func borrowLexicon() *lexicon { return lexicons.Get().(*lexicon) }

func (l *lexicon) giveBack() { lexicons.Put(l) }

func (l *lexicon) lookUp(word string) lexiconEntry {
	word = Clip(word, utf8.UTFMax*maxTermBytes)
	entry, known := l.entries[word]
	if known {
		return entry
	}
	if len(l.entries) >= maxLexiconSize {
		clear(l.entries)
	}
	word = strings.Clone(word) // Or the lexicon would keep whole pages alive.
	entry.form = clip(l.fold(word))
	entry.stem = l.stem(entry.form)
	if isSemitic(entry.form) {
		for _, bare := range withoutParticles(entry.form) {
			entry.variants = append(entry.variants, stemSemitic(bare))
		}
	}
	l.entries[word] = entry
	return entry
}

// respell unifies what Unicode does not.
var respell = strings.NewReplacer(
	"æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i",
	// Persian and Arabic keyboards give these letters for one another.
	"ی", "ي", "ى", "ي", "ک", "ك", "ة", "ه", "ە", "ه", "ہ", "ه", "ٱ", "ا",
	"ـ", "", // The tatweel only stretches a word.
)

// fold removes case, width, ligatures and accents, and writes any script's digits as ours.
func (l *lexicon) fold(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return strings.ToLower(word)
	}
	bare := strings.Map(func(char rune) rune {
		switch {
		case unicode.IsDigit(char):
			return asciiDigit(char)
		case char == '+', char == '#', isLetterOrNumber(char), unicode.IsMark(char) && !isAccent(char):
			return char
		default:
			return -1
		}
	}, l.folder.String(norm.NFKD.String(word)))
	return respell.Replace(norm.NFC.String(bare))
}

// asciiDigit relies on Unicode's keeping each script's digits in a row, from zero.
func asciiDigit(digit rune) rune {
	zero := digit
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (digit-zero)%10
}

func isSemitic(form string) bool {
	first, _ := utf8.DecodeRuneInString(form)
	return first >= utf8.RuneSelf && unicode.In(first, unicode.Arabic, unicode.Hebrew)
}

// isAccent reports the marks that people leave out when they type: accents, and
// the vowel points of Hebrew and Arabic. The vowel signs of later blocks spell words.
func isAccent(mark rune) bool {
	const firstAfterArabic = '\u0700'
	return mark < firstAfterArabic || unicode.Is(unicode.Inherited, mark)
}

// stem goes by a word's script, because a query does not say its language.
func (l *lexicon) stem(form string) string {
	if isSemitic(form) {
		return stemSemitic(form)
	}
	l.stemmer.SetCurrent(form)
	if first, _ := utf8.DecodeRuneInString(form); unicode.Is(unicode.Cyrillic, first) {
		russian.Stem(l.stemmer)
	} else if !strings.ContainsFunc(form, unicode.IsDigit) {
		english.Stem(l.stemmer)
	}
	return l.stemmer.Current()
}

// Stem returns the term under which a token's Form is indexed.
func Stem(form string) string {
	if strings.Contains(form, Joiner) {
		return form
	}
	lexicon := borrowLexicon()
	defer lexicon.giveBack()
	return lexicon.stem(form)
}

func clip(term string) string { return Clip(term, maxTermBytes) }

// Clip cuts text to at most limit bytes, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Abridge is Clip for a text that is shown: an ellipsis marks the cut.
func Abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Clip(text, limit) + "…"
}
