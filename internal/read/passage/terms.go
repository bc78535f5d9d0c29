package passage

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const (
	// prefixChars is how much of a word stands in for its stem in any language.
	prefixChars = 5
	// prefixWeight ranks a shared prefix below a shared stem.
	prefixWeight = 0.5
	// minStemChars is the shortest noun of Arabic or Hebrew.
	minStemChars = 2
	// maxWordBytes keeps blobs of base64 away from the stemmer.
	maxWordBytes = 64
)

// functionWords say how a question is asked, not what about. A short page has
// too few blocks to show that they are common.
var functionWords = strings.Fields(`a an and are as at be by can did do does for from had has have how i in is it
	many much my of on or that the this to was were what when where which who whom whose why with you`)

// counts says how often a text has each term of a query.
type counts struct {
	terms map[int]float64
	words int
}

func (c *counts) add(term int, count float64) {
	if c.terms == nil {
		c.terms = map[int]float64{}
	}
	c.terms[term] += count
}

func (c *counts) addAll(other counts) {
	for term, count := range other.terms {
		c.add(term, count)
	}
}

// query numbers the terms of a question: the stem and the prefix of each word.
type query struct {
	numbers map[string]int
	weights []float64
	// initials holds the first byte of each term, which stemming never changes.
	initials [256]bool
	// known caches the terms of each word of the page.
	known map[string][]int
}

func parseQuery(text string) *query {
	all := slices.Collect(wordsOf(text))
	words := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(functionWords, word) })
	if len(words) == 0 {
		words = all
	}
	q := &query{numbers: map[string]int{}, known: map[string][]int{}}
	for _, word := range words {
		for i, term := range termsOf(word) {
			if _, seen := q.numbers[term]; !seen {
				q.numbers[term] = len(q.weights)
				q.initials[term[0]] = true
				q.weights = append(q.weights, [...]float64{1, prefixWeight}[i])
			}
		}
	}
	return q
}

func (q *query) count(text string) (c counts) {
	for word := range wordsOf(text) {
		c.words++
		if word[0] < utf8.RuneSelf && !q.initials[word[0]] {
			continue
		}
		numbers, seen := q.known[word]
		if !seen {
			for _, term := range termsOf(word) {
				if number, asked := q.numbers[term]; asked {
					numbers = append(numbers, number)
				}
			}
			q.known[word] = numbers
		}
		for _, number := range numbers {
			c.add(number, 1)
		}
	}
	return c
}

func termsOf(word string) [2]string {
	letters := withoutArticle(slices.DeleteFunc([]rune(norm.NFKD.String(word)), isAccent))
	if len(letters) == 0 || unicode.IsDigit(letters[0]) {
		return [2]string{word, word + "*"}
	}
	stem := snowballstem.NewEnv(string(letters))
	if len(word) <= maxWordBytes {
		english.Stem(stem)
	}
	return [2]string{cmp.Or(stem.Current(), word), string(letters[:min(len(letters), prefixChars)]) + "*"}
}

// isAccent is true of the marks that people leave out when they type: the
// accents of Latin and Greek, and the vowels of Hebrew and Arabic.
func isAccent(r rune) bool {
	return '\u0300' <= r && r <= '\u036f' || '\u0591' <= r && r <= '\u05c7' || '\u064b' <= r && r <= '\u0652'
}

// articles are those that Arabic and Hebrew attach to a word, alone or after a conjunction or preposition.
var articles = [][]rune{
	[]rune("ال"), []rune("وال"), []rune("فال"), []rune("بال"), []rune("كال"), []rune("لل"), []rune("وبال"), []rune("ولل"),
	[]rune("ה"), []rune("וה"), []rune("שה"), []rune("מה"), []rune("ומה"), []rune("כשה"),
}

// withoutArticle also drops letters that only look like an article, so that
// a word which starts with them is the same with a real one and without.
func withoutArticle(letters []rune) []rune {
	for {
		i := slices.IndexFunc(articles, func(article []rune) bool {
			return len(letters) >= len(article)+minStemChars && slices.Equal(letters[:len(article)], article)
		})
		if i < 0 {
			return letters
		}
		letters = letters[len(articles[i]):]
	}
}

// wordsOf yields the words of text in lower case. Of scripts that set no
// spaces it yields each character, and each pair.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range runsOf(strings.ToLower(text)) {
			// run[start:] is not yielded yet, and run[pair:start] is an unspaced character or empty.
			start, pair := 0, 0
			for i, r := range run {
				if !isUnspaced(r) {
					continue
				}
				end := i + len(string(r))
				if start < i && !yield(run[start:i]) || start == i && pair < i && !yield(run[pair:end]) || !yield(run[i:end]) {
					return
				}
				start, pair = end, i
			}
			if start < len(run) && !yield(run[start:]) {
				return
			}
		}
	}
}

// runsOf yields what lies between separators.
func runsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := strings.TrimLeftFunc(text, isSeparator); rest != ""; {
			end := strings.IndexFunc(rest, isSeparator)
			if end < 0 {
				end = len(rest)
			}
			end += len(signsOfName(rest[:end], rest[end:]))
			if !yield(rest[:end]) {
				return
			}
			rest = strings.TrimLeftFunc(rest[end:], isSeparator)
		}
	}
}

// signsOfName returns the signs after a run that make its last letter a name, as in "c++" and "f#".
// After a longer word they are an operator, and before a letter a link's fragment.
func signsOfName(run, after string) string {
	for _, signs := range [...]string{"++", "#"} {
		if rest, found := strings.CutPrefix(after, signs); found {
			word := run[len(strings.TrimRightFunc(run, isLatinOrDigit)):]
			if len(word) == 1 && isLatin(rune(word[0])) && (rest == "" || !isLatin(rune(rest[0]))) {
				return signs
			}
		}
	}
	return ""
}

func isLatin(r rune) bool        { return 'a' <= r && r <= 'z' }
func isLatinOrDigit(r rune) bool { return isLatin(r) || unicode.IsDigit(r) }

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

func isUnspaced(r rune) bool {
	return r >= '\u0e00' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
