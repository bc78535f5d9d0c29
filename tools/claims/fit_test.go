package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFit(t *testing.T) {
	examples := slices.Repeat([]example{
		{[]string{"w the", "w rose"}, true, 1},
		{[]string{"w the", "w hope"}, false, 1},
	}, 50)

	t.Run("SeparatesTheClassesAndRepeats", func(t *testing.T) {
		model := hedgeFitting.fit(examples)
		assert.Positive(t, model.Score(examples[0].features))
		assert.Negative(t, model.Score(examples[1].features))
		assert.Equal(t, model, hedgeFitting.fit(examples))
	})

	t.Run("WeighsAnUnseenWordLikeItsNeighbour", func(t *testing.T) {
		f := claimFitting
		f.vectors = vectors{"w the": {0, 0}, "w rose": {1, 0}, "w hope": {0, 1}, "w climbed": {0.9, 0.1}, "w wish": {0.1, 0.9}}
		model := f.fit(examples)
		assert.Positive(t, model["w climbed"])
		assert.Negative(t, model["w wish"])
	})
}
