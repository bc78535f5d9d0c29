package model

import (
	"context"
	"math"
)

// Models differ widely in how alike they find unrelated texts: MiniLM gives
// them about 0, and E5 about 0.7. So each is measured on these, of which no query is about any passage.
var (
	probeQueries = []string{
		"how to prune an apple tree",
		"reset a forgotten password",
		"symptoms of iron deficiency",
		"who painted the ceiling",
		"cheap flights in winter",
		"sort a list in place",
		"vrolk tazzimer uxbeth",
		"qwpx 7731 zzkv",
	}
	probePassages = []string{
		"The referee stopped the match twice, and the visitors won on penalties.",
		"Either party may end this agreement with thirty days' written notice.",
		"Basalt forms when lava cools quickly at the surface.",
		"Whisk the eggs with the sugar, then fold in the flour.",
		"The central bank left its rate unchanged for a third month.",
		"Each packet carries a checksum, and is sent again if that fails.",
		"Her second novel follows two sisters through the war.",
		"Tighten the wheel nuts in a star pattern before lowering the car.",
	}
)

// floorDeviations is how far the floor lies above the mean similarity of
// unrelated texts. A normal distribution passes it once in 30,000 pairs.
const floorDeviations = 4

// calibrate finds the embedder's dimensions and floor.
func (e *embedder) calibrate(ctx context.Context) error {
	queries, err := e.embed(ctx, e.prompts.query, probeQueries)
	if err != nil {
		return err
	}
	passages, err := e.EmbedPassages(ctx, probePassages)
	if err != nil {
		return err
	}
	var sum, squares float64
	for _, query := range queries {
		for _, passage := range passages {
			similarity := dot(query, passage)
			sum, squares = sum+similarity, squares+similarity*similarity
		}
	}
	pairs := float64(len(queries) * len(passages))
	mean := sum / pairs
	deviation := math.Sqrt(max(squares/pairs-mean*mean, 0))
	e.dimensions, e.floor = len(queries[0]), float32(mean+floorDeviations*deviation)
	return nil
}
