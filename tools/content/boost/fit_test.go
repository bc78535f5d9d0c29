package boost_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/content/trees"
	"semantic-browser/tools/content/boost"
)

func TestFitLearnsAnInteraction(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	examples := make([]boost.Example, 3000)
	for i := range examples {
		row := &trees.Row{float32(random.IntN(10)), random.Float32(), float32(random.IntN(2))}
		examples[i] = boost.Example{Row: row, Weight: 1}
		if (row[0] > 2) != (row[2] > 0) {
			examples[i].Label = 1
		}
	}
	settings := boost.Settings{Trees: 40, Width: 3, Rate: 0.3, Rows: 500, FeatureShare: 0.9, MinLeaf: 0.1, Ridge: 1}
	training, unseen := examples[:2500], examples[2500:]
	forest := boost.Fit(training, settings)

	estimates, err := forest.Predict(t.Context(), len(unseen), func(row *trees.Row, i int) { *row = *unseen[i].Row })
	require.NoError(t, err)
	for i, estimate := range estimates {
		require.InDelta(t, unseen[i].Label, estimate, 0.1)
	}
	require.Equal(t, forest, boost.Fit(training, settings), "fitting is reproducible")
}
