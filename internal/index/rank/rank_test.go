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

	t.Run("QuestionPrefersTheTopicOfTheBest", func(t *testing.T) {
		query := words.Parse("which red wine?")
		var ranked []*rank.Candidate
		for range 5 {
			ranked = append(ranked, candidate("red wine grape cellar", ""))
		}
		offTopic, onTopic := candidate("red car engin", ""), candidate("red grape cellar", "")
		rank.Refine(&query, terms, append(ranked, offTopic, onTopic, candidate("", "")))
		assert.Greater(t, onTopic.Score, offTopic.Score)
		assert.GreaterOrEqual(t, offTopic.Score, 1.0)
	})
}
