package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
)

const kettlePage = `<!doctype html><html lang="en"><title>Copper kettle</title><link rel="canonical" href="/kettle">
<script type="application/ld+json">{"@type": "Product", "name": "Copper kettle",
	"offers": {"@type": "Offer", "price": "48.00", "priceCurrency": "EUR"}}</script>
<nav><a href="/">Home</a> <a href="/pans">Pans</a> <a href="/basket">Basket</a></nav>
<main><h1>Copper kettle</h1><p class="price">€48.00</p>
<p>This kettle holds two litres, and is lined with tin so that the water tastes of nothing but water.</p>
<p><img src="/kettle.jpg" alt="The kettle on a stove" width="600" height="400"></p>
<p class="care">Dry it after each use, and polish it as <a href="/care">the guide to copper</a> describes, about twice a year.</p></main>
<footer><a href="/imprint">Imprint</a> <a href="/privacy">Privacy</a></footer>`

func TestACallerGetsPastTheFilter(t *testing.T) {
	c, site := start(t), newSite(t)
	first := ok[client.ReadReply](c, "POST /v1/read", object{"url": site.putRaw("/kettle", kettlePage), "render": "never", "listLinks": true})
	assert.NotContains(t, first.Markdown, "Imprint")
	assert.Positive(t, first.LeftOut.Chars)
	assert.Contains(t, first.Markdown, "![The kettle on a stove]("+site.url+"/kettle.jpg)")
	assert.Equal(t, []client.ListedLink{{URL: site.url + "/care", Text: "the guide to copper"}}, *first.Links)
	assert.Equal(t, site.url+"/kettle", *first.Metadata.Canonical)
	require.Len(t, *first.Items, 1)
	assert.Equal(t, "Product", (*first.Items)[0].Type)

	read := func(options object) client.ReadReply {
		options["snapshotId"] = first.SnapshotID
		return ok[client.ReadReply](c, "POST /v1/read", options)
	}
	whole := read(object{"scope": "page", "dropImages": true})
	assert.Contains(t, whole.Markdown, "Imprint")
	assert.NotContains(t, whole.Markdown, "kettle.jpg")
	assert.Zero(t, whole.LeftOut)

	chosen := object{"include": []string{"footer", ".price", ".care"}, "exclude": []string{".care"}, "dropLinks": true}
	selected := read(chosen).Markdown
	assert.Equal(t, []string{"€48.00", "Imprint", "Privacy"}, strings.Fields(selected))
	chosen["maxChars"] = 10
	part := read(chosen)
	parts := part.Markdown
	for part.Truncated {
		part = ok[client.ReadReply](c, "POST /v1/read", object{"cursor": part.NextCursor})
		parts += part.Markdown
	}
	assert.Equal(t, selected, parts, "a cursor carries the selectors")

	assert.Contains(t, strings.Join(read(object{"include": []string{"#none"}}).Diagnostics, "\n"), "#none")
	assert.Contains(t, c.refused("POST /v1/read", object{"url": site.url, "exclude": []string{"p["}}, http.StatusBadRequest, "invalid_request"), "p[")
}

func TestAnUnknownFieldIsNamedAndNeverStored(t *testing.T) {
	c, address := start(t), newSite(t).put("/", "The ferry leaves at noon.")
	type diagnosed struct{ Diagnostics []string }
	ignored := func(route string, body object) string {
		return strings.Join(ok[diagnosed](c, route, body).Diagnostics, "\n")
	}
	visit := func(more object) object {
		more["url"], more["render"] = address, "never"
		return more
	}

	assert.Empty(t, ignored("POST /v1/read", visit(object{"MaxChars": 50, "headers": object{"X-Any": "name"}})))
	assert.Contains(t, ignored("POST /v1/read", visit(object{"maxChar": 50})), "field_ignored: maxChar ")
	assert.Contains(t, ignored("POST /v1/snapshot", visit(object{"wait": object{"timeout": 5}})), "field_ignored: wait.timeout ")
	assert.Contains(t, ignored("POST /v1/crawls", visit(object{"depth": 1})), "field_ignored: depth ")

	for _, route := range []string{"/v1/pages", "/v1/segments", "/v1/tables", "/v1/entities"} {
		assert.Contains(t, ignored("GET "+route+"?q=ferry&labels=boats", nil), "field_ignored: labels ", route)
		assert.Empty(t, ignored("GET "+route+"?q=ferry&limit=5", nil), route)
	}
	assert.Contains(t, ignored("GET /v1/entities?host=example.com", nil), "field_ignored: host ")

	browsed := ok[client.BrowseReply](c, "POST /v1/browse", visit(object{"cookies": []object{{"name": "a", "value": "b", "secure": true}}}))
	assert.Contains(t, (*browsed.Diagnostics)[0], "field_ignored: cookies[].secure ")
	id := browsed.Snapshot.SnapshotID
	assert.Contains(t, ignored("POST /v1/citations", object{"snapshotId": id, "quotes": []string{"noon"}, "fuzzy": true}), "fuzzy")
	assert.NotContains(t, c.send("GET /v1/snapshots/"+id, nil).body, "field_ignored")
	assert.NotContains(t, c.send("GET /v1/export?format=analysis.json&pageId="+id, nil).body, "field_ignored")
}
