package rank_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/words"
)

func candidate(text, context string) *rank.Candidate {
	return &rank.Candidate{Score: 1, Text: rank.SequenceOf(strings.Fields(text)...), Context: rank.SequenceOf(strings.Fields(context)...)}
}

func TestRefine(t *testing.T) {
	terms := []rank.Term{{Variants: []string{"red"}, Rarity: 1}, {Variants: []string{"wine"}, Rarity: 1}}

	t.Run("PrefersVerbatimThenNearThenInContext", func(t *testing.T) {
		query := words.Parse("red wine")
		ranked := []*rank.Candidate{
			candidate("red wine", ""), candidate("red dri wine", "wine"), candidate("red dri wine", ""), candidate("wine x x x red", ""),
		}
		rank.Refine(&query, terms, ranked)
		assert.IsDecreasing(t, []float64{ranked[0].Score, ranked[1].Score, ranked[2].Score, ranked[3].Score, 1})
	})
}
