package charset

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// sampleBytes holds several paragraphs, which is plenty to tell scripts apart.
	sampleBytes = 16 << 10
	// minCommonShare lies between what running text scores in its own encoding
	// (a quarter or more) and in another.
	minCommonShare = 0.15
	// minCommonLetters keeps a chance pair of accented letters from deciding.
	minCommonLetters = 4
	// validPerStray is how many good UTF-8 sequences outweigh one bad byte. Legacy
	// encodings form a good sequence by chance less often than they form a bad one.
	validPerStray = 4
)

const (
	commonJapanese = "のにはをたがでてとしれさあいうかくこすっなまもらりるんだーンスト"
	commonRussian  = "оеаинтсрвл"
)

// candidates are legacy encodings that are often served undeclared, each with
// the commonest letters of its language.
var candidates = []struct{ name, common string }{
	{"shift_jis", commonJapanese},
	{"euc-jp", commonJapanese},
	{"euc-kr", "이다는의에을를하가고지한은로기서사도리자어대있니습"},
	{"gbk", "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能文"},
	{"big5", "的一是不了在人有我他這個們中來上大為和國地到以說時要就出會可也你對生能文"},
	{"windows-1251", commonRussian},
	{"koi8-r", commonRussian},
}

// guess names the encoding of bytes that declare none.
func guess(data []byte) string {
	start := slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
	if start < 0 {
		if bytes.Contains(data, []byte("\x1b$B")) { // The shift into JIS X 0208.
			return "iso-2022-jp"
		}
		return fallbackName
	}
	if isMostlyUTF8(data[start:]) {
		return utf8Name
	}
	sample := data[start:min(len(data), start+sampleBytes)]
	best, bestShare := fallbackName, minCommonShare
	for _, candidate := range candidates {
		if share := commonShare(decodeAs(sample, candidate.name), candidate.common); share > bestShare {
			best, bestShare = candidate.name, share
		}
	}
	return best
}

func isMostlyUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	var valid, stray int
	for len(data) > 0 {
		_, size := utf8.DecodeRune(data)
		if size > 1 {
			valid++
		} else if data[0] >= utf8.RuneSelf {
			stray++
		}
		data = data[size:]
	}
	return valid >= validPerStray*stray
}

// commonShare is the share of the non-ASCII letters that are common and follow
// another non-ASCII letter. Accents in Western text mostly stand alone, so it scores low.
func commonShare(text, common string) float64 {
	var hits, total int
	var previous rune
	for _, letter := range text {
		if letter >= utf8.RuneSelf {
			total++
			if previous >= utf8.RuneSelf && strings.ContainsRune(common, letter) {
				hits++
			}
		}
		previous = letter
	}
	if hits < minCommonLetters {
		return 0
	}
	return float64(hits) / float64(total)
}
