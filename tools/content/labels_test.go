package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/content"
)

func TestLabelsGiveEachWordOutOnce(t *testing.T) {
	truth := "Tides\nThe moon pulls the sea towards itself.\nThe sun does so too, but less."
	s := newSample(record{Truth: &truth, HTML: "<p>Tides<p>Log in<h1>Tides</h1><p>The moon pulls the sea towards itself.<p>The sun does so too, but less.<p>Share"})
	require.Equal(t, []float32{0, 0, 1, 1, 1, 0}, s.labels)
}

func TestSnippetsLabelOnlyTheirBlocks(t *testing.T) {
	s := newSample(record{With: []string{"moon  pulls"}, Without: []string{"Share"}, HTML: "<p>The moon pulls.<p>Unknown<p>Share"})
	require.Equal(t, []float32{1, 0, 0}, s.labels)
	require.Equal(t, []float32{snippetWeight, 0, snippetWeight}, s.weights)
}

func TestASiteStaysInOneFold(t *testing.T) {
	require.Equal(t, siteOf("a", "https://www.example.com/a"), siteOf("b", "", "http://shop.Example.co.uk/b"))
	require.NotEqual(t, siteOf("a", "https://example.com/"), siteOf("a", "https://other.com/"))
}

func TestTrainingIsReproducibleAndLearns(t *testing.T) {
	var samples []*sample
	for i := range 40 {
		truth := fmt.Sprintf("The tide came in at %d, as the almanac had said it would.", i)
		source := "<div class=top>Log in or sign up for our offers today</div><div class=text>" + truth + "</div>"
		samples = append(samples, newSample(record{ID: fmt.Sprint(i), Type: "article", Truth: &truth, HTML: source}))
	}
	training, unseen := samples[1:], samples[0]
	saved, err := train(training).MarshalBinary()
	require.NoError(t, err)
	again, err := train(training).MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, saved, again)

	var loaded content.Classifier
	require.NoError(t, loaded.UnmarshalBinary(saved))
	estimates := must(loaded.Estimate(t.Context(), unseen.page)).Main
	require.Less(t, estimates[0], float32(0.5))
	require.Greater(t, estimates[1], float32(0.5))
	require.Error(t, loaded.UnmarshalBinary(saved[:len(saved)/2]))
}
