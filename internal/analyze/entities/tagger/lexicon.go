package tagger

import (
	"strings"

	"semantic-browser/internal/analyze/entities/token"
)

const (
	bucketBits = 16       // about five keys to a bucket
	nibbleUnit = one / 8  // a word's entries are eighths
	byteUnit   = one / 32 // those of pieces and shapes are finer
)

// lexicon holds the model's tables. Words are in the order of their keys.
type lexicon struct {
	keys     string // 32 bits each
	ordinary string // a bit each
	words    string // four bits an entry
	pieces   string // a signed byte an entry
	shapes   string // likewise
	// buckets gives the first word whose key has these leading bits, or higher.
	buckets []int32
}

func (l *lexicon) indexKeys() {
	l.buckets = make([]int32, 1<<bucketBits+1)
	for i := range len(l.keys) / 4 {
		l.buckets[uint32At(l.keys, i)>>(32-bucketBits)+1]++
	}
	for i := range 1 << bucketBits {
		l.buckets[i+1] += l.buckets[i]
	}
}

func (l *lexicon) find(folded string) (row int, ok bool) {
	key := token.Key(folded)
	bucket := key >> (32 - bucketBits)
	for row := int(l.buckets[bucket]); row < int(l.buckets[bucket+1]); row++ {
		if uint32At(l.keys, row) == key {
			return row, true
		}
	}
	return 0, false
}

// describe writes the network's input for one token.
func (l *lexicon) describe(input *[inputWidth]int16, word string, glued bool) {
	const knownFlag, gluedFlag = inputWidth - 2, inputWidth - 1
	*input = [inputWidth]int16{}
	if strings.HasSuffix(word, ".") {
		word = token.InFull(word)
	}
	folded := token.Fold(word)
	if row, ok := l.find(folded); ok {
		packed := l.words[row*wordWidth/2:][:wordWidth/2]
		for i := range wordWidth / 2 {
			input[2*i] = (int16(packed[i]&15) - 8) * nibbleUnit
			input[2*i+1] = (int16(packed[i]>>4) - 8) * nibbleUnit
		}
		input[knownFlag] = one
	} else {
		for _, row := range token.Pieces(folded) {
			addRow(input[:wordWidth], l.pieces, row)
		}
	}
	addRow(input[wordWidth:knownFlag], l.shapes, token.Shape(word))
	if glued {
		input[gluedFlag] = one
	}
}

func addRow(dst []int16, table string, row int) {
	entries := table[row*len(dst):][:len(dst)]
	for i := range dst {
		dst[i] += int16(int8(entries[i])) * byteUnit //nolint:gosec // stored in two's complement
	}
}
