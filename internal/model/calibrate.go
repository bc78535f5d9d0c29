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
	// probeTranslations say what the first passages say, and share no word with them.
	probeTranslations = []string{
		"Der Schiedsrichter unterbrach das Spiel zweimal, und die Gäste gewannen im Elfmeterschießen.",
		"Любая из сторон может расторгнуть договор, письменно уведомив за тридцать дней.",
		"熔岩在地表迅速冷却时形成玄武岩。",
		"Yumurtaları şekerle çırpın, sonra unu ekleyin.",
	}
)

// floorDeviations is how far the floor lies above the mean similarity of
// unrelated texts. A normal distribution passes it once in 30,000 pairs.
const floorDeviations = 4

// calibrate finds the embedder's dimensions and floor, and whether it is multilingual.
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

	translations, err := e.embed(ctx, e.prompts.query, probeTranslations)
	understood := 0
	for i, translation := range translations {
		if dot(translation, passages[i]) > max(float64(e.floor), nearestOther(translation, passages, i)) {
			understood++
		}
	}
	e.multilingual = 2*understood > len(probeTranslations)
	return err
}

func nearestOther(vector []float32, all [][]float32, own int) float64 {
	nearest := -1.0
	for i, other := range all {
		if i != own {
			nearest = max(nearest, dot(vector, other))
		}
	}
	return nearest
}
