package indextest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// None of these is a prefix of another, or within a typo of it.
var (
	modelWords  = []string{"amber", "birch", "cobalt", "dune", "fjord", "glyph"}
	modelLabels = []string{"red", "green", "blue"}
)

// checkAgainstModel writes and removes pages at random, and after each step
// compares searches with a plain scan of what should be there.
func checkAgainstModel(t *testing.T, s *shelf) {
	random := rand.New(rand.NewPCG(1, 2))
	model := map[string]*page.Analysis{}
	for step := range 40 {
		address := fmt.Sprint("https://example.com/", random.IntN(6))
		if random.IntN(5) == 0 {
			delete(model, address)
			require.NoError(t, s.Apply(t.Context(), []index.Change{{Collection: s.collection(index.Segments), Key: page.IDOf(address)}}))
		} else {
			model[address] = randomPage(random, address)
			s.put(t, model[address])
		}

		pair, label := sample(random, modelWords, 2), sample(random, modelLabels, 1)
		for text, holds := range map[string]func(string) bool{
			"":                                  func(string) bool { return true },
			strings.Join(pair, " "):             func(text string) bool { return strings.Contains(text, pair[0]) && strings.Contains(text, pair[1]) },
			`"` + strings.Join(pair, " ") + `"`: func(text string) bool { return strings.Contains(text, strings.Join(pair, " ")) },
		} {
			wantTexts, wantCounts := scan(model, label[0], holds)
			query := index.Query{Text: text, Labels: label, Facets: []string{"label"}, Limit: index.MaxLimit}
			require.ElementsMatch(t, wantTexts, s.texts(t, query), "step %d, %s", step, text)
			counts := map[string]int{}
			for _, count := range s.segments(t, query).Facets["label"] {
				counts[count.Value] = count.Count
			}
			require.Equal(t, wantCounts, counts, "step %d, %s", step, text)
		}
	}
}

// sample draws with replacement.
func sample(random *rand.Rand, from []string, count int) []string {
	drawn := make([]string, count)
	for i := range drawn {
		drawn[i] = from[random.IntN(len(from))]
	}
	return drawn
}

func randomPage(random *rand.Rand, address string) *page.Analysis {
	texts := make([]string, random.IntN(12))
	for i := range texts {
		texts[i] = sample(random, []string{"", "", "# "}, 1)[0] + strings.Join(sample(random, modelWords, 1+random.IntN(8)), " ")
	}
	analysis := Page(address, "Random", texts...)
	analysis.Envelope.Labels = slices.Compact(slices.Sorted(slices.Values(sample(random, modelLabels, random.IntN(4)))))
	return analysis
}

func scan(model map[string]*page.Analysis, label string, holds func(string) bool) (texts []string, labels map[string]int) {
	labels = map[string]int{}
	for _, analysis := range model {
		for _, block := range analysis.Blocks {
			if slices.Contains(analysis.Envelope.Labels, label) && holds(block.Text) {
				texts = append(texts, block.Text)
				for _, label := range analysis.Envelope.Labels {
					labels[label]++
				}
			}
		}
	}
	return texts, labels
}
