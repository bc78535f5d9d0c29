package embedded

import (
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
)

// scoreboard sums BM25 one term at a time, in an array with a place for every document.
type scoreboard struct {
	entries []entry
}

type entry struct {
	score float32
	// words counts the required words that the document holds.
	words uint8
	// clause is the last one, from 1, that scored the document.
	clause uint8
}

var scoreboards = sync.Pool{New: func() any { return &scoreboard{} }}

func (v *view) newScoreboard() *scoreboard {
	board := scoreboards.Get().(*scoreboard)
	board.entries = slices.Grow(board.entries[:0], int(v.size))[:v.size]
	clear(board.entries)
	return board
}

func (v *view) score(clauses []clause) *scoreboard {
	board, corpus := v.newScoreboard(), v.corpus()
	for i, clause := range clauses {
		number := uint8(i + 1)
		for _, variant := range clause.variants {
			v.scan(variant.postings, func(doc uint32, count, length float64) {
				entry := &board.entries[doc]
				if entry.clause == number {
					return // A better variant of the word came first.
				}
				entry.clause = number
				entry.score += float32(variant.rarity * corpus.Strength(count, length))
				if !clause.Optional {
					entry.words++
				}
			})
		}
	}
	return board
}

func (s *scoreboard) release() { scoreboards.Put(s) }

// scored returns the documents that hold any required word.
func (s *scoreboard) scored() *roaring.Bitmap {
	dense := make([]uint64, (len(s.entries)+63)/64)
	for doc, entry := range s.entries {
		if entry.words > 0 {
			dense[doc/64] |= 1 << (doc % 64)
		}
	}
	return roaring.FromDense(dense, false)
}

// of is zero for every document of a search without words, which has no scoreboard.
func (s *scoreboard) of(doc uint32) float64 {
	if s == nil {
		return 0
	}
	return float64(s.entries[doc].score)
}
