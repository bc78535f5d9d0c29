package schema_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"semantic-browser/internal/analyze/schema"
)

func TestRead_ScriptsAsTemplatesLeaveThem(t *testing.T) {
	const article = `{"@type": "Article", "author": "Ann Lee"}`
	for name, script := range map[string]string{
		"CDATA":          "<![CDATA[\n" + article + "\n]]>",
		"CommentedCDATA": "/* <![CDATA[ */ [" + article + "] /* ]]> */",
		"Comment":        "<!--" + article + "-->;",
		"TwoObjects":     `{"@type": "WebSite"}` + "\n" + article,
		"Escaped":        html.EscapeString(article),
		"Sloppy":         "{\"@type\": [\"schema:Article\"], \"author\": [{\"@value\": \"Ann\n Lee\"},],}",
		"Reference": `{"@graph": [{"@type": "Article", "author": {"@id": "#a"}},
			{"@type": "Person", "@id": "https://quay.example/#a", "givenName": "Ann", "familyName": "Lee"}]}`,
		"MainEntity": `{"@type": "WebPage", "mainEntity": ` + article + `}`,
	} {
		articles := schema.Read([]string{script}, nil).Of("Article")
		require.Len(t, articles, 1, name)
		assert.Equal(t, "Ann Lee", articles[0].Value("author").Name(), name)
	}
}

func TestRead_Microdata(t *testing.T) {
	root, err := html.Parse(strings.NewReader(`<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>Rope</h1>
		<p itemprop=offers itemscope itemtype="https://schema.org/Offer"><meta itemprop=name content=Sale>
		<b itemprop=price content=5.00>$5</b></div>`))
	require.NoError(t, err)
	graph := schema.Read(nil, root)
	require.Len(t, graph.Roots, 1)
	assert.Len(t, graph.Roots[0].Values("name"), 1)
	assert.Equal(t, "5.00", graph.Roots[0].Value("offers").Node.Text("price"))
}

func TestRead_SaysWhenItStops(t *testing.T) {
	assert.True(t, schema.Read([]string{strings.Repeat(`{"a":`, 100)}, nil).Truncated)
}

func FuzzRead(f *testing.F) {
	f.Add(`{"@graph":[{"@id":"#a","@type":"Article","author":{"@id":"#a"},"mainEntity":{"@id":"#a"}}]}`)
	f.Fuzz(func(_ *testing.T, script string) {
		for _, node := range schema.Read([]string{script}, nil).Of("Article") {
			node.Value("author").Name()
		}
	})
}
