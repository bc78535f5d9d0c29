package fit

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSparse(t *testing.T) {
	examples := slices.Repeat([]Case{
		{[]string{"w the", "w rose"}, true, 1},
		{[]string{"w the", "w hope"}, false, 1},
	}, 50)
	f := Sparse{FewestUses: 3, Decay: 4}

	t.Run("SeparatesTheClassesAndRepeats", func(t *testing.T) {
		model := f.Fit(examples)
		assert.Positive(t, model.Score(examples[0].Features))
		assert.Negative(t, model.Score(examples[1].Features))
		assert.Equal(t, model, f.Fit(examples))
	})

	t.Run("WeighsAnUnseenWordLikeItsNeighbour", func(t *testing.T) {
		f.Vectors = Vectors{"w the": {0, 0}, "w rose": {1, 0}, "w hope": {0, 1}, "w climbed": {0.9, 0.1}, "w wish": {0.1, 0.9}}
		model := f.Fit(examples)
		assert.Positive(t, model["w climbed"])
		assert.Negative(t, model["w wish"])
	})
}
