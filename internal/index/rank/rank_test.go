package rank_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/words"
)

func TestBM25(t *testing.T) {
	corpus := rank.Corpus{Documents: 1000, MeanLength: 10}
	assert.InDelta(t, 4.5574, corpus.Rarity(10), 1e-4)
	assert.Positive(t, corpus.Rarity(1000))
	assert.InDelta(t, 1, corpus.Strength(1, 10), 1e-9)
	assert.InDelta(t, 4.4/4.1, corpus.Strength(2, 20), 1e-9)
}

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
