package e2e_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/crawl/runevent/projection"
	"semantic-browser/internal/page"
)

func TestCrawlRoutes(t *testing.T) {
	t.Parallel()
	api := start(t)
	route := "/v1/crawls/" + ok[client.Crawl](api, "POST /v1/crawls", object{"url": sample.URL}).ID
	events := api.send("GET "+route+"/events", nil).body // it ends with the crawl
	assert.True(t, strings.HasPrefix(events, "id: 1\ndata: {"), events)
	assert.True(t, strings.HasPrefix(connect(t, api.url, "Last-Event-ID", "2").send("GET "+route+"/events", nil).body, "id: 3\n"))

	done := ok[client.Crawl](api, "GET "+route, nil)
	assert.Equal(t, client.CrawlStatusCompleted, done.Status)
	assert.Equal(t, client.CrawlCounts{Total: 3, Added: 3}, done.Counts)
	assert.Equal(t, []client.Crawl{done}, ok[client.CrawlList](api, "GET /v1/crawls", nil).Items)
	assert.Len(t, ok[client.CrawlPageList](api, "GET "+route+"/pages?state=added", nil).Items, 3)
	assert.Len(t, ok[client.RunView](api, "GET "+route+"/view", nil).Evidence, 3)
	assert.Equal(t, 1, ok[client.TableHits](api, "GET /v1/tables?q=November+2018", nil).Total)

	api.refused("POST "+route+"/actions/none", object{"decision": "skip"}, http.StatusNotFound, "not_found")
	api.refused("GET /v1/crawls/none/events", nil, http.StatusNotFound, "not_found")
	api.refused("DELETE /v1/crawls/none", nil, http.StatusNotFound, "not_found")
}

func TestACrawlsExportHoldsMoreThanOneList(t *testing.T) {
	t.Parallel()
	api, site := start(t), crawltest.NewSite(t)
	paths := crawltest.Numbered("/draft", crawl.MaxListed)
	site.Page("/", paths...)
	route := "/v1/crawls/" + ok[client.Crawl](api, "POST /v1/crawls", object{"url": site.URL, "render": "never", "exclude": []string{"/draft"}}).ID
	api.send("GET "+route+"/events", nil) // it ends with the crawl

	artifacts := ok[projection.View](api, "GET "+route+"/view", nil).Artifacts
	require.Len(t, artifacts, 1)
	exported := ok[client.CrawlPageList](api, "GET "+artifacts[0].ContentRef, nil)

	assert.Equal(t, 1+len(paths), exported.Total)
	require.Len(t, exported.Items, exported.Total)
	assert.Equal(t, site.URL+paths[len(paths)-1], exported.Items[len(paths)].URL)
	api.refused("GET /v1/crawls/none/export", nil, http.StatusNotFound, "not_found")
}

// The decoder reads the first line.
func init() {
	openapi3filter.RegisterBodyDecoder("application/x-ndjson", openapi3filter.JSONBodyDecoder)
}

func TestASiteIsMappedAndExportedAsMarkdown(t *testing.T) {
	t.Parallel()
	api, site := start(t), crawltest.NewSite(t)
	site.Page("/", "/long", "/deleted", "/missing")
	site.File("/long", crawltest.Article("long", "<p>"+strings.Join(crawltest.Numbered("The tide turned at buoy ", 2000), ".<p>")))
	site.Page("/deleted")
	urls := ok[client.SiteMap](api, "POST /v1/map", object{"url": site.URL}).Urls
	require.Equal(t, []string{site.URL + "/", site.URL + "/long", site.URL + "/deleted"}, urls)
	started := ok[client.Crawl](api, "POST /v1/crawls", client.CrawlRequest{Urls: &urls, Render: new(client.RenderNever)})
	awaitCrawl(api, started.ID)
	api.send("DELETE /v1/pages/"+page.IDOf(urls[2]), nil)

	var documents []crawl.Document
	for line := range strings.Lines(api.send("GET /v1/crawls/"+started.ID+"/markdown", nil).body) {
		documents = append(documents, crawl.Document{})
		require.NoError(t, json.Unmarshal([]byte(line), &documents[len(documents)-1]))
	}

	require.Len(t, documents, 3)
	assert.Equal(t, ok[client.ReadReply](api, "POST /v1/read", object{"snapshotId": documents[0].SnapshotID}).Markdown, documents[0].Markdown)
	assert.Contains(t, documents[1].Markdown, "buoy 2000", "no budget cuts it")
	assert.Contains(t, documents[2].Error, "deleted")
	api.refused("GET /v1/crawls/none/markdown", nil, http.StatusNotFound, "not_found")

	again := ok[client.Crawl](api, "POST /v1/crawls/"+started.ID+"/repeat", nil)
	assert.Equal(t, crawl.Counts{Total: 3, Added: 1, Unchanged: 2}, awaitCrawl(api, again.ID).Counts)
	assert.Zero(t, ok[client.Crawl](api, "POST /v1/crawls/"+again.ID+"/prune", nil).Pruned)
}
