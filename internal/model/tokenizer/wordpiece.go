package tokenizer

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// wordPiece cuts a word into the longest known piece, again and again.
type wordPiece struct {
	starts       map[string]int32
	continuation map[string]int32 // without their prefix
	unknown      int32
	maxWordChars int
}

func newWordPiece(s vocabularySpec) (*wordPiece, error) {
	w := &wordPiece{continuation: map[string]int32{}, maxWordChars: s.MaxWordChars}
	if err := json.Unmarshal(s.Vocab, &w.starts); err != nil {
		return nil, fmt.Errorf("its vocabulary: %w", err)
	}
	for piece, id := range w.starts {
		if rest, ok := strings.CutPrefix(piece, s.Prefix); ok {
			w.continuation[rest] = id
		}
	}
	var known bool
	if w.unknown, known = w.starts[s.UnknownToken]; !known {
		return nil, fmt.Errorf("its vocabulary lacks the unknown token %q", s.UnknownToken)
	}
	return w, nil
}

func (w *wordPiece) appendIDs(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > w.maxWordChars {
		return append(ids, w.unknown)
	}
	before := len(ids)
	for pieces := w.starts; word != ""; pieces = w.continuation {
		id, size := longestPrefix(pieces, word)
		if size == 0 {
			return append(ids[:before], w.unknown)
		}
		ids, word = append(ids, id), word[size:]
	}
	return ids
}

func longestPrefix(pieces map[string]int32, word string) (id int32, size int) {
	for size := len(word); size > 0; size-- {
		if id, ok := pieces[word[:size]]; ok {
			return id, size
		}
	}
	return 0, 0
}
