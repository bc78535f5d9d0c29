package text

import "unicode"

// firstUnspaced is where Thai begins. Comparing with it spares most text the tables.
const firstUnspaced = '\u0e00'

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// IsUnspaced reports whether a character's script sets no spaces between words.
// Korean does set them.
func IsUnspaced(char rune) bool {
	if char < firstUnspaced {
		return false
	}
	// Both kana share the long vowel, so Unicode gives it to neither.
	const longVowel, halfWidthLongVowel = 'ー', 'ｰ'
	return char == longVowel || char == halfWidthLongVowel || unicode.In(char, unspacedScripts...)
}
