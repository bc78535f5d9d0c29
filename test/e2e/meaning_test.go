package e2e_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/model/modeltest"
)

const (
	aboutPunctures = "A punctured bicycle tyre is mended with a rubber patch, glue and a pump."
	aboutBread     = "Sourdough rises overnight, and is baked in a very hot oven."
	// need shares no word with either.
	need = "how do I repair a flat wheel on my cycle"
)

func query(text string) string { return "q=" + url.QueryEscape(text) }

func (c *caller) indexSegmentsIn(collection, url string) client.BrowseReply {
	c.t.Helper()
	return ok[client.BrowseReply](c, "POST /v1/browse", object{"url": url, "render": "never", "index": object{"segmentsCollection": collection}})
}

func indexBoth(t *testing.T, c *caller, collection string) (site *site, punctures client.BrowseReply) {
	t.Helper()
	site = newSite(t)
	c.indexSegmentsIn(collection, site.put("/kitchen/bread", aboutBread))
	return site, c.indexSegmentsIn(collection, site.put("/shed/tyres", aboutPunctures))
}

func findsByMeaning(t *testing.T, c *caller, collection string) {
	t.Helper()
	site, punctures := indexBoth(t, c, collection)
	c.awaitVectors()
	search := func(parameters string) []client.SegmentDoc {
		return c.segments(parameters + "&collection=" + collection).Items
	}

	hits := search(query(need))
	require.Len(t, hits, 1)
	assert.Contains(t, hits[0].Passage.Text, aboutPunctures)
	pages := ok[client.PageHits](c, "GET /v1/pages?"+query(need)+"&urlPrefix="+url.QueryEscape(site.url+"/"), nil)
	require.Len(t, pages.Items, 1)
	assert.Contains(t, pages.Items[0].Passage.Text, aboutPunctures)

	for _, nothing := range []string{
		query(need) + "&match=words",
		query(need) + "&urlPrefix=" + url.QueryEscape(site.url+"/kitchen/"),
		query("cycle repair"),
		query("zorp quibble vantrex mulch ormolu"),
	} {
		assert.Empty(t, search(nothing), nothing)
	}
	assert.Len(t, search(query("cycle repair")+"&match=meaning"), 1)

	c.send("DELETE /v1/pages/"+*punctures.Snapshot.PageID, nil)
	assert.Empty(t, search(query(need)))
}

func TestSearchByMeaning(t *testing.T) {
	t.Parallel()
	findsByMeaning(t, start(t), "notes")
}

func TestReadByMeaning(t *testing.T) {
	t.Parallel()
	page := newSite(t).put("/", aboutBread, aboutPunctures)
	read := ok[client.ReadReply](start(t), "POST /v1/read", object{"url": page, "render": "never", "query": need, "maxChars": 100})
	assert.Contains(t, read.Markdown, aboutPunctures)
	assert.NotContains(t, read.Markdown, aboutBread)
}

func TestWithoutModelsSearchGoesByWordsAndSaysSo(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *app.Settings) { s.Models.Dir = t.TempDir() })
	indexBoth(t, c, "segments")
	reply := c.send("GET /v1/segments?"+query("how is a bicycle tyre mended?"), nil).body
	assert.Contains(t, reply, aboutPunctures)
	assert.Contains(t, reply, "meaning_unavailable")
	assert.Contains(t, c.send("GET /v1/health", nil).body, "models pull")
}

// embeddingsServer is another model: its vectors are the default one's, reversed.
func embeddingsServer(t *testing.T) (address string, passages *atomic.Int32) {
	t.Helper()
	embedder, err := modeltest.Models(t).Embedder(t.Context())
	require.NoError(t, err)
	passages = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		vectors, _ := embedder.EmbedPassages(r.Context(), request.Input) // it fails only if the caller has gone
		var data []object
		for i, vector := range vectors {
			slices.Reverse(vector)
			data = append(data, object{"index": i, "embedding": vector})
			if strings.Contains(request.Input[i], aboutPunctures) {
				passages.Add(1)
			}
		}
		_ = json.NewEncoder(w).Encode(object{"model": "reversed", "data": data})
	}))
	t.Cleanup(server.Close)
	return server.URL, passages
}

func TestAChangeOfModelEmbedsAgain(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	inFolder := func(s *app.Settings) { s.DataDir = dataDir }
	first := apptest.Start(t, inFolder)
	c := connect(t, first.URL)
	site, _ := indexBoth(t, c, "segments")
	c.awaitVectors()
	first.Stop()

	address, embedded := embeddingsServer(t)
	c = start(t, inFolder, func(s *app.Settings) { s.Models.EmbedURL, s.Models.Embed = address, "reversed" })
	c.awaitVectors()
	assert.Contains(t, c.send("GET /v1/segments?"+query(need), nil).body, aboutPunctures)
	assert.EqualValues(t, 1, embedded.Load())

	c.index(site.url + "/shed/tyres")
	c.awaitVectors()
	assert.Len(t, c.segments(query(need)).Items, 1)
	assert.EqualValues(t, 1, embedded.Load(), "an unchanged passage is not embedded again")
}
