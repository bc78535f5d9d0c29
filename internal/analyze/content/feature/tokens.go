package feature

import (
	"unicode"
	"unicode/utf8"
)

// Token is the hash of a word of the markup or of the text, in the low bits, and its Space.
type Token uint32

// Space keeps apart words that mean different things in different places.
type Space uint8

// The spaces.
const (
	SpaceMarkup Space = iota
	SpaceLabel        // a word of a short block
	SpaceProse        // a word of a long block
	SpacePhrase       // a short block as a whole, or how a long one starts
	Spaces      = iota

	spaceShift = 30
)

// Space returns the token's space.
func (t Token) Space() Space { return Space(t >> spaceShift) }

// hash is FNV-1a, a unit at a time.
type hash uint32

const emptyHash hash = 2166136261

func (h hash) with(unit uint32) hash { return (h ^ hash(unit)) * 16777619 }

func (h hash) in(space Space) Token { return Token(h)>>(32-spaceShift) | Token(space)<<spaceShift }

// maxMarkupWords is enough for any element but those styled by utility classes.
const maxMarkupWords = 24

// readMarkup appends the tokens of an attribute value, which it splits at
// anything but letters and at camelCase humps, and returns their cues.
func readMarkup(value string, tokens []Token) ([]Token, Cue) {
	var found Cue
	for i, words := 0, 0; i < len(value) && words < maxMarkupWords; {
		start, h := i, emptyHash
		for ; i < len(value) && isLetter(value[i]) && (i == start || value[i] >= 'a' || value[i-1] < 'a'); i++ {
			h = h.with(uint32(value[i] | ' '))
		}
		if i == start {
			i++
		} else if i-start > 1 {
			tokens, found, words = append(tokens, h.in(SpaceMarkup)), found|cues.of(value[start:i]), words+1
		}
	}
	return tokens, found
}

func isLetter(char byte) bool { return 'a' <= char|' ' && char|' ' <= 'z' }

// texture counts what a text is made of.
type texture struct {
	words, capitalised, digits, commas, stops, separators, currencies int
}

// readText appends the hashes of a text's words in lower case. All numbers are
// one word, and so is each pair of letters in a script without spaces.
func readText(text string, words []hash) ([]hash, texture) {
	var t texture
	word, length, first := emptyHash, 0, len(words)
	endWord := func() {
		if length > 0 {
			words, word, length = append(words, word), emptyHash, 0
		}
	}
	for _, char := range text {
		switch {
		case 'a' <= char && char <= 'z':
			word, length = word.with(uint32(char)), length+1
		case char == ' ':
			endWord()
		case '0' <= char && char <= '9':
			if t.digits++; length == 0 {
				word, length = word.with('0'), 1
			}
		case unicode.IsLetter(char) || char >= utf8.RuneSelf && unicode.IsMark(char):
			lower := unicode.ToLower(char)
			if length == 0 && lower != char {
				t.capitalised++
			}
			if word, length = word.with(uint32(lower)), length+1; length > 1 && isUnspaced(char) {
				endWord()
			}
		default:
			endWord()
			t.countSymbol(char)
		}
	}
	endWord()
	t.words = len(words) - first
	return words, t
}

// isUnspaced covers Thai and Lao, kana and the ideographs.
func isUnspaced(char rune) bool {
	return 0xe00 <= char && char <= 0xeff || 0x3040 <= char && char <= 0x9fff
}

func (t *texture) countSymbol(char rune) {
	switch char {
	case ',', ';', '、', '，', '،':
		t.commas++
	case '.', '!', '?', '。', '！', '？', '।', '؟':
		t.stops++
	case '|', '·', '•', '»', '›', '>', '/', '©', '@', '→':
		t.separators++
	case '$', '€', '£', '¥', '₹':
		t.currencies++
	}
}

// wordSet is an approximate set of words.
type wordSet [64]uint64

func (s *wordSet) add(words []hash) {
	for _, word := range words {
		s[word>>6%64] |= 1 << (word % 64)
	}
}

func (s *wordSet) count(words []hash) float32 {
	count := uint64(0)
	for _, word := range words {
		count += s[word>>6%64] >> (word % 64) & 1
	}
	return float32(count)
}
