package e2e_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
)

const scriptedPage = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Tides</title><main></main>
<script>fetch("/article").then((r) => r.text()).then((html) => document.querySelector("main").innerHTML = html)</script>`

const scriptedArticle = `<h1>Tides</h1>
<p>The Bay of Fundy in Canada has the highest tides on Earth, at about 16 metres. 潮汐 🌊 rise twice a day.</p>
<pre>if tide:
    wait()</pre>
<table><tr><th>Port</th><th>Range</th></tr><tr><td>=1+1</td><td>-3.5</td></tr><tr><td colspan="2">closed</td></tr></table>`

func TestBrowseSearchExport(t *testing.T) {
	t.Parallel()
	api, site := start(t), newSite(t)
	site.putRaw("/article", scriptedArticle)
	browsed, err := api.BrowseAndDissectWithResponse(t.Context(), client.BrowseRequest{
		URL: site.putRaw("/", scriptedPage), Mode: new(client.ModeDeep), Index: &client.IndexOptions{}, Labels: &client.Labels{"sea"},
	})
	require.NoError(t, err)
	require.NotNil(t, browsed.JSON200, string(browsed.Body))
	snapshot, analysis := browsed.JSON200.Snapshot, browsed.JSON200.Analysis
	pageID := *snapshot.PageID

	t.Run("SpansSliceBack", func(t *testing.T) {
		text := []rune(snapshot.Rendered.Text)
		require.Len(t, analysis.Blocks, 4)
		for _, block := range analysis.Blocks {
			assert.Equal(t, block.Text, string(text[(*block.Span)[0]:(*block.Span)[1]]))
		}
		assert.Equal(t, "if tide:\n    wait()", analysis.Blocks[2].Text)
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(snapshot.Rendered.HTML))), analysis.Envelope.ID)
		assert.NotEmpty(t, *analysis.Semantics.Claims)
	})
	t.Run("Searchable", func(t *testing.T) {
		hits, err := api.QuerySegmentsWithResponse(t.Context(), &client.QuerySegmentsParams{Q: new("highest tides"), Label: &[]string{"sea"}})
		require.NoError(t, err)
		require.NotEmpty(t, hits.JSON200.Items)
		assert.Equal(t, analysis.Blocks[1].Text, hits.JSON200.Items[0].Text)
		assert.Equal(t, 1, ok[client.PageHits](api, "GET /v1/pages?q=fundy&lang=en&host=127.0.0.1&after=2020-01-01T00:00:00Z", nil).Total)
		assert.Zero(t, ok[client.PageHits](api, "GET /v1/pages?before=2020-01-01T00:00:00Z", nil).Total)
		assert.Equal(t, 1, ok[client.TableHits](api, "GET /v1/tables?q=port", nil).Total)
		assert.Equal(t, 1, ok[client.EntityHits](api, "GET /v1/entities?q=canada&type=LOC", nil).Total)
		assert.Equal(t, 1, api.segments("entity=Canada&kind=paragraph").Total)
		assert.Len(t, (*api.segments("facets=kind,host&q=").Facets)["kind"], 4)
		assert.Equal(t, "Tides", ok[client.PageDoc](api, "GET /v1/pages/"+pageID, nil).Title)
	})
	t.Run("Exports", func(t *testing.T) {
		export := func(id, format string) answer { return api.send("GET /v1/export?pageId="+id+"&format="+format, nil) }
		html := export(pageID, "snapshot.html")
		assert.Equal(t, snapshot.Rendered.HTML, html.body)
		assert.Contains(t, html.header.Get("Content-Security-Policy"), "sandbox")
		assert.Contains(t, html.header.Get("Content-Disposition"), "attachment")
		assert.Equal(t, snapshot.Rendered.Text, export(snapshot.SnapshotID, "snapshot.text").body)
		assert.Equal(t, analysis, ok[client.Analysis](api, "GET /v1/export?format=analysis.json&pageId="+pageID, nil))
		assert.Contains(t, export(pageID, "summary.md").body, "highest tides")
		assert.Regexp(t, `Port,Range\s+'=1\+1,-3.5\s+closed,closed`, export(pageID, "tables.csv").body)
		assert.Equal(t, snapshot, ok[client.Snapshot](api, "GET /v1/snapshots/"+snapshot.SnapshotID, nil))
	})
	t.Run("StepsGiveTheSameDocuments", func(t *testing.T) {
		other := start(t)
		again := ok[client.Analysis](other, "POST /v1/analyze", object{"snapshot": snapshot, "mode": "deep"})
		assert.Equal(t, analysis, again)
		assert.Equal(t, analysis, ok[client.Analysis](api, "POST /v1/analyze",
			object{"snapshotRef": object{"snapshotId": snapshot.SnapshotID}, "mode": "deep"}))
		assert.Equal(t, *browsed.JSON200.Index, ok[client.IndexResult](other, "POST /v1/index", object{"analysis": again}))
		for _, route := range []string{"GET /v1/pages", "GET /v1/segments", "GET /v1/entities", "GET /v1/tables"} {
			assert.JSONEq(t, api.send(route, nil).body, other.send(route, nil).body, route)
		}
		other.refused("GET /v1/snapshots/"+snapshot.SnapshotID, nil, http.StatusNotFound, "not_found")
	})
}

func TestRevisitAndDelete(t *testing.T) {
	t.Parallel()
	api, site := start(t), newSite(t)
	counts := func() [2]int {
		hits := ok[client.EntityHits](api, "GET /v1/entities?q=France", nil)
		if hits.Total == 0 {
			return [2]int{}
		}
		return [2]int{hits.Items[0].PageCount, hits.Items[0].Mentions}
	}
	first := api.index(site.put("/a", "She moved to France in 1990.", "He still lives in France with his walrus."))
	other := api.index(site.put("/b", "The wine is made in France."))
	assert.Equal(t, [2]int{2, 3}, counts())

	second := api.index(site.put("/a", "She moved to France in 1991.") + "?utm_source=mail#top")
	pageID := *first.Snapshot.PageID
	assert.Equal(t, pageID, *second.Snapshot.PageID)
	assert.Zero(t, api.segments("q=walrus").Total)
	assert.Equal(t, [2]int{2, 2}, counts())

	stale := ok[client.IndexResult](api, "POST /v1/index", object{"analysis": first.Analysis})
	assert.Contains(t, *stale.Skipped, "superseded")
	assert.Zero(t, api.segments("q=walrus").Total)

	history := ok[client.History](api, "GET /v1/pages/"+pageID+"/snapshots", nil)
	require.Len(t, history.Items, 2)
	assert.Equal(t, second.Snapshot.SnapshotID, history.Items[0].SnapshotID)
	changes := ok[client.Changes](api, "GET /v1/pages/"+pageID+"/changes", nil)
	require.Len(t, changes.Changed, 1)
	assert.Equal(t, "She moved to France in 1991.", changes.Changed[0].To.Text)
	assert.Len(t, changes.Removed, 1)
	api.refused("GET /v1/pages/"+pageID+"/changes?from="+other.Snapshot.SnapshotID, nil, http.StatusNotFound, "not_found")

	assert.Equal(t, http.StatusNoContent, api.send("DELETE /v1/pages/"+pageID, nil).status)
	assert.Equal(t, [2]int{1, 1}, counts())
	assert.Equal(t, 1, api.segments("").Total)
	for _, route := range []string{"DELETE /v1/pages/" + pageID, "GET /v1/pages/" + pageID, "GET /v1/snapshots/" + first.Snapshot.SnapshotID} {
		api.refused(route, nil, http.StatusNotFound, "not_found")
	}
}

func TestRacingRevisitsLeaveTheNewest(t *testing.T) {
	t.Parallel()
	raceRevisits(t, start(t), "segments")
}

func raceRevisits(t *testing.T, api *caller, collection string) {
	site := newSite(t)
	var analyses []client.Analysis
	for visit := range 8 {
		url := site.put("/", fmt.Sprintf("This is visit %d.", visit), fmt.Sprintf("It ends as visit %d.", visit))
		analyses = append(analyses, ok[client.BrowseReply](api, "POST /v1/browse", object{"url": url, "render": "never"}).Analysis)
	}
	var racers sync.WaitGroup
	for i := range analyses {
		racers.Go(func() {
			api.send("POST /v1/index", object{"analysis": analyses[len(analyses)-1-i], "options": object{"segmentsCollection": collection}})
		})
	}
	racers.Wait()
	hits := api.segments("collection=" + collection)
	require.Len(t, hits.Items, 2)
	for _, hit := range hits.Items {
		assert.Contains(t, hit.Text, "visit 7")
	}
}

func TestPlainHTTPTakesAnyMaxWait(t *testing.T) {
	t.Parallel()
	api, site := start(t), newSite(t)
	const overflowingMs = int64(1e13) // More than a time.Duration holds.
	request := object{"url": site.put("/", "Otters float."), "render": "never", "wait": object{"maxWaitMs": overflowingMs}}
	assert.Equal(t, http.StatusOK, ok[client.BrowseReply](api, "POST /v1/browse", request).Snapshot.Page.Status)
}

func TestWhatIsKeptAndIndexed(t *testing.T) {
	t.Parallel()
	api, site := start(t), newSite(t)
	browse := func(request object) client.BrowseReply {
		request["render"] = "never"
		return ok[client.BrowseReply](api, "POST /v1/browse", request)
	}

	t.Run("NotIndexedUnlessAsked", func(t *testing.T) {
		assert.Nil(t, browse(object{"url": site.put("/a", "Aardvarks dig.")}).Index)
		assert.Nil(t, browse(object{"url": site.url + "/a", "index": object{"enabled": false}}).Index)
		assert.Zero(t, api.segments("q=aardvarks").Total)
	})
	t.Run("ErrorPageIsDataButNotIndexed", func(t *testing.T) {
		reply := api.index(site.url + "/missing")
		assert.Equal(t, http.StatusNotFound, reply.Snapshot.Page.Status)
		assert.Zero(t, reply.Index.PagesUpserted)
		assert.Zero(t, api.segments("q=such+page").Total)
	})
	t.Run("IndexedButNotStored", func(t *testing.T) {
		reply := browse(object{"url": site.put("/b", "Badgers dig too."), "storeArtifacts": false, "index": object{}})
		assert.Equal(t, 1, api.segments("q=badgers").Total)
		api.refused("GET /v1/export?format=snapshot.text&pageId="+*reply.Snapshot.PageID, nil, http.StatusNotFound, "not_found")
	})
	t.Run("NamedCollection", func(t *testing.T) {
		browse(object{"url": site.put("/c", "Capybaras swim."), "index": object{"segmentsCollection": "../zoo"}})
		assert.Zero(t, api.segments("q=capybaras").Total)
		assert.Equal(t, 1, api.segments("q=capybaras&collection=../zoo").Total)
	})
	t.Run("QuickModeLeavesEntitiesOut", func(t *testing.T) {
		semantics := browse(object{"url": site.url + "/a", "mode": "quick"}).Analysis.Semantics
		assert.Nil(t, semantics.Entities)
		assert.Nil(t, semantics.Claims)
	})
}

func TestPostedSnapshots(t *testing.T) {
	t.Parallel()
	api := start(t)
	for name, rendered := range map[string]struct{ html, text string }{
		"AnotherProgramsText": {"<h1>Größe</h1><p>It is  <b>large</b>.</p>", "  Größe\nIt is large.\n"},
		"NoText":              {"<h1>Größe</h1><p>It is large.</p>", ""},
		"NoHTML":              {"", "Größe\n\nIt is large."},
	} {
		t.Run(name, func(t *testing.T) {
			analysis := ok[client.Analysis](api, "POST /v1/analyze", object{"snapshot": object{
				"snapshotId": "theirs", "rendered": object{"html": rendered.html, "text": rendered.text},
				"page": object{"uri": "https://example.com/", "fetchedAt": "2026-01-01T00:00:00Z", "status": 200, "contentType": "text/html"},
			}})
			text := rendered.text
			if text == "" {
				text = *analysis.Text
			}
			require.Len(t, analysis.Blocks, 2)
			for i, want := range []string{"Größe", "It is large."} {
				span := *analysis.Blocks[i].Span
				assert.Equal(t, want, string([]rune(text)[span[0]:span[1]]))
			}
		})
	}
}
