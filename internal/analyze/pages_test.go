package analyze_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// deep analyses an English page, and checks that its summaries are the page's own words.
func deep(t *testing.T, head, body string) *page.Analysis {
	t.Helper()
	html := `<html lang=en><head>` + head + `</head><body><main>` + body + `</main>`
	analysis, err := analyze.New(limit.NewCPU(nil)).Analyze(t.Context(), &page.Snapshot{Rendered: page.Rendered{HTML: html}}, nil, page.ModeDeep)
	require.NoError(t, err)
	var parts []string
	for _, span := range analysis.Summaries.Spans.Abstract {
		parts = append(parts, span.In([]rune(analysis.Text)))
	}
	require.Equal(t, analysis.Summaries.Abstract, strings.Join(parts, " "))
	return analysis
}

func contextsOf(analysis *page.Analysis) map[string]string {
	contexts := map[string]string{}
	for _, claim := range analysis.Semantics.Claims {
		contexts[claim.Text] = claim.Context
	}
	return contexts
}

const kettle = `<h1>Norvik Kettle K2</h1><p class=price><del>£59.00</del> <span>£49.00</span></p><button>Add to cart</button>
	<p>The Norvik Kettle K2 is a cordless steel kettle that boils a litre in three minutes. Order yours today and save 10%!
	<h2>Size</h2><p>It weighs 910 grams and holds 1.7 litres. The cord is 75 cm long.
	<table><tr><th>Model<th>Power<tr><td>K2<td>2,200 W<tr><td>K2 Max<td>3,000 W</table>
	<p>This page is for information only, and we may earn a commission from links on this site.`

func TestAProductPage(t *testing.T) {
	analysis := deep(t, `<title>Norvik Kettle K2</title><meta name=description content=" Quick &amp;amp; quiet. ">`, kettle)

	summaries := analysis.Summaries
	assert.Equal(t, "The Norvik Kettle K2 is a cordless steel kettle that boils a litre in three minutes.", summaries.TLDR)
	assert.Contains(t, summaries.Abstract, "£49.00")
	assert.NotContains(t, summaries.Abstract, "£59.00")
	assert.NotContains(t, fmt.Sprint(summaries), "commission")
	assert.Equal(t, "Quick & quiet.", summaries.Description)

	contexts := contextsOf(analysis)
	assert.Contains(t, contexts["It weighs 910 grams and holds 1.7 litres."], "Kettle K2")
	assert.Equal(t, "Norvik Kettle K2 › Size", contexts["The cord is 75 cm long."])
	assert.Equal(t, "Norvik Kettle K2 › Size: Model | Power", contexts["K2\t2,200 W"])
	assert.NotContains(t, fmt.Sprint(contexts), "Order yours")
	assert.NotContains(t, fmt.Sprint(contexts), "commission")
	for _, claim := range analysis.Semantics.Claims {
		assert.True(t, 0 < claim.Score && claim.Score <= 1, claim)
	}
}

func TestAClaimNamesWhatItsPronounStandsFor(t *testing.T) {
	contexts := contextsOf(deep(t, `<title>Business news</title>`, `<h1>Business news</h1>
		<p>Siemens opened a turbine plant in Hull in 2016. The company employs 1,200 people there.
		<p>Ana Ruiz became the mayor of Talca in 2021. She won 58% of the vote.
		<p>Pixelmator was released in 2007. It costs $49.`))
	assert.Equal(t, "Siemens", contexts["The company employs 1,200 people there."])
	assert.Equal(t, "Ana Ruiz", contexts["She won 58% of the vote."])
	assert.Equal(t, "Pixelmator", contexts["It costs $49."])
}

func TestAThreadsAbstractHasTheQuestionAndTheAcceptedAnswer(t *testing.T) {
	post := func(class, author, text string) string {
		return `<div class="post ` + class + `"><div class=meta><a class=author href=/users/` + author + `>` + author + `</a></div>
			<div class=body><p>` + text + `</div></div>`
	}
	summaries := deep(t, `<title>Why does my bread sink?</title>`, `<h1>Why does my bread sink?</h1>`+
		post("question", "baker1", "My sourdough bread rises well and then sinks in the middle of the oven. I bake it at 220 degrees for 40 minutes.")+
		post("answer", "miller2", "My bread sinks too when the oven is cold, so the oven may be why your bread sinks in the middle.")+
		post("answer accepted", "crust3", "The dough has proofed for too long, so cut the second rise to one hour.")).Summaries
	assert.Contains(t, summaries.Abstract, "Why does my bread sink?")
	assert.Contains(t, summaries.Abstract, "My sourdough bread rises well")
	assert.Contains(t, summaries.Abstract, "The dough has proofed for too long")
	assert.NotContains(t, summaries.Abstract, "oven is cold")
}

func TestANoticeIsNoSummary(t *testing.T) {
	summaries := deep(t, `<title>Steel frames</title>`, `<h1>Steel frames</h1>
		<p>We use cookies to improve your experience on this website.
		<p>The information on this page is provided for general purposes only and is not professional advice.`).Summaries
	assert.Equal(t, "Steel frames", summaries.TLDR)
	assert.Equal(t, "Steel frames", summaries.Abstract)
	assert.Empty(t, summaries.KeyPoints)
}

func TestInstructionsAreNoClaimsAndThingsNoSpeakers(t *testing.T) {
	claims := deep(t, `<title>Boiler care</title>`, `<h1>Boiler care</h1><p>Plumbers in York charge £70 an hour. Keep the valve closed for 10 minutes.
		<p>The display shows that the pressure is 1.5 bar. Request written quotes that list the parts.`).Semantics.Claims
	require.NotEmpty(t, claims)
	assert.Equal(t, "Plumbers in York charge £70 an hour.", claims[0].Text)
	for _, claim := range claims {
		assert.NotRegexp(t, "^(Keep|Request)", claim.Text)
		assert.Empty(t, claim.Speaker)
	}
}

func TestTheSameWordsOfTwoThingsAreTwoClaims(t *testing.T) {
	const weight = "It weighs 187 grams and has a 6.2 inch screen."
	pixel := `<h2>Google Pixel 8</h2><p>The Google Pixel 8 was released in October 2023. ` + weight
	galaxy := `<h2>Samsung Galaxy S24</h2><p>The Samsung Galaxy S24 was released in January 2024. ` + weight
	evidence, ids := map[string]int{}, map[string]bool{}
	for _, claim := range deep(t, `<title>Phones compared</title>`, pixel+galaxy+galaxy).Semantics.Claims {
		if claim.Text == weight {
			evidence[claim.Context], ids[claim.ID] = len(claim.Evidence), true
		}
	}
	assert.Equal(t, map[string]int{"Google Pixel 8": 1, "Samsung Galaxy S24": 2}, evidence)
	assert.Len(t, ids, 2)
}

func TestWhatIsCutSaysSo(t *testing.T) {
	long := strings.Repeat("Fees of 12345 dollars ", 100)
	analysis := deep(t, `<title>`+long+`</title><meta name=description content="`+long+`">`, `<p>Paris had 2,100,000 residents in 2020.`)
	assert.Regexp(t, "^Fees of .*…$", analysis.Summaries.Description)
	assert.Regexp(t, "^Fees of .*…$", contextsOf(analysis)["Paris had 2,100,000 residents in 2020."])
}

func TestAShortForeignParagraphIsSkippedAndNoted(t *testing.T) {
	const english = "The firm had 300,000 staff in 2020, and it has its seat in the city of Munich."
	analysis := deep(t, `<title>Siemens</title>`, `<p>`+english+`<p>Der Umsatz ist im Jahr 2020 auf 57 Milliarden gestiegen.`)
	assert.Equal(t, map[string]string{english: "Siemens"}, contextsOf(analysis))
	assert.True(t, analysis.Envelope.Diagnostics.Has("claims_language_unsupported"))
}

func TestAPriceKeepsItsSign(t *testing.T) {
	analysis := deep(t, `<title>Aurora K2</title><script type="application/ld+json">
		{"@type":"Product","name":"Aurora K2","offers":{"@type":"Offer","price":"49.99","priceCurrency":"USD"}}</script>`,
		`<h1>Aurora K2</h1><p class=price>$49.99</p><p>The Aurora K2 is a 1.7 litre electric kettle made of steel.`)
	assert.Contains(t, analysis.Summaries.Abstract, "$49.99")
}

func TestAStatedNameWithAnAbbreviationIsFound(t *testing.T) {
	entities := deep(t, `<script type="application/ld+json">{"@type":"Product","name":"Univ. Open Day"}</script>`,
		`<p>Tickets for the Univ. Open Day went on sale this morning.`).Semantics.Entities
	require.Len(t, entities, 1)
	assert.Equal(t, "Univ. Open Day", entities[0].Name)
	assert.Equal(t, page.EntityProduct, entities[0].Type)
}

func TestADisclaimerDoesNotOpenTheSummary(t *testing.T) {
	const gist = "A tenant can end a lease early if the flat is unsafe."
	summaries := deep(t, `<title>Legal advice for tenants</title>`, `<h1>Legal advice for tenants</h1>
		<p>This article is for informational purposes only and does not constitute legal advice.<p>`+gist).Summaries
	assert.Equal(t, gist, summaries.TLDR)
	assert.Equal(t, gist, summaries.Abstract)
}
