//go:build integration

package e2e_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
)

// typesenseLink is a way to the real server that a test can cut.
type typesenseLink struct {
	url, key string
	down     atomic.Bool
}

func linkTypesense(t *testing.T) *typesenseLink {
	target, err := url.Parse(os.Getenv("SB_TEST_TYPESENSE_URL"))
	require.NoError(t, err)
	require.NotEmpty(t, target.Host, "run this under scripts/with-typesense.sh")
	link := &typesenseLink{key: os.Getenv("SB_TEST_TYPESENSE_API_KEY")}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if link.down.Load() {
			panic(http.ErrAbortHandler)
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	link.url = proxy.URL
	return link
}

func (l *typesenseLink) use(s *app.Settings) {
	s.TypesenseURLs, s.TypesenseAPIKey = []string{l.url}, l.key
}

func TestTypesenseCatchesUpAcrossARestart(t *testing.T) {
	link, site, collection := linkTypesense(t), newSite(t), rand.Text()
	server := apptest.Start(t, link.use)
	api, options := connect(t, server.URL), object{"segmentsCollection": collection}

	link.down.Store(true)
	browsed := ok[client.BrowseReply](api, "POST /v1/browse", object{"url": site.put("/", "Otters float."), "render": "never", "index": options})
	assert.Equal(t, "index_unavailable", browsed.Index.Error.Code)
	assert.Equal(t, http.StatusOK, api.send("GET /v1/snapshots/"+browsed.Snapshot.SnapshotID, nil).status)
	api.refused("GET /v1/segments", nil, http.StatusBadGateway, "index_unavailable")
	api.refused("POST /v1/index", object{"analysis": browsed.Analysis, "options": options}, http.StatusBadGateway, "index_unavailable")
	assert.Equal(t, http.StatusServiceUnavailable, api.send("GET /v1/ready", nil).status)

	server.Stop()
	server = apptest.Start(t, func(s *app.Settings) { *s = server.Settings })
	api = connect(t, server.URL)
	link.down.Store(false)
	found := func() bool { return api.segments("q=otters&collection="+collection).Total == 1 }
	require.Eventually(t, found, time.Minute, 100*time.Millisecond)

	require.NoError(t, server.Service.Reindex(t.Context(), func(int, int) { assert.True(t, found(), "during a rebuild") }))
	assert.True(t, found())
}

func TestRacingRevisitsOnTypesense(t *testing.T) {
	raceRevisits(t, start(t, linkTypesense(t).use), rand.Text())
}

func TestSearchByMeaningOnTypesense(t *testing.T) {
	findsByMeaning(t, start(t, linkTypesense(t).use), rand.Text())
}

func TestRequestNamesItsOwnTypesense(t *testing.T) {
	link, site, collection := linkTypesense(t), newSite(t), rand.Text()
	api := start(t, func(s *app.Settings) { s.TypesenseAllow, s.TypesenseAPIKey = []string{link.url + "/"}, link.key })
	analysis := ok[client.BrowseReply](api, "POST /v1/browse", object{"url": site.put("/", "Herons wade."), "render": "never"}).Analysis
	request := func(key string) object {
		return object{"analysis": analysis, "options": object{"segmentsCollection": collection, "typesense": object{"url": link.url, "apiKey": key}}}
	}
	api.refused("POST /v1/index", request(""), http.StatusBadRequest, "invalid_request") // the server's key is not lent
	api.refused("POST /v1/index", request("wrong"), http.StatusBadGateway, "index_unavailable")
	assert.Equal(t, 1, ok[client.IndexResult](api, "POST /v1/index", request(link.key)).SegmentsUpserted)
	assert.Zero(t, api.segments("collection="+collection).Total)
	assert.Equal(t, 1, start(t, link.use).segments("collection="+collection).Total)
}

// admin changes the server behind the service's back.
func (l *typesenseLink) admin(t *testing.T, route, body string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, l.url+path, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("X-Typesense-Api-Key", l.key)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Less(t, response.StatusCode, http.StatusMultipleChoices, route)
}

func (c *caller) indexInto(collection, url string) *client.IndexResult {
	c.t.Helper()
	return c.indexSegmentsIn(collection, url).Index
}

func TestForeignCollectionHoldsUpNoOther(t *testing.T) {
	link, site := linkTypesense(t), newSite(t)
	taken, free := strings.ToLower(rand.Text()), rand.Text()
	link.admin(t, "POST /collections", `{"name": "segments_`+taken+`", "fields": [{"name": "x", "type": "string"}]}`)
	server := apptest.Start(t, link.use)
	api := connect(t, server.URL)

	assert.Contains(t, api.indexInto(taken, site.put("/a", "Otters float.")).Error.Message, "another program made")
	assert.Nil(t, api.indexInto(free, site.put("/b", "Herons wade.")).Error)
	require.ErrorContains(t, server.Service.Reindex(t.Context(), func(int, int) {}), "another program made")
	assert.Equal(t, 1, api.segments("collection="+free).Total)

	link.admin(t, "DELETE /collections/segments_"+taken, "")
	require.Eventually(t, func() bool { return api.segments("collection="+taken).Total == 1 }, time.Minute, 100*time.Millisecond)
}

func TestCollectionLostBeforeAWriteIsRefilled(t *testing.T) {
	link, site, collection := linkTypesense(t), newSite(t), strings.ToLower(rand.Text())
	server := apptest.Start(t, link.use)
	api := connect(t, server.URL)
	api.indexInto(collection, site.put("/a", "Otters float."))
	server.Service.CatchUp(t.Context())

	link.admin(t, "DELETE /collections/segments_"+collection, "")
	link.admin(t, "DELETE /aliases/segments_"+collection, "")
	assert.Nil(t, api.indexInto(collection, site.put("/b", "Herons wade.")).Error)
	server.Service.CatchUp(t.Context())
	assert.Equal(t, 2, api.segments("collection="+collection).Total)
}

func TestOddAnalysesOnTypesense(t *testing.T) {
	indexOddAnalyses(t, start(t, linkTypesense(t).use), rand.Text())
}

func TestRequestNamesTheServersTypesense(t *testing.T) {
	link, site, collection := linkTypesense(t), newSite(t), rand.Text()
	server := apptest.Start(t, link.use, func(s *app.Settings) { s.TypesenseAllow = []string{link.url} })
	api := connect(t, server.URL)
	browse := func(key string) *client.IndexResult {
		return ok[client.BrowseReply](api, "POST /v1/browse", object{"url": site.put("/", "Herons wade."), "render": "never", "index": object{
			"segmentsCollection": collection, "typesense": object{"url": link.url, "apiKey": key},
		}}).Index
	}
	found := func() int {
		server.Service.CatchUp(t.Context())
		return api.segments("collection=" + collection).Total
	}
	assert.NotNil(t, browse("wrong").Error)
	assert.Zero(t, found(), "the server's key is not lent")
	pageID := *browse(link.key).PageID
	assert.Equal(t, 1, found())
	api.send("DELETE /v1/pages/"+pageID, nil)
	assert.Zero(t, found())
}
