package summary_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/summary"
	"semantic-browser/internal/page"
)

// summarise also checks that the spans slice to the summaries.
func summarise(t *testing.T, title, language, html string) page.Summaries {
	t.Helper()
	doc, err := segment.Parse(t.Context(), html, "https://example.com/")
	require.NoError(t, err)
	got, err := summary.Extract(t.Context(), summary.Input{Blocks: doc.Blocks, Title: title, Language: language})
	require.NoError(t, err)
	text := []rune(doc.Text)
	slice := func(spans []page.Span) (texts []string) {
		for _, span := range spans {
			texts = append(texts, span.In(text))
		}
		return texts
	}
	require.Equal(t, got.TLDR, got.Spans.TLDR.In(text))
	require.Equal(t, got.Abstract, strings.Join(slice(got.Spans.Abstract), " "))
	require.Equal(t, got.KeyPoints, slice(got.Spans.KeyPoints))
	return got
}

const article = `<h1>Harbour bridge reopens</h1>
<figure><figcaption>The harbour bridge is seen from the ferry at dawn.</figcaption></figure>
<p>By Ana Ruiz
<p>The harbour bridge reopened on Monday after two years of repairs to its steel deck. Was the long wait really worth it?
<p>Engineers replaced 4,000 corroded rivets and laid a lighter deck across the bridge. The repairs cost the city 38 million euros.
<p>The harbour bridge reopened on Monday, after two years of repairs to the steel deck.
<h2>Traffic</h2>
<p>About 60,000 cars crossed the bridge each day before the repairs began. Ferries carried most commuters during the closure.
<p>Cyclists now have a lane of their own on the eastern side. Tolls will stay at three euros until the end of next year.
<p>Shops near the southern ramp lost a third of their trade during the works.
<p>Subscribe to our newsletter for more news about the harbour bridge repairs.
<pre>The harbour bridge deck repairs are logged in this file.</pre>`

func TestExtract(t *testing.T) {
	t.Run("PicksWholeStatementsOnce", func(t *testing.T) {
		got := summarise(t, "Harbour bridge reopens", "en", article)
		assert.Equal(t, "The harbour bridge reopened on Monday after two years of repairs to its steel deck.", got.TLDR)
		assert.Contains(t, got.Abstract, got.TLDR)
		assert.GreaterOrEqual(t, len(got.KeyPoints), 3)
		all := got.Abstract + strings.Join(got.KeyPoints, " ")
		assert.Equal(t, 1, strings.Count(all, "reopened on Monday"))
		for _, unwanted := range []string{"dawn", "Ruiz", "?", "newsletter", "logged", "Traffic"} {
			assert.NotContains(t, all, unwanted)
		}
		for _, point := range got.KeyPoints {
			assert.NotContains(t, got.Abstract, point)
		}
	})

	for name, c := range map[string]struct{ title, language, html, want string }{
		"PrefersWhatAPaperAnnounces": {
			"Sparse routing for translation", "en",
			"<p>Large models have become costly to train in recent years. We propose sparse routing, which halves the cost of translation models.",
			"We propose sparse routing, which halves the cost of translation models.",
		},
		"SkipsASentenceThatCodeInterrupts": {
			"The stored number", "en",
			"<p>Multiply it by ten<pre>1 * 10</pre><p>meaning that the stored number is equal to the decimal value.<p>Most machines round it to 53 bits.",
			"Most machines round it to 53 bits.",
		},
		"Chinese": {
			"港口大桥重新开放", "zh", "<p>编辑：李明<p>港口大桥经过两年维修后于周一重新开放。工程师更换了大桥的四千颗铆钉。",
			"港口大桥经过两年维修后于周一重新开放。",
		},
		"German": {
			"Hafenbrücke wieder offen", "de-DE", "<p>Von Ana Ruiz<p>Die Hafenbrücke ist seit dem 3. Mai wieder für Autos offen. Sie war zwei Jahre lang gesperrt.",
			"Die Hafenbrücke ist seit dem 3. Mai wieder für Autos offen.",
		},
		"FallsBackOnAListItem": {"", "en", "<h1>Kit</h1><ul><li>Steel frame with two folding legs<li>Bag</ul>", "Steel frame with two folding legs"},
		"PrefersAListingsHeadline": {
			"", "en", "<h1>Steel frames for sale in Lima</h1><ul><li>Frame with two folding legs<li>Log in to see the price of each frame.</ul>",
			"Steel frames for sale in Lima",
		},
		"FallsBackOnAHeading": {"", "", "<h1>Coming soon</h1><pre>x = 1</pre>", "Coming soon"},
		"FallsBackOnCode":     {"", "", "<pre>x = 1</pre>", "x = 1"},
		"IsEmptyWithoutWords": {"Title", "en", "<p>* * *", ""},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, summarise(t, c.title, c.language, c.html).TLDR) })
	}

	t.Run("ClipsTextThatNeverEnds", func(t *testing.T) {
		for _, word := range []string{"word ", "語"} {
			got := summarise(t, "", "", "<p>"+strings.Repeat(word, 5000))
			assert.InDelta(t, 1200, len(got.TLDR), 10)
		}
	})
}

func FuzzExtract(f *testing.F) {
	f.Add(article)
	f.Fuzz(func(t *testing.T, html string) {
		if _, err := segment.Parse(t.Context(), html, "https://example.com/"); err == nil {
			assert.Equal(t, summarise(t, "", "en", html), summarise(t, "", "en", html))
		}
	})
}

func TestExtractGivesNoPartialResultAsWhole(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	blocks := []page.Block{{Kind: page.KindParagraph, Text: "Oslo grew by 3% in 2020."}}
	_, err := summary.Extract(ctx, summary.Input{Blocks: blocks})
	assert.ErrorIs(t, err, context.Canceled)
}
