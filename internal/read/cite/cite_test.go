package cite_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

const address = "https://example.com/tides"

func documentOf(t markdowntest.T, url, html string) cite.Document {
	doc, err := segment.Parse(t.Context(), html, url)
	require.NoError(t, err)
	return cite.Document{URL: url, Text: doc.Text, Blocks: doc.Blocks}
}

func check(t markdowntest.T, html, quote string) cite.Result {
	results, err := cite.Check(t.Context(), documentOf(t, address, html), []string{quote})
	require.NoError(t, err)
	return results[0]
}

type pair struct{ html, quote string }

func TestCheck_Exact(t *testing.T) {
	for name, test := range map[string]pair{
		"Words":           {"The tide turns at noon.", "tide turns"},
		"Padded":          {"The tide turns at noon.", " at noon.\n"},
		"Negative":        {"It fell to -5% today.", "-5%"},
		"Amount":          {"It costs $5, they say.", "costs $5"},
		"BesideEmDash":    {"Three boats—5 men—sailed.", "5 men"},
		"BeforeFootnote":  {`It sank in 1912<sup><a href="#n">3</a></sup> at night.`, "sank in 1912"},
		"BeforeRaisedOne": {"As the survey shows¹ it rose.", "the survey shows"},
		"Chinese":         {"渡轮九点从港口出发。", "从港口出发"},
		"WholeEmoji":      {"Good 👍🏽👩\u200d🚀👍 work.", "👩\u200d🚀"},
		"OneFlagOfTwo":    {"From 🇪🇸🇪🇪 today.", "🇪🇪 today"},
		"OwnEllipsis":     {"Wait… not yet.", "Wait… not yet"},
		"OwnSyntax":       {"Write **bold** or [a](b).", "**bold** or [a](b)"},
	} {
		t.Run(name, func(t *testing.T) {
			result := check(t, test.html, test.quote)
			assert.Equal(t, cite.MatchExact, result.Match)
			assert.True(t, result.Verified)
		})
	}
}

func TestCheck_Normalized(t *testing.T) {
	for name, test := range map[string]pair{
		"WhiteSpace":        {"The tide&nbsp;turns , at 5&thinsp;km.", "The  tide\nturns, at 5km"},
		"QuoteMarks":        {"She said “it’s late” and «non».", `said 'it's late' and "non"`},
		"HebrewQuoteMarks":  {"צה״ל שילם לג׳ון", `צה"ל שילם לג'ון`},
		"Wrapped":           {"The tide turns at noon.", "“tide turns”"},
		"Dashes":            {"Tides—twice—in 1990–95, to −5.", "Tides -- twice - in 1990-95, to -5"},
		"Case":              {"Die Straße, ΟΔΟΣ.", "DIE STRASSE, οδος"},
		"UnitInNoCase":      {"It draws 5 mW at 10 Mbps.", "it draws 5 mw at 10 MBPS"},
		"NoUnitAfterAWord":  {"Its Mg content", "its mg content"},
		"Composition":       {"Le café 한국", "cafe\u0301 \u1112\u1161\u11ab\u1100\u116e\u11a8"},
		"Compatibility":     {"The ﬁrst ５０％ of 3 m² is 1½…", "first 50% of 3 m2 is 1 1/2..."},
		"Invisible":         {"A har&shy;bour\u200e wall", "harbour wall"},
		"EmojiStyle":        {"A ❤\ufe0f\u200d🔥 and ☀\ufe0f\u200d day", "❤\u200d🔥 and ☀ day"},
		"Power":             {"About 10<sup>3</sup> m<sup>2</sup> of it", "10³ m² of"},
		"NoFootnoteMark":    {`It draws 5 mW.<sup><a href="#n">1</a></sup> See the table.`, "5 mW. See the"},
		"Recased":           {"We found that the drug works.", "“[T]he drug works.”"},
		"AcrossBlocks":      {"<h2>Tides</h2><p>They turn.</p>", "Tides They turn."},
		"Ellipsis":          {"The tide, as all know, turns at noon.", "The tide […] turns ... noon"},
		"OwnAndOurEllipsis": {"The tide, at last, turns... now.", "The tide … turns... now"},
		"OuterEllipses":     {"The tide turns at noon.", "...tide turns…"},
		"WholeAside":        {"The ferry, which is not new, sails at noon.", "The ferry … sails at noon"},
		"WholeSentence":     {"The ferry is old. It is not fast. It sails at noon.", "The ferry is old. … It sails at noon."},
		"Markdown":          {`<ol start=2><li>See <a href=/a><b>the</b> map</a>, *now*`, `2. See [**the** map](https://example.com/a), \*now\*`},
		"DroppedLinks":      {`See <a href=/a><b>the</b> map</a>.`, "See **the** map"},
		"MarkdownTable":     {"<table><tr><th>Port<th>Depth<tr><td>Oban<td>12<tr><td>Mull<td>9</table>", "| Oban | 12 |"},
		"MarkdownElided":    {"The <b>tide</b> turns at <i>noon</i>.", "The **tide** … at *noon*."},
	} {
		t.Run(name, func(t *testing.T) {
			result := check(t, test.html, test.quote)
			assert.Equal(t, cite.MatchNormalized, result.Match, "%+v", result.Differences)
			assert.True(t, result.Verified)
		})
	}
}

func TestCheck_NeverVerified(t *testing.T) {
	for _, test := range []pair{
		{"It rose 15% today.", "5% today"},
		{"It rose 1.5% today.", "5% today"},
		{"It rose .5% today.", "5% today"},
		{"It rose 1,5% today.", "5% today"},
		{"It rose -5% today.", "5% today"},
		{"It rose −5% today.", "5% today"},
		{"It rose –$5 today.", "$5 today"},
		{"It rose -$5 today.", "5 today"},
		{"It rose -½ today.", "½ today"},
		{"It rose 3–5% today.", "5% today"},
		{"It rose 3%-5% today.", "5% today"},
		{"It rose—5% today.", "-5% today"},
		{"It rose - 5% today.", "It rose -5% today"},
		{"It rose 5% today.", "It rose -5% today"},
		{"It rose 15% today.", "It rose 15"},
		{"It rose 1.5 today.", "It rose 1."},
		{"It rose 1.5 today.", "It rose 15 today"},
		{"It rose 1, 500 today.", "It rose 1,500 today"},
		{"It cost 1,000 euros.", "It cost 1"},
		{"It cost 12 000 euros.", "It cost 12"},
		{"It cost 12&nbsp;500 euros.", "500 euros"},
		{"It cost 5 million euros.", "It cost 5"},
		{"It cost 5 million euros.", "It cost 5 … euros"},
		{"It took 1/2 hour.", "2 hour"},
		{"It took 1½ hours.", "11/2 hours"},
		{"It took 1½ hours.", "It took 1"},
		{"It took ½ hour.", "It took 1"},
		{"It took ½ hour.", "2 hour"},
		{"We met at 10:30.", "We met at 10"},
		{"About 10³ boats.", "About 103 boats"},
		{"About 10³ boats.", "About 10"},
		{"About 10<sup>3</sup> boats.", "About 103 boats"},
		{"About 10<sup>-3</sup> boats.", "3 boats"},
		{"It covers 5 m² now.", "It covers 5 m"},
		{`It is 5" long.`, "It is 5' long"},
		{"So x ≠ y holds.", "So x = y holds"},
		{"So x = y holds.", "So x … ≠ … y holds"},
		{"气温是-5度", "5度"},
		{"共有十五人", "五人"},
		{"这个药不安全", "安全"},
		{"It is unsafe here.", "safe here"},
		{"It is un&shy;safe here.", "safe here"},
		{"It is <b>un</b>safe here.", "**safe here"},
		{"It is un<b>safe</b> here.", "**safe** here"},
		{"It is non-toxic paint.", "toxic paint"},
		{"You can’t go.", "You can"},
		{"Written in C++ only.", "Written in C"},
		{"Ask the therapist.", "the the rapist"},
		{"Ask José now.", "Ask Jose"},
		{"Ask Jose\u0301 now.", "Ask Jose"},
		{"Ann Reid won.", "Ann Reed won"},
		{"He is not guilty.", "He is guilty"},
		{"He is not guilty.", "He is … guilty"},
		{"He really doesn’t ever lie.", "He really … lie"},
		{"He was not, as some say, guilty.", "He was … guilty"},
		{"He was, however, not, at first, sure.", "He was … sure"},
		{"Er ist nicht schuldig.", "Er ist [...] schuldig"},
		{"Ann lost. Bo won.", "Ann … won"},
		{"One comes before two.", "two … One"},
		{"The first words " + strings.Repeat("and so on ", 120) + "the last words", "The first words … the last words"},
		{"<ol><li>Moor<li>Rest</ol>", "3. Rest"},
		{"<ol><li>It costs<li>Rest</ol>", "It costs 2."},
		{"<ul><li>5 degrees</ul>", "-5 degrees"},
		{"<p>5 mg</p>", "> 5 mg"},
		{`The <a href="/2024">plan</a> failed`, "[plan](https://example.com/2025) failed"},
		{`The <a href="/2024">plan</a> failed`, "2024) failed"},
		{`The <a href="/2024">plan</a> failed`, "example.com"},
		{"So 234 it is.", "So 2*3*4 it is"},
		{"About 10<sup>3</sup> boats.", "About 10 boats"},
		{"Take a[1] now.", "Take a now"},
		{`It sank<sup><a href="#n">1</a></sup> at night.`, "It sank[2] at night"},
		{"Then he left.", "Then [S]he left"},
		{"Good 👍🏽 work.", "Good 👍"},
		{"Good 👍🏽 work.", "🏽 work"},
		{"Our 👩\u200d🚀 flew.", "Our 👩"},
		{"Our 👩🏽\u200d🚀 flew.", "🚀 flew"},
		{"Our 👩\u200d🚀 flew.", "Our 👩 🚀 flew"},
		{"The 🏳\ufe0f\u200d🌈 flew.", "The 🏳\ufe0f"},
		{"From 🇪🇸🇪🇪 today.", "🇸🇪"},
		{"From 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f today.", "From 🏴"},
		{"From 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f today.", "From 🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"},
		{"Some text.", "…"},
		{"Some text.", "<!-- block a -->"},
		{"Some text.", "\u200b"},
	} {
		t.Run(test.quote, func(t *testing.T) {
			result := check(t, test.html, test.quote)
			assert.False(t, result.Verified, test.html)
			assert.Contains(t, []cite.Match{cite.MatchApproximate, cite.MatchAbsent}, result.Match)
		})
	}
}

func TestCheck_Approximate(t *testing.T) {
	const html = "<p>Oban is a port.<p>The non-stop ferry did not carry 120 cars to Mull in <b>May</b>.<p>It was full."
	for quote, want := range map[string][]cite.Difference{
		"ferry did not carry 210 cars":     {{Quote: "210", Page: "120"}},
		"ferry did carry 120 cars to Iona": {{Page: "not"}, {Quote: "Iona", Page: "Mull"}},
		"A boat did not carry 120 cars":    {{Quote: "A boat", Page: "non-stop ferry"}},
		"“carry 120 new cars”":             {{Quote: "new"}},
		"cars to Mull in **June**":         {{Quote: "June", Page: "May"}},
		"stop ferry":                       {{Page: "non-"}},
		"ferry did … carry 120 cars":       {{Quote: "…", Page: "not"}},
	} {
		t.Run(quote, func(t *testing.T) {
			result := check(t, html, quote)
			assert.Equal(t, cite.MatchApproximate, result.Match)
			assert.Equal(t, want, result.Differences)
			assert.Len(t, result.Occurrences, 1)
		})
	}
}

func TestCheck_UnitInAnotherCase(t *testing.T) {
	const html = "<p>The 2-mA laser draws <b>5</b> mW, at most, and sends 10Mb/s over 3 MΩ."
	for quote, want := range map[string]cite.Difference{
		"5 MW":                  {Quote: "MW", Page: "mW"},
		"LASER DRAWS 5 MW":      {Quote: "MW", Page: "mW"},
		"draws **5** MW":        {Quote: "MW", Page: "mW"},
		"The 2-MA laser":        {Quote: "MA", Page: "mA"},
		"laser … sends 10 MB/s": {Quote: "MB", Page: "Mb"},
		"over 3 m\u2126":        {Quote: "mΩ", Page: "MΩ"},
	} {
		t.Run(quote, func(t *testing.T) {
			result := check(t, html, quote)
			assert.Equal(t, cite.MatchApproximate, result.Match)
			assert.Equal(t, []cite.Difference{want}, result.Differences)
		})
	}

	result := check(t, "<p>A pointer draws 5 mW.<p>A turbine gives 5 MW.", "5 MW")
	require.Len(t, result.Occurrences, 1)
	assert.Equal(t, "5 MW", result.Occurrences[0].Text)
}

func TestCheck_ShowsStruckWords(t *testing.T) {
	const html = "<p>It costs <del>only <s>$20</s> now</del> $15 and ships <s>today</s> soon."
	for quote, want := range map[string][]string{
		"It costs only $20":        {"only $20"},
		"now $15 and ships today":  {"now", "today"},
		"and ships ~~today~~ soon": {"today"},
		"It costs … $15 and ships": nil,
		"$15 and ships":            nil,
	} {
		t.Run(quote, func(t *testing.T) {
			result := check(t, html, quote)
			require.True(t, result.Verified)
			var struck []string
			for _, excerpt := range result.Occurrences[0].Struck {
				struck = append(struck, excerpt.Text)
			}
			assert.Equal(t, want, struck)
		})
	}
}

func TestCheck_JSON(t *testing.T) {
	doc := documentOf(t, "https://ann:secret@example.com/tides#top", "<p>潮 High tide, as ever, comes at noon.")
	results, err := cite.Check(t.Context(), doc, []string{"high tide … comes", "The moon is made of cheese"})
	require.NoError(t, err)
	data, err := json.Marshal(results)
	require.NoError(t, err)
	assert.JSONEq(t, fmt.Sprintf(`[
		{"verified": true, "match": "normalized", "occurrences": [{
			"span": [2, 27], "block": %q, "text": "High tide, as ever, comes",
			"url": "https://example.com/tides#:~:text=High%%20tide%%2C%%20as%%20ever%%2C%%20comes",
			"selector": {"type": "TextQuoteSelector", "exact": "High tide, as ever, comes", "prefix": "潮 ", "suffix": " at noon."},
			"skipped": [{"span": [11, 21], "text": ", as ever,"}]}]},
		{"verified": false, "match": "absent", "occurrences": []}]`, doc.Blocks[0].ID), string(data))
}

func TestCheck_ListsEveryOccurrence(t *testing.T) {
	result := check(t, "<p>Low water, then slow water.<p>At LOW WATER we wait.", "low water")
	require.Len(t, result.Occurrences, 2)
	assert.Equal(t, "LOW WATER", result.Occurrences[1].Text)
	assert.NotEqual(t, result.Occurrences[0].Block, result.Occurrences[1].Block)
	assert.Equal(t, address+"#:~:text=At-,LOW%20WATER,-we%20wait.", result.Occurrences[1].URL)

	result = check(t, strings.Repeat("ebb ", cite.MaxOccurrences+7), "ebb")
	assert.Len(t, result.Occurrences, cite.MaxOccurrences)
	assert.Equal(t, 7, result.Omitted)
}

func TestCheck_AcceptsWhatReadReturns(t *testing.T) {
	doc := documentOf(t, address, `<h1>Tides</h1><blockquote><ul><li>One <code>a|b</code><li>Two_ <s>3</s></ul></blockquote>
		<p>Advertisement<pre class=language-go>x := 1</pre><table><tr><th>Port<th>Depth<tr><td rowspan=2>Oban<td>12<tr><td>9</table>`)
	doc.Blocks[3].Region = page.RegionBoilerplate
	for _, options := range []markdown.Options{{}, {BlockIDs: true}, {DropLinks: true}} {
		part, err := markdown.Read(t.Context(), doc.Blocks, options)
		require.NoError(t, err)
		results, err := cite.Check(t.Context(), doc, []string{part.Markdown})
		require.NoError(t, err)
		require.True(t, results[0].Verified, part.Markdown)
		assert.Equal(t, doc.Text, results[0].Occurrences[0].Text)
	}
}

func TestCheck_RefusesBadInput(t *testing.T) {
	longest := strings.Repeat("é", cite.MaxQuoteChars)
	for message, quotes := range map[string][]string{
		"has 0 entries":      nil,
		"has 501 entries":    slices.Repeat([]string{"a"}, cite.MaxQuotes+1),
		"quotes[1] is blank": {"a", " \n"},
		"check it in parts":  {longest + "a"},
		"several requests":   slices.Repeat([]string{longest}, cite.MaxTotalChars/cite.MaxQuoteChars+1),
	} {
		_, err := cite.Check(t.Context(), cite.Document{}, quotes)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		assert.ErrorContains(t, err, message)
	}
}
