// Package text holds what the product knows of written language: scripts, words,
// stems, stop words and BM25. A trained model keeps its own tokenizer.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Joiner stands between the halves of a pair such as "os_path".
const Joiner = "_"

// Class says how a token came about.
type Class uint8

// The classes of token. Words and bigrams are the text's running sequence; the
// others lie over them.
const (
	// Plain is a word of a script that is written with spaces.
	Plain Class = iota
	// Bigram is two neighbouring characters of a script written without
	// spaces, or one such character that has no neighbour.
	Bigram
	// Character is one character of a longer run of such a script.
	Character
	// Pair is two neighbouring parts of a name such as os.path.join or std::vector.
	Pair
	// Variant is another way to ask for a word of a text: "vuejs" for Vue.js, a
	// compound's last part, or an Arabic word without its preposition. A query needs none.
	Variant
)

// Token is a term at a place in a text.
type Token struct {
	// Form is the word without case or accents, and Term is its stem.
	Term, Form string
	Class      Class
	// Start and End are byte offsets.
	Start, End int
}

// InSequence reports whether the token counts in phrases and in a text's length.
func (t Token) InSequence() bool { return t.Class <= Bigram }

// Tokens yields a text's tokens, in the order of their ends.
func Tokens(text string) iter.Seq[Token] { return TokensIn("", text) }

// TokensIn is Tokens with the last parts of compounds, if the text's language writes them as one word.
func TokensIn(language, text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		lexicon := borrowLexicon()
		defer lexicon.giveBack()
		scanner := scanner{text: text, lexicon: lexicon, yield: yield, compounds: writesCompounds(language)}
		scanner.scan()
	}
}

type scanner struct {
	text      string
	lexicon   *lexicon
	yield     func(Token) bool
	stopped   bool
	compounds bool
	// previous is the last plain word, and name the words that are linked up to it.
	previous, name Token
}

func (s *scanner) scan() {
	for at := 0; at < len(s.text) && !s.stopped; {
		char, size := utf8.DecodeRuneInString(s.text[at:])
		switch {
		case !isLetterOrNumber(char):
			at += size
		case takesBigrams(char):
			at = s.unspacedRun(at)
		default:
			at = s.word(at)
		}
	}
}

func (s *scanner) emit(token Token) {
	if !s.stopped && token.Term != "" {
		s.stopped = !s.yield(token)
	}
}

// word emits the word that starts at start, and returns where to read on.
func (s *scanner) word(start int) int {
	end := start
	for end < len(s.text) {
		char, size := utf8.DecodeRuneInString(s.text[end:])
		if !continuesWord(char) {
			break
		}
		end += size
	}
	bare := s.text[start:end]
	end += signLength(s.text[end:], len(bare))

	entry := s.lexicon.lookUp(s.text[start:end])
	word := Token{Term: entry.stem, Form: entry.form, Start: start, End: end}
	s.emit(word)
	for _, variant := range entry.variants {
		s.emitVariant(variant, start, end)
	}
	if hasSign := end-start > len(bare); hasSign && len(bare) > 1 {
		s.emitVariant(s.lexicon.lookUp(bare).stem, start, end) // Code's count++ is found as count, but C++ not as C.
	}
	if s.compounds && !strings.ContainsFunc(word.Form, unicode.IsDigit) {
		for _, part := range lastParts(word.Form) {
			s.emitVariant(s.lexicon.lookUp(part).stem, start, end)
		}
	}
	s.link(word)
	if s.previous.Form != "" && word.Form != "" && joins(s.text[s.previous.End:start]) {
		pair := clip(s.previous.Form + Joiner + word.Form)
		s.emit(Token{Term: pair, Form: pair, Class: Pair, Start: s.previous.Start, End: end})
	}
	s.previous = word
	return end + possessiveLength(s.text[end:])
}

func (s *scanner) emitVariant(term string, start, end int) {
	s.emit(Token{Term: term, Form: term, Class: Variant, Start: start, End: end})
}

// link emits a name such as Vue.js, Wi-Fi or U.S.A as one word.
func (s *scanner) link(word Token) {
	if !s.isLinked(word) {
		s.name = word
		return
	}
	s.emitVariant(s.lexicon.lookUp(s.previous.Form+word.Form).stem, s.previous.Start, word.End)
	s.name.Form = clip(s.name.Form + word.Form)
	const longestName = 24 // Past it lie addresses and paths, which nobody types as one word.
	if s.name.Start < s.previous.Start && len(s.name.Form) <= longestName {
		s.emitVariant(s.lexicon.lookUp(s.name.Form).stem, s.name.Start, word.End)
	}
}

func (s *scanner) isLinked(word Token) bool {
	if s.previous.Form == "" || word.Form == "" {
		return false
	}
	switch s.text[s.previous.End:word.Start] {
	case ".", "-", "\u2010", "\u2011":
		before, after := s.previous.Form[len(s.previous.Form)-1], word.Form[0]
		return !isDigit(before) || !isDigit(after) // 22.59 is not 2259.
	default:
		return false
	}
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

// unspacedRun emits the bigrams and characters of the run that starts at
// start, and returns its end.
func (s *scanner) unspacedRun(start int) int {
	var previous Token
	at := start
	for at < len(s.text) && !s.stopped && startsBigrams(s.text[at:]) {
		end := at + max(1, norm.NFKC.NextBoundaryInString(s.text[at:], true))
		form := norm.NFKC.String(s.text[at:end])
		character := Token{Term: form, Form: form, Class: Character, Start: at, End: end}
		if at > start {
			bigram := clip(previous.Form + form)
			s.emit(Token{Term: bigram, Form: bigram, Class: Bigram, Start: previous.Start, End: end})
		} else if !startsBigrams(s.text[end:]) {
			character.Class = Bigram
		}
		s.emit(character)
		previous, at = character, end
	}
	return at
}

// signLength measures the sign that ends a name such as c++ or f#.
func signLength(rest string, wordLength int) int {
	var sign int
	switch {
	case strings.HasPrefix(rest, "++"):
		sign = len("++")
	case strings.HasPrefix(rest, "#") && wordLength == 1:
		sign = len("#")
	default:
		return 0
	}
	if next, _ := utf8.DecodeRuneInString(rest[sign:]); unicode.IsLetter(next) && !takesBigrams(next) {
		return 0
	}
	return sign
}

func possessiveLength(rest string) int {
	for _, ending := range [...]string{"'s", "’s", "'S", "’S"} {
		if after, found := strings.CutPrefix(rest, ending); found {
			if next, _ := utf8.DecodeRuneInString(after); !continuesWord(next) {
				return len(ending)
			}
		}
	}
	return 0
}

// joins reports whether gap, between two words, makes them parts of one name.
func joins(gap string) bool {
	if gap == "" || gap[0] == ' ' {
		return false
	}
	dotted := strings.Count(gap, ".") <= 1 && strings.Trim(gap, "._") == ""
	return dotted || gap == "::"
}

func isLetterOrNumber(char rune) bool {
	if char < utf8.RuneSelf {
		isLetter := 'a' <= char|0x20 && char|0x20 <= 'z'
		return isLetter || isDigit(byte(char))
	}
	return unicode.IsLetter(char) || unicode.IsNumber(char)
}

func continuesWord(char rune) bool {
	if char < utf8.RuneSelf {
		return isLetterOrNumber(char)
	}
	return (isLetterOrNumber(char) || unicode.IsMark(char) || isInvisibleJoin(char)) && !takesBigrams(char)
}

// isInvisibleJoin reports a soft hyphen, a zero-width joiner or non-joiner, or a word joiner.
func isInvisibleJoin(char rune) bool {
	return char == '\u00ad' || char == '\u200c' || char == '\u200d' || char == '\u2060'
}

// takesBigrams adds Korean to the unspaced scripts, as it glues particles to its words.
func takesBigrams(char rune) bool {
	return char >= firstUnspaced && (IsUnspaced(char) || unicode.Is(unicode.Hangul, char))
}

func startsBigrams(text string) bool {
	char, _ := utf8.DecodeRuneInString(text)
	return takesBigrams(char) && (isLetterOrNumber(char) || unicode.IsMark(char))
}
