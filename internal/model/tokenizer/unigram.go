package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// unknownPenalty is how far below the rarest piece SentencePiece scores an unknown character.
const unknownPenalty = 10

// unigram cuts a word into its likeliest pieces.
type unigram struct {
	ids           map[string]int32
	scores        []float64 // log probabilities, by id
	unknown       int32
	unknownScore  float64
	maxPieceBytes int
}

func newUnigram(s vocabularySpec) (*unigram, error) {
	if s.ByteFallback {
		return nil, unsupported("option", "byte_fallback")
	}
	var entries [][2]any
	if err := json.Unmarshal(s.Vocab, &entries); err != nil {
		return nil, fmt.Errorf("its vocabulary: %w", err)
	}
	if len(entries) == 0 {
		return nil, errors.New("its vocabulary is empty")
	}
	u := &unigram{ids: make(map[string]int32, len(entries)), scores: make([]float64, len(entries)), unknown: s.UnknownID}
	for id, entry := range entries {
		piece, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return nil, fmt.Errorf("entry %d of its vocabulary is not a piece and a score", id)
		}
		u.ids[piece], u.scores[id] = int32(id), score
		u.maxPieceBytes = max(u.maxPieceBytes, len(piece))
	}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	return u, nil
}

// path is the best way found to cut the start of a word: its score, and its last piece.
type path struct {
	score float64
	id    int32
	size  int32 // 0 until a way is found
}

// appendIDs runs the Viterbi algorithm. A run of unknown characters is one token.
func (u *unigram) appendIDs(ids []int32, word string) []int32 {
	best := make([]path, len(word)+1)
	extend := func(start, size int, id int32, score float64) {
		score += best[start].score
		if end := &best[start+size]; end.size == 0 || score > end.score {
			*end = path{score, id, int32(size)}
		}
	}
	for start, first := range word {
		rest := word[start:]
		for size := utf8.RuneLen(first); size <= min(len(rest), u.maxPieceBytes); size++ {
			if size < len(rest) && !utf8.RuneStart(rest[size]) {
				continue
			}
			if id, ok := u.ids[rest[:size]]; ok {
				extend(start, size, id, u.scores[id])
			}
		}
		if _, ok := u.ids[string(first)]; !ok {
			extend(start, utf8.RuneLen(first), u.unknown, u.unknownScore)
		}
	}

	before, afterUnknown := len(ids), false
	for end := len(word); end > 0; end -= int(best[end].size) {
		unknown := best[end].id == u.unknown
		if !unknown || !afterUnknown {
			ids = append(ids, best[end].id)
		}
		afterUnknown = unknown
	}
	slices.Reverse(ids[before:])
	return ids
}
