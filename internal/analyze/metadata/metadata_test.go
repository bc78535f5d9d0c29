package metadata_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
)

func read(t *testing.T, source string) metadata.Metadata {
	t.Helper()
	const address = "https://www.harbourpost.example/news/a"
	doc, err := segment.Parse(t.Context(), source, address)
	require.NoError(t, err)
	about := metadata.Read(doc, address)
	about.Evidence = nil
	return about
}

func linked(json string) string { return `<script type="application/ld+json">` + json + `</script>` }

func requireField(t *testing.T, field func(metadata.Metadata) string, cases map[string][2]string) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { require.Equal(t, c[1], field(read(t, c[0]))) })
	}
}

func TestLinkedDataComesFirst(t *testing.T) {
	require.Equal(t, metadata.Metadata{
		Title: "Tides & currents", Author: "Ann Lee; Bo Wu", Published: "2024-03-05T09:00:00+01:00",
		CanonicalURL: "https://www.harbourpost.example/tides", Language: "en-GB",
	}, read(t, `<title>Other</title><meta name=author content=Other><link rel=canonical href=/tides>`+linked(`{broken`)+linked(`{"@graph": [
		{"@type": "WebPage", "datePublished": "2020-01-01"}, {"@type": "Person", "@id": "#a", "name": "Ann Lee"},
		{"@type": ["NewsArticle"], "headline": "Tides &amp;
		currents", "author": [{"@id": "#a"}, "Bo Wu"], "datePublished": "2024-03-05T09:00:00+0100", "inLanguage": "en_gb"}]}`)))
}

func TestTitle(t *testing.T) {
	requireField(t, func(m metadata.Metadata) string { return m.Title }, map[string][2]string{
		"SiteByHost":    {"<title>Tides | Harbour Post</title>", "Tides"},
		"SiteByMetaTag": {`<title>The Daily: x - Tides</title><meta property=og:site_name content="The Daily: x">`, "Tides"},
		"SiteByHeading": {"<title>json — Encoder — Docs 3.1</title><h1>json — Encoder</h1>", "json — Encoder"},
		"DashOfItsOwn":  {"<title>Paris - Rome by train</title><h1>Routes</h1>", "Paris - Rome by train"},
		"OnlyTheSite":   {"<title>Harbour Post</title><h2>Menu</h2><h1>Tides</h1>", "Tides"},
		"HomePage":      {"<title>Harbour Post</title><p>Welcome", "Harbour Post"},
		"NoneIsMadeUp":  {"<p>Some text.", ""},
	})
}

func TestAuthor(t *testing.T) {
	requireField(t, func(m metadata.Metadata) string { return m.Author }, map[string][2]string{
		"MetaTag":        {`<meta property=article:author content="https://social.example/ann"><meta name=dc.creator content="By Ann Lee">`, "Ann Lee"},
		"Paper":          {`<meta name=citation_author content="Lee, Ann"><meta name=citation_author content="Wu, Bo">`, "Lee, Ann; Wu, Bo"},
		"Link":           {`<h1>T</h1><p>Words: <a rel=author href=/ann>Ann Lee</a>, 2024`, "Ann Lee"},
		"Byline":         {"<h1>T</h1><p>By Ann Lee and Bo van Wu March 3, 2024", "Ann Lee and Bo van Wu"},
		"Updated":        {`<meta name=author content="Updated by Ann Lee">`, "Ann Lee"},
		"German":         {"<h1>T</h1><p>3.4.2024 | von Jürgen Groß", "Jürgen Groß"},
		"NotASentence":   {"<h1>T</h1><p>By New Year the work was done.", ""},
		"NotTheReviewer": {linked(`{"@type": "Product", "review": {"@type": "Review", "author": "Bo Wu"}}`), ""},
	})
}

func TestPublished(t *testing.T) {
	requireField(t, func(m metadata.Metadata) string { return m.Published }, map[string][2]string{
		"NoZoneNoTime":   {`<meta name=date content="2024-03-05T09:00:00">`, "2024-03-05"},
		"TimeElement":    {`<h1>T</h1><time class=updated datetime=2025-01-01>a</time><time datetime=2024-03-05>b</time>`, "2024-03-05"},
		"English":        {"<h1>T</h1><p>Published Mar. 5th, 2024", "2024-03-05"},
		"Spanish":        {"<h1>T</h1><p>5 de marzo de 2024", "2024-03-05"},
		"Dotted":         {"<h1>T</h1><p>05.03.2024", "2024-03-05"},
		"Japanese":       {"<h1>T</h1><p>2024年3月5日", "2024-03-05"},
		"Ambiguous":      {"<h1>T</h1><p>05/03/2024", ""},
		"Impossible":     {`<meta name=date content=2023-02-30><meta name=pubdate content="0001-01-01T00:00:00Z">`, ""},
		"NotInASentence": {"<h1>T</h1><p>It sank on 5 March 1912.", ""},
	})
}

func TestLanguage(t *testing.T) {
	const (
		english = "<p>The harbour board met on Tuesday and agreed that the northern channel would be dredged before the winter storms arrive on the coast."
		german  = "<p>Der Hafenrat hat am Dienstag beschlossen, dass die nördliche Fahrrinne noch vor den Winterstürmen ausgebaggert wird und nicht erst im Sommer."
		french  = "<p>Le conseil du port a décidé mardi que le chenal nord serait dragué avant les tempêtes de l'hiver, car les grands navires ne peuvent plus accoster à marée basse."
	)
	requireField(t, func(m metadata.Metadata) string { return m.Language }, map[string][2]string{
		"Declared":           {"<html lang=EN-us>" + english, "en-US"},
		"Undeclared":         {french, "fr"},
		"PlainlyWrong":       {"<html lang=en>" + german, "de"},
		"WrongScript":        {"<html lang=en><p>港の委員会は火曜日に会合を開き、冬の嵐が来る前に北側の水路を浚渫することで合意しました。", "ja"},
		"TooShortToOverrule": {"<html lang=fr><p>The end", "fr"},
		"UnknownToDetector":  {"<html lang=ca><p>El consell del port va decidir dimarts que el canal nord es dragaria abans de les tempestes de l'hivern, perquè els vaixells grans ja no hi poden atracar.", "ca"},
		"OneSentence":        {"<p>The shop is closed today.", "en"},
		"SpanishPlaceName":   {"<p>Whitmore left his job in Los Angeles on 24 September.", "en"},
		"ShortRussian":       {"<p>Сегодня магазин закрыт, приходите завтра.", "ru"},
		"Placeholder":        {`<html lang="{{lang}}">` + english, "en"},
		"OnlyLabels":         {"<h1>Opening hours</h1><p>Mon–Fri 9–5<p>Book a visit<p>Call 555 0100", "und"},
		"NoWords":            {"<p>42", "und"},
	})
}

func FuzzRead(f *testing.F) {
	f.Add(`{"@type":"Article","headline":"a | b","author":{"name":"A B"},"datePublished":"3 May 2020"}`, "By Ann Lee May 3, 2020")
	f.Fuzz(func(t *testing.T, json, text string) {
		doc, err := segment.Parse(t.Context(), linked(json)+"<title>"+text+"</title><h1>T</h1><p class=author>"+text, "")
		if err != nil {
			return
		}
		m := metadata.Read(doc, text)
		require.NotEmpty(t, m.Language)
		require.True(t, utf8.ValidString(m.Title+m.Author))
		require.Empty(t, strings.Trim(m.Published, "0123456789-+:TZ"))
	})
}
