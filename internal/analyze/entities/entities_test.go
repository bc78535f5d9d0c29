package entities_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// find reads HTML as a page, and checks what holds for every result.
func find(t testing.TB, language, html string) ([]page.Entity, page.Diagnostics) {
	t.Helper()
	doc, err := segment.Parse(t.Context(), html, "https://example.com/")
	require.NoError(t, err)
	found, diagnostics, _ := entities.Extract(t.Context(), entities.Input{
		Blocks: doc.Blocks, Title: doc.Meta["title"], Language: language, JSONLD: doc.JSONLD,
		Foreign: metadata.ForeignBlocks(t.Context(), language, doc.Blocks),
	})
	require.NotNil(t, found)

	blocks, ids, covered := map[string]page.Span{}, map[string]bool{}, map[int]bool{}
	for i := range doc.Blocks {
		blocks[doc.Blocks[i].ID] = doc.Blocks[i].Span
	}
	for _, entity := range found {
		require.False(t, ids[entity.ID], "%s shares its id", entity.Name)
		ids[entity.ID] = true
		require.NotNil(t, entity.Mentions)
		for _, m := range entity.Mentions {
			require.True(t, m.Span.Len() > 0 && blocks[m.Block].Contains(m.Span), "%s lies outside its block", entity.Name)
			for i := m.Span.Start(); i < m.Span.End(); i++ {
				require.False(t, covered[i], "%s overlaps another mention", entity.Name)
				covered[i] = true
			}
		}
	}
	return found, diagnostics
}

// describe gives each entity as "name/TYPE: the text of each mention".
func describe(t *testing.T, html string, found []page.Entity) []string {
	t.Helper()
	doc, err := segment.Parse(t.Context(), html, "https://example.com/")
	require.NoError(t, err)
	var lines []string
	for _, entity := range found {
		var texts []string
		for _, m := range entity.Mentions {
			texts = append(texts, m.Span.In([]rune(doc.Text)))
		}
		lines = append(lines, fmt.Sprintf("%s/%s: %s", entity.Name, entity.Type, strings.Join(texts, ", ")))
	}
	return lines
}

func jsonLD(script string) string {
	return `<script type="application/ld+json">` + script + `</script>`
}

type pageCase struct {
	html string
	want []string
}

func checkPages(t *testing.T, cases map[string]pageCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			found, diagnostics := find(t, "en-GB", tc.html)
			assert.Equal(t, tc.want, describe(t, tc.html, found))
			assert.Empty(t, diagnostics)
		})
	}
}

func TestFindUsesThePage(t *testing.T) {
	checkPages(t, map[string]pageCase{
		"EmptyPage": {"", nil},
		"SpansCountCodePoints": {
			"<p>🎉 A café.</p><p>“Naïve” was how José García put it.</p>",
			[]string{"José García/PERSON: José García"},
		},
		"TitleCaseIsNotAName": {"<h1>Getting Started With Advanced Search Options</h1><li>Free Shipping</li><h2>WHO WE ARE</h2>", nil},
		"HeadingMentionsAKnownName": {
			"<h1>Why Apple Keeps Winning</h1><p>Shares of Apple rose after the company reported its profits.</p>",
			[]string{"Apple/ORG: Apple, Apple"},
		},
		"CodeIsNotAName":           {"<p>Call <code>Paris</code> or Berlin() or New_York next.</p><pre>Ada Lovelace lived in London.</pre>", nil},
		"JargonIsNotAName":         {"<p>They watch free cash flow (FCF). A spokesman said FCF would rise.</p>", nil},
		"FullStopIsNotPartOfAName": {"<p>He was wounded during World War I.</p>", []string{"World War I/EVENT: World War I"}},
		"AbbreviationIsInsideAName": {
			"<p>The U.S. Dept. of Energy paid.<p>She left the Univ. of Michigan for the Natl. Inst. of Standards and Technology.",
			[]string{
				"U.S. Dept. of Energy/ORG: U.S. Dept. of Energy", "Univ. of Michigan/ORG: Univ. of Michigan",
				"Natl. Inst. of Standards and Technology/ORG: Natl. Inst. of Standards and Technology",
			},
		},
		"AbbreviationEndsASentence": {
			"<p>He called the Boston Police Dept. Officers came at once.<p>They moved to Fresno, Calif. Ada Lovelace stayed.",
			[]string{"Boston Police Dept/ORG: Boston Police Dept", "Fresno/LOC: Fresno", "Calif/LOC: Calif", "Ada Lovelace/PERSON: Ada Lovelace"},
		},
		"CommonAcronymIsNotAName": {"<p>We wrote the API and two SDKs with SSL support.</p>", nil},
		"TownAndStateAreTwo":      {"<p>They moved to Burlington, NJ last year.</p>", []string{"Burlington/LOC: Burlington", "NJ/LOC: NJ"}},
		"FootnoteIsNotPartOfAName": {
			`<p>It was written by Ada Lovelace<sup><a href="#note1">1</a></sup> that year.</p>`,
			[]string{"Ada Lovelace/PERSON: Ada Lovelace"},
		},
		"CellsAreReadApart": {
			"<table><tr><th>City</th><th>Country</th></tr><tr><td>Paris</td><td>France</td></tr><tr><td>Tokyo</td><td>Japan</td></tr></table>",
			[]string{"Paris/LOC: Paris", "France/LOC: France", "Tokyo/LOC: Tokyo", "Japan/LOC: Japan"},
		},
		"LinksPartNames": {
			`<p>We have offices in <a href="/1">Paris</a> <a href="/2">Berlin</a> and elsewhere.</p>`,
			[]string{"Paris/LOC: Paris", "Berlin/LOC: Berlin"},
		},
		"StructuredDataGivesNameAndType": {
			jsonLD(`{"@type":"Product","name":"Quiet Morning"}`) + "<h1>Quiet Morning</h1><p>Brew it on a quiet morning.</p>",
			[]string{"Quiet Morning/PROD: Quiet Morning"},
		},
		"UnmentionedStatementIsLeftOut": {jsonLD(`{"@type":"Person","name":"Ada Lovelace"}`) + "<p>Nothing here.</p>", nil},
	})
}

func TestFindTellsBrandsFromPeople(t *testing.T) {
	for html, want := range map[string]page.EntityType{
		"<p>Swift impressed me. Swift never lets me down.<p>We use Swift daily, and most Swift developers agree.": page.EntityProduct,
		"<p>Swift impressed me. Swift never lets me down.<p>Swift said that she would tour again.":                page.EntityPerson,
		"<p>Katie teaches well. I tried Katie last year.<p>Katie is cheaper than a school.":                       page.EntityPerson,
	} {
		found, _ := find(t, "en", html)
		require.Len(t, found, 1, html)
		assert.Equal(t, want, found[0].Type, html)
	}
}

func TestFindJoinsNames(t *testing.T) {
	checkPages(t, map[string]pageCase{
		"Surname": {
			"<h1>Lovelace</h1><p>Ada Lovelace wrote the notes. Later, Lovelace's work was reprinted.</p>",
			[]string{"Ada Lovelace/PERSON: Lovelace, Ada Lovelace, Lovelace"},
		},
		"SharedSurnameIsTheLastNamed": {
			"<p>Marie Curie was born first. Pierre Curie said little. Curie said that he agreed.</p>",
			[]string{"Marie Curie/PERSON: Marie Curie", "Pierre Curie/PERSON: Pierre Curie, Curie"},
		},
		"SharedSurnameIsTheOneInTheTitle": {
			"<title>Marie Curie</title><p>Marie Curie was born first. Pierre Curie said little. Curie said that she agreed.</p>",
			[]string{"Marie Curie/PERSON: Marie Curie, Curie", "Pierre Curie/PERSON: Pierre Curie"},
		},
		"PlaceIsNotTheSurname": {
			"<p>George Washington never lived in Washington, which was built later.</p>",
			[]string{"George Washington/PERSON: George Washington", "Washington/LOC: Washington"},
		},
		"DefinedAcronym": {
			"<p>The World Health Organization (WHO) met today. Nobody knows who told WHO.</p>",
			[]string{"World Health Organization/ORG: World Health Organization, WHO, WHO"},
		},
		"ExplainedAcronym": {
			"<p>She works for the ESA (European Space Agency) as an engineer.</p>",
			[]string{"European Space Agency/ORG: ESA, European Space Agency"},
		},
		"Initials": {
			"<p>The European Central Bank raised rates. Analysts said the ECB was late.</p>",
			[]string{"European Central Bank/ORG: European Central Bank, ECB"},
		},
		"ModelNumber": {
			jsonLD(`{"@type":"Product","name":"Acme Kettle K2"}`) + "<h1>Acme Kettle K2</h1><p>I bought the K2 last week.</p>",
			[]string{"Acme Kettle K2/PROD: Acme Kettle K2, K2"},
		},
		"MonthIsNotTheSurname": {
			"<p>Theresa May resigned in May 2019. She had said so on 3 May, and May kept her word.</p>",
			[]string{"Theresa May/PERSON: Theresa May, May"},
		},
		"MonthWithoutANumberIsNotTheSurname": {
			`<p>Theresa May spoke. By May, the talks had failed. They ran from March to May. The end of May was warm.
			In mid-May it rained. Every May the town holds a fair. May the best team win.`,
			[]string{"Theresa May/PERSON: Theresa May"},
		},
		"SurnameThatActsIsNotTheMonth": {
			"<p>Theresa May spoke. In 2017 May called an election. They blamed Mrs. May for it. May said no.",
			[]string{"Theresa May/PERSON: Theresa May, May, May, May"},
		},
		"CommonWordIsNotTheSurname": {
			"<p>Gordon Brown left. Brown rice is healthy. Brown said so.",
			[]string{"Gordon Brown/PERSON: Gordon Brown, Brown"},
		},
		"AbbreviatedWord": {
			"<p>The U.S. Department of Energy agreed. Later the U.S. Dept. of Energy paid.",
			[]string{"U.S. Department of Energy/ORG: U.S. Department of Energy, U.S. Dept. of Energy"},
		},
		"StatedAlias": {
			jsonLD(`{"@type":"Corporation","name":"Norvik Tools","alternateName":"Big N"}`) + "<p>Ask Big N today.</p>",
			[]string{"Norvik Tools/ORG: Big N"},
		},
	})
}

func TestAProductIsNotTheSurname(t *testing.T) {
	const html = `<p>The library is written in Python. It runs on Linux with Python installed. Scripts in Python are short.
		<p>He was reading the scripts of Monty Python.<p>Python’s interactive interpreter enables students to test language features.`
	found, _ := find(t, "en", html)
	assert.Contains(t, describe(t, html, found), "Python/PROD: Python, Python, Python, Python")
}

func TestIDs(t *testing.T) {
	idOf := func(sentence string) string {
		found, _ := find(t, "en", "<p>"+sentence+"</p>")
		require.Len(t, found, 1, sentence)
		return found[0].ID
	}
	for name, tc := range map[string]struct {
		a, b string
		same bool
	}{
		"SameOnAnotherPage":  {"Ada Lovelace wrote it.", "He met Ada Lovelace, and Lovelace agreed.", true},
		"SameWithoutAccents": {"They flew to São Paulo.", "They live in Sao Paulo.", true},
		"SameWithLegalForm":  {"She works for Microsoft Corporation now.", "Shares of Microsoft fell.", true},
		"SameWhenWellKnown":  {"They moved to the U.S. in spring.", "They live in the United States.", true},
		"OtherForANamesake":  {"They flew to Jordan.", "Mr Jordan said no.", false},
		"OtherForARelative":  {"Marie Curie said so.", "Pierre Curie said so.", false},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.same, idOf(tc.a) == idOf(tc.b)) })
	}
}

func TestFindInOtherLanguages(t *testing.T) {
	const german = "<p>Die Regierung hat gestern mit Anna Weber über den neuen Haushalt gesprochen, weil sich die Lage nicht verbessert hat und niemand zahlen möchte.</p>"
	people := jsonLD(`[{"@type":"Person","name":"Anna Weber"},{"@type":"Organization","name":"Tagesblatt"}]`)
	stated := []string{"Anna Weber/PERSON: Anna Weber", "Tagesblatt/ORG: "}
	for name, tc := range map[string]struct {
		language, html, diagnostic string
		want                       []string
	}{
		"OnlyStructuredData":     {"de", people + german, entities.DiagnosticLanguage, stated},
		"NothingWithoutIt":       {"de", german, entities.DiagnosticLanguage, nil},
		"WronglyDeclaredEnglish": {"en", people + german, entities.DiagnosticMixedLanguage, stated[:1]},
		"Undeclared":             {"und", german, entities.DiagnosticMixedLanguage, nil},
		"ScriptWithoutSpaces": {
			"ja", jsonLD(`{"@type":"City","name":"東京"}`) + "<p>私は東京に住んでいます。</p>",
			entities.DiagnosticLanguage,
			[]string{"東京/LOC: 東京"},
		},
		"ForeignPassageIsSkipped": {
			"EN_us", "<p>We went to Paris." + strings.Repeat(" It was a long way.", 6) + "</p>" + german,
			entities.DiagnosticMixedLanguage,
			[]string{"Paris/LOC: Paris"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			found, diagnostics := find(t, tc.language, tc.html)
			assert.Equal(t, tc.want, describe(t, tc.html, found))
			assert.True(t, diagnostics.Has(tc.diagnostic), diagnostics)
		})
	}
}

func TestStructuredData(t *testing.T) {
	for name, tc := range map[string]struct {
		script  string
		want    []string
		invalid bool
	}{
		"Nested":           {script: `{"@graph":[{"@type":"Article","name":"A","author":{"@type":"Person","name":"Bo Li"}}]}`, want: []string{"Bo Li/PERSON: "}},
		"SubclassAsURL":    {script: `{"@type":["Thing","https://schema.org/MusicEvent"],"name":{"@value":"Fête"}}`, want: []string{"Fête/EVENT: "}},
		"AsPublishersSave": {script: "//<![CDATA[\n{\"@type\":\"Brand\",\"name\":\"Black &amp;\r\n Blue\"};\n//]]>", want: []string{"Black & Blue/ORG: "}},
		"PlaceholderName":  {script: `[{"@type":"Person","name":"Admin"},{"@type":"Person","name":7}]`},
		"Invalid":          {script: `{"@type":"Person",}`, invalid: true},
		"Truncated":        {script: `{"@type":"Person","name":"Bo`, invalid: true},
	} {
		t.Run(name, func(t *testing.T) {
			found, diagnostics, _ := entities.Extract(t.Context(), entities.Input{Language: "fr", JSONLD: []string{tc.script}})
			assert.Equal(t, tc.want, describe(t, "", found))
			assert.Equal(t, tc.invalid, diagnostics.Has(entities.DiagnosticInvalidJSONLD))
		})
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`Ada Lovelace (AL) met <a href=/a>the U.S.</a> <a href=/b>Navy</a>. Lovelace<br>Acme, Inc.`, `{"@type":"Person","name":"Ada"}`, true)
	f.Add(`東京 <code>Paris</code> WHO (World Health Organization)`, `[{"@type":"City","name":["東京","& Co"]}]`, false)
	f.Fuzz(func(t *testing.T, body, script string, english bool) {
		html, language := jsonLD(script)+"<p>"+body, map[bool]string{true: "en", false: "ja"}[english]
		if _, err := segment.Parse(t.Context(), html, "https://example.com/"); err != nil {
			return
		}
		first, _ := find(t, language, html)
		second, _ := find(t, language, html)
		require.Equal(t, first, second)
	})
}

// The rate stays level as each kind of text grows.
func BenchmarkFind(b *testing.B) {
	for _, kind := range []struct{ name, unit string }{
		{"prose", "The minister told reporters in Nairobi that Maria Okafor would join the bank next year. "},
		{"names", "Ada Lovelace (AL) "},
		{"oneWord", "a.b'c"},
		{"initials", "a."},
		{"lines", "Paris\n"},
	} {
		for _, size := range []int{50_000, 500_000} {
			doc := segment.ParseText(strings.Repeat(kind.unit, size/len(kind.unit)) + "end")
			b.Run(fmt.Sprintf("%s/%d", kind.name, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					_, _, _ = entities.Extract(b.Context(), entities.Input{Blocks: doc.Blocks, Language: "en"})
				}
			})
		}
	}
}

func TestExtractGivesNoPartialResultAsWhole(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	blocks := []page.Block{{Kind: page.KindParagraph, Text: "Oslo grew by 3% in 2020."}}
	_, _, err := entities.Extract(ctx, entities.Input{Blocks: blocks})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFindRevisesTheTagger(t *testing.T) {
	checkPages(t, map[string]pageCase{
		"Jargon":     {"<p>The amp has switchable EQ.<p>We paid for some foley and two IEMs.", nil},
		"Maker":      {"<p>We bought a Siemens dishwasher.<p>Siemens makes trains too.", []string{"Siemens/ORG: Siemens, Siemens"}},
		"Spacecraft": {"<p>Voyager 1 passed Jupiter in 1979.<p>It still sends data.", []string{"Voyager 1/PROD: Voyager 1", "Jupiter/LOC: Jupiter"}},
	})
}
