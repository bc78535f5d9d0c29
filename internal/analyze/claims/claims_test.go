package claims_test

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/claims"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const address = "https://news.example/bridge"

// result is what Extract made of a page.
type result struct {
	doc         *segment.Document
	claims      []page.Claim
	relations   []page.Relation
	diagnostics page.Diagnostics
}

func find(t testing.TB, html, language string, entities ...page.Entity) result {
	t.Helper()
	return findWith(t, nil, html, language, entities...)
}

func findWith(t testing.TB, judge claims.Judge, html, language string, entities ...page.Entity) result {
	t.Helper()
	doc, err := segment.Parse(t.Context(), html, address)
	require.NoError(t, err)
	found, err := claims.Extract(t.Context(), claims.Input{
		Blocks: doc.Blocks, Entities: entities, URL: address, Language: language, Foreign: metadata.ForeignBlocks(t.Context(), language, doc.Blocks), Judge: judge,
	})
	require.NoError(t, err)
	r := result{doc, found.Claims, found.Relations, found.Diagnostics}
	r.requireSound(t, entities)
	return r
}

// requireSound checks that every span slices to its text and every id resolves.
func (r result) requireSound(t testing.TB, entities []page.Entity) {
	t.Helper()
	text, blocks, ids := []rune(r.doc.Text), map[string]page.Block{}, map[string]bool{}
	for _, block := range r.doc.Blocks {
		blocks[block.ID], ids[block.ID] = block, true
	}
	for _, entity := range entities {
		ids[entity.ID] = true
	}
	for _, claim := range r.claims {
		require.False(t, ids[claim.ID], "an id repeats")
		ids[claim.ID] = true
		require.Equal(t, claim.Text, claim.Span.In(text))
		require.NotEmpty(t, claim.Evidence)
		for _, evidence := range claim.Evidence {
			block, want := blocks[evidence.Block], claim.Text
			if cell := evidence.TableCell; cell != nil {
				want = block.Table.Rows[cell[0]][cell[1]]
			}
			require.True(t, block.Span.Contains(evidence.Span))
			require.Equal(t, want, evidence.Span.In(text))
		}
	}
	for _, relation := range r.relations {
		require.True(t, ids[relation.From])
		if relation.Type == page.RelationCites {
			_, err := page.ParseURL(relation.To)
			require.NoError(t, err)
		} else {
			require.True(t, ids[relation.To])
		}
	}
}

func (r result) texts() []string {
	var texts []string
	for _, claim := range r.claims {
		texts = append(texts, claim.Text)
	}
	return texts
}

// targets returns what the relations of a type lead to: a claim's or block's text, or else the id.
func (r result) targets(kind page.RelationType) []string {
	texts := map[string]string{}
	for _, block := range r.doc.Blocks {
		texts[block.ID] = block.Text
	}
	for _, claim := range r.claims {
		texts[claim.ID] = claim.Text
	}
	var targets []string
	for _, relation := range r.relations {
		if relation.Type == kind {
			targets = append(targets, cmp.Or(texts[relation.To], relation.To))
		}
	}
	return targets
}

func TestFind(t *testing.T) {
	t.Run("TakesOnlyMainProse", func(t *testing.T) {
		doc, err := segment.Parse(t.Context(), `<h1>The bridge opened in 1932.</h1><p>Zoë Straße opened in 1932.<sup><a href="#n">1</a></sup> Is it long?</p>
			<pre>The build took 12 seconds.</pre><p><del>The toll was 4 dollars.</del></p><h2>References</h2><ol><li>Lee wrote 2 books in 1990.</ol>
			<table><tr><td>1.<td>First story<tr><td>2.<td>Second story</table><p>The footer was added in 2001.</p>`, address)
		require.NoError(t, err)
		doc.Blocks[len(doc.Blocks)-1].Region = page.RegionBoilerplate
		found, err := claims.Extract(t.Context(), claims.Input{Blocks: doc.Blocks, Language: "en-GB"})
		require.NoError(t, err)
		assert.Equal(t, []string{"Zoë Straße opened in 1932."}, result{claims: found.Claims}.texts())
	})

	t.Run("GivesAQuotationToWhoeverSignsIt", func(t *testing.T) {
		r := find(t, `<blockquote>The tunnel closed in 1990.</blockquote>
			<blockquote><p>The bridge opened in 1932.<p>It cost 4 million dollars.<footer>— Ana Ruiz, engineer</footer></blockquote>`, "en")
		require.Len(t, r.claims, 3)
		assert.Equal(t, []string{"", "Ana Ruiz", "Ana Ruiz"}, []string{r.claims[0].Speaker, r.claims[1].Speaker, r.claims[2].Speaker})
	})

	t.Run("SkipsASentenceThatCodeInterrupts", func(t *testing.T) {
		r := find(t, `<p>The format was fixed in 1985. In base 2, 1/10 is the repeating fraction<pre>0.00011</pre>
			<p>and 53 bits of it were stored in 1985.<pre>0.1</pre><p><code>repr</code> was changed in 2009.`, "en")
		assert.Equal(t, []string{"The format was fixed in 1985.", "repr was changed in 2009."}, r.texts())
	})

	t.Run("FollowsASpeakerThroughSingleQuotes", func(t *testing.T) {
		r := find(t, `<p>‘The delay will cost us 40 jobs,’ said Ann Reid. ‘Two boats left in 2023. The crews’ pay fell by 12%.’
			The ‘new’ pier was built in 1927.</p>`, "en")
		var speakers []string
		for _, claim := range r.claims {
			speakers = append(speakers, claim.Speaker)
		}
		assert.Equal(t, []string{"Ann Reid", "Ann Reid", "Ann Reid", ""}, speakers)
	})

	t.Run("GivesEmptyListsForAnEmptyPage", func(t *testing.T) {
		r := find(t, "", "en")
		assert.Equal(t, []page.Claim{}, r.claims)
		assert.Equal(t, []page.Relation{}, r.relations)
	})

	t.Run("MergesARepeatedClaim", func(t *testing.T) {
		r := find(t, strings.Repeat("<p>The bridge opened in 1932.</p>", 2), "en")
		require.Len(t, r.claims, 1)
		assert.Len(t, r.claims[0].Evidence, 2)
	})

	t.Run("KeepsIDsWhenThePageChangesElsewhere", func(t *testing.T) {
		const claim = "<p>The bridge opened in 1932.</p>"
		assert.Equal(t, find(t, claim, "en").claims[0].ID, find(t, "<p>The tunnel closed in 1990.</p>"+claim, "en").claims[1].ID)
	})

	t.Run("TakesPlainStatementsOnAnExpositoryPage", func(t *testing.T) {
		r := find(t, "<p>The language was released in 1991 by a Dutch research institute. Tuples are immutable. I love it.</p>", "en")
		assert.Equal(t, []string{"The language was released in 1991 by a Dutch research institute.", "Tuples are immutable."}, r.texts())
	})

	t.Run("FollowsASpeakerThroughAQuotation", func(t *testing.T) {
		r := find(t, `<p>Ana Ruiz said, “The dam was built in 1964. It cost $40 million.” She added that 12 villages were flooded.
			The lake is 9 km long.</p>`, "en")
		var speakers []string
		for _, claim := range r.claims {
			speakers = append(speakers, string(claim.Stance)+" "+claim.Speaker)
		}
		assert.Equal(t, []string{"REPORTED Ana Ruiz", "REPORTED Ana Ruiz", "REPORTED Ana Ruiz", "AUTHOR_ASSERTED "}, speakers)
	})

	t.Run("MakesAClaimOfEachTableRow", func(t *testing.T) {
		r := find(t, `<table><tr><th>Land<th>City<th>People<tr><td rowspan=2>Peru<td>Lima<td>9,751,000<tr><td>Cusco<td>428,450<tr><td>Chile<td>–<td></table>`, "en")
		require.Len(t, r.claims, 2)
		assert.Equal(t, "Peru\tLima\t9,751,000", r.claims[0].Text)
		assert.Contains(t, r.claims[1].Text, "Cusco\t428,450")
		assert.NotContains(t, r.claims[1].Text, "Lima")
		assert.Equal(t, &[2]int{1, 2}, r.claims[1].Evidence[2].TableCell)
	})

	const german = "<p>Die Brücke wurde im Jahr 1932 für den Verkehr eröffnet und ist 503 Meter lang.</p>"

	t.Run("ReadsOnlyTablesInAnotherLanguage", func(t *testing.T) {
		r := find(t, german+"<table><tr><th>Stadt<th>Einwohner<tr><td>Bonn<td>336.465<tr><td>Köln<td>1.084.831</table>", "de")
		assert.Equal(t, []string{"Bonn\t336.465", "Köln\t1.084.831"}, r.texts())
		assert.True(t, r.diagnostics.Has("claims_language_unsupported"))
	})

	t.Run("SkipsForeignSentencesOnAPageOfUnknownLanguage", func(t *testing.T) {
		r := find(t, german+"<p>Мост был открыт в 1932 году и стоил $4 million.</p><p>The bridge opened in 1932.</p>", "und")
		assert.Equal(t, []string{"The bridge opened in 1932."}, r.texts())
		assert.True(t, r.diagnostics.Has("claims_language_unsupported"))
	})
}

func FuzzFind(f *testing.F) {
	f.Add(`<p>"It fell by -5%," said Lee, who left.[1] According to</p><p>[1] http://a.example</p>`)
	f.Add(`<p>Table 1 (see the table below) is a list of $1.5m.</p><table><caption>Table 1</caption><tr><th>a<th>2020<tr><td>b<td>3</table>`)
	f.Add(`The port opened in 1869, as listed at https://#history today.`)
	for _, html := range citations {
		f.Add(html.page)
	}
	f.Fuzz(func(t *testing.T, html string) {
		if _, err := segment.Parse(t.Context(), html, address); err == nil {
			assert.Equal(t, find(t, html, "en").relations, find(t, html, "en").relations)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, sentences := range []int{1_000, 10_000} {
		var text strings.Builder
		for i := range sentences {
			fmt.Fprintf(&text, "Officials said that the bridge carried %d cars a day in 2019.[%d] ", i, i%100)
		}
		blocks := segment.ParseText(text.String()).Blocks
		b.Run(strconv.Itoa(sentences), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				_, _ = claims.Extract(b.Context(), claims.Input{Blocks: blocks, Language: "en"})
			}
		})
	}
}

func TestExtractGivesNoPartialResultAsWhole(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	blocks := []page.Block{{Kind: page.KindParagraph, Text: "Oslo grew by 3% in 2020."}}
	_, err := claims.Extract(ctx, claims.Input{Blocks: blocks})
	assert.ErrorIs(t, err, context.Canceled)
}
