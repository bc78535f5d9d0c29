package claims_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/model/modeltest"
	"semantic-browser/internal/page"
)

const (
	opened = "The bridge opened in 1932."
	source = "https://archive.example/1932"
)

var citations = map[string]struct {
	page string
	want []string
}{
	"Link":           {`<p>The bridge <a href="` + source + `">opened</a> in 1932. The toll was 4 dollars.</p>`, []string{source}},
	"OwnSiteReport":  {`<p>The bridge opened in 1932, as <a href="/r/7">our report</a> shows.</p>`, []string{"https://news.example/r/7"}},
	"OwnSiteSpeaker": {`<p>According to <a href="/r/8">the council</a>, the bridge opened in 1932.</p>`, []string{"https://news.example/r/8"}},
	"BareAddress":    {`<p>The bridge opened in 1932 (` + source + `).</p>`, []string{source}},
	"Footnote": {
		`<p>` + opened + `<sup id=r><a href="#fn1">1</a></sup></p><ol><li id=fn1><a href="#r">^</a> <a href="/wiki/Archive">Archive</a>, <a href="` + source + `">1932</a></ol>`,
		[]string{source},
	},
	"FootnoteToBibliography": {
		`<p>` + opened + `<sup><a href="#fn1">1</a></sup></p><ol><li id=fn1><a href="#lee">Lee</a>, p. 3</ol><p id=lee><a href="` + source + `">Bridges</a></p>`,
		[]string{source},
	},
	"FootnoteWithoutAddress": {`<p>` + opened + `<sup><a href="#fn1">1</a></sup></p><ol><li id=fn1>Lee, Bridges</ol>`, []string{address + "#fn1"}},
	"UnlinkedMark":           {`<p>` + opened + `[2]</p><h2>References</h2><ol><li>Lee<li>Ruiz, ` + source + `</ol>`, []string{source}},
	"NotADanglingFootnote":   {`<p>` + opened + `<sup><a href="#gone">1</a></sup></p>`, nil},
	"NotACrossReference":     {`<p>The <a href="/wiki/Bridge">bridge</a> opened in <a href="/1932">1932</a>.</p>`, nil},
	"NotASectionOrMail":      {`<p>The <a href="#s">bridge</a> opened in <a href="mailto:a@b.example">1932</a>.</p><h2 id=s>Bridge</h2>`, nil},
	"NotAnIndexInCode":       {`<p>The value of <code>a[1]</code> was doubled in 2019.</p><p>[1] ` + source + `</p>`, nil},
}

func TestCites(t *testing.T) {
	for name, c := range citations {
		t.Run(name, func(t *testing.T) {
			r := find(t, c.page, "en")
			assert.NotEmpty(t, r.claims)
			assert.Equal(t, c.want, r.targets(page.RelationCites))
		})
	}
}

const (
	cities = `<table><caption>Table 2: Cities</caption><tr><th>City<th>Population<th>Revenue ($ millions)
		<tr><td>Lima<td>9,751,000<td>4.2<tr><td>Cusco<td>428,450<td>1.5</table>`
	citiesText = "City\tPopulation\tRevenue ($ millions)\nLima\t9,751,000\t4.2\nCusco\t428,450\t1.5"
)

func TestRefersTo(t *testing.T) {
	for name, c := range map[string]struct {
		page string
		want []string
	}{
		"TableByNumber":  {"<p>Table 2 shows that 2 cities grew in 2020.</p>" + cities, []string{citiesText}},
		"TableByPlace":   {"<p>The table below lists the 2 cities that grew in 2020.</p>" + cities, []string{citiesText}},
		"Figure":         {"<p>Traffic doubled in 2020 (Fig. 3).</p><figure><img><figcaption>Figure 3. Traffic</figcaption></figure>", []string{"Figure 3. Traffic"}},
		"NoMissingTable": {"<p>Table 9 shows that 2 cities grew in 2020.</p>" + cities, nil},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, find(t, c.page, "en").targets(page.RelationRefersTo)) })
	}

	t.Run("EntityInTheClaimOnly", func(t *testing.T) {
		r := find(t, "<p>Lima grew by 4% in 2020. Is Cusco next?</p>", "en",
			page.Entity{ID: "lima", Mentions: []page.Mention{{Span: page.Span{0, 4}}}},
			page.Entity{ID: "cusco", Mentions: []page.Mention{{Span: page.Span{28, 33}}}})
		assert.Equal(t, []string{"lima"}, r.targets(page.RelationRefersTo))
	})
}

func TestAgreement(t *testing.T) {
	const supports, contradicts, none = page.RelationSupports, page.RelationContradicts, page.RelationType("")
	for name, c := range map[string]struct {
		page string
		want page.RelationType
	}{
		"Negation":            {"<p>The plant emits mercury into the river.<p>The plant does not emit mercury into the river.", contradicts},
		"ReportedNegation":    {"<p>Acme paid the fine in 2021.<p>Officials said that Acme didn't pay the fine in 2021.", contradicts},
		"AnotherNumber":       {"<p>The bridge is 1,200 metres long.<p>However, the bridge is 1,500 metres long.", contradicts},
		"AnotherFoundingYear": {"<h2>A</h2><p>Acme Steel was founded in 1999.<h2>B</h2><p>In 2004, Acme Steel was founded.", contradicts},
		"ThePagesSubject":     {"<h1>Harbour bridge</h1><p>The bridge is 503 metres long.<h2>Size</h2><p>The bridge is 620 metres long.", contradicts},
		"AnotherCell":         {"<p>Cusco has a population of 510,000.</p>" + cities, contradicts},
		"Paraphrase":          {"<p>Acme shut its Lima factory in 2020 after a fire.<p>Acme closed a plant in Lima in 2020.", supports},
		"Restatement":         {"<p>Acme earned $2 million in 2020.<p>In 2020, Acme earned $2,000,000.", supports},
		"LongerStatement":     {"<p>Acme built the dam in 1964.<p>Acme built the dam in 1964 after a flood.", supports},
		"KindOfThing":         {"<p>Ana Ruiz (born 4 May 1970) is a Chilean poet from Talca.<p>Ana Ruiz is a poet.", supports},
		"SameCell":            {"<p>Cusco had 428,450 inhabitants at the last census.</p>" + cities, supports},
		"RoundedCell":         {"<p>Lima has a population of 9.8 million.</p>" + cities, supports},
		"ScaledCell":          {"<p>Revenue in Lima reached $4.2 million.</p>" + cities, supports},

		"NotAPullQuote":      {"<p>Acme earned $2 million in 2020.<p>“Acme earned $2 million in 2020,” said Ana Ruiz.", none},
		"NotOtherYears":      {"<p>Acme earned $2 million in 2020.<p>Acme earned $3 million in 2021.", none},
		"NotOtherVersions":   {"<p>Python 2 was released for Linux.<p>Python 3 was released for Linux.", none},
		"NotOtherProducts":   {"<p>The Basic plan costs $5 a month.<p>The Pro plan costs $12 a month.", none},
		"NotOtherModels":     {"<p>Plan A costs $5 a month. Plan B costs $12 a month.", none},
		"NotWhatItPointsAt":  {"<p>It costs $12 a month in total. Basic costs $5 a month.", none},
		"NotAVariant":        {"<p>The Pixel 8 costs $699. The Pixel 8 Pro costs $999.", none},
		"NotAHedge":          {"<p>Acme paid the fine in 2021.<p>Acme probably did not pay the fine in 2021.", none},
		"NotAPronoun":        {"<p>It weighs 240 grams in total.<p>It weighs 310 grams in total.", none},
		"NotOtherSections":   {"<h1>Phones</h1><h2>A</h2><p>Delivery takes 10 hours.<h2>B</h2><p>Delivery takes 14 hours.", none},
		"NotANarrowerDenial": {"<p>Acme did not sell cars in Peru.<p>Acme sold cars.", none},
		"NotAnotherRowsCell": {"<p>Lima has 428,450 registered cars.</p>" + cities, none},
		"NotAChange":         {"<p>The population of Cusco grew by 300,000.</p>" + cities, none},
		"NotAnotherDate":     {"<p>Cusco had a population of 310,000 in 1990.</p>" + cities, none},
	} {
		t.Run(name, func(t *testing.T) {
			r := findWith(t, modeltest.Judge(t), c.page, "en")
			assert.GreaterOrEqual(t, len(r.claims), 2, "both sides are claims")
			for _, kind := range []page.RelationType{supports, contradicts} {
				assert.Equal(t, kind == c.want, len(r.targets(kind)) > 0, kind)
			}
		})
	}
}
