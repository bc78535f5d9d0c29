package firecrawl_test

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type job struct {
	ID, URL, Status, Warning, Next string
	Total, Completed               int
	InvalidURLs                    []string
	Data                           []document
}

// finish starts a job, and returns it when it has ended.
func (a api) finish(t *testing.T, path string, request object) job {
	t.Helper()
	started := ok[job](t, a, http.MethodPost, path, request)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if now := ok[job](t, a, http.MethodGet, started.URL, nil); now.Status != "scraping" {
			now.ID, now.URL, now.InvalidURLs = started.ID, started.URL, started.InvalidURLs
			return now
		}
	}
	require.FailNow(t, "the job did not end")
	return job{}
}

// byPath returns a job's documents by the paths that they were asked for as.
func (s *site) byPath(t *testing.T, j job) map[string]document {
	documents := map[string]document{}
	for _, doc := range j.Data {
		documents[strings.TrimPrefix(doc.Metadata["sourceURL"].(string), s.URL)] = doc
	}
	require.Len(t, documents, len(j.Data), "a page is listed twice")
	return documents
}

func (s *site) paths(t *testing.T, j job) (paths []string) {
	for path := range s.byPath(t, j) {
		paths = append(paths, path)
	}
	return paths
}

func TestCrawl(t *testing.T) {
	a := startAPI(t)
	site := startSite(t, map[string]string{
		"/docs/":       pageOf("Docs", `<p><a href="a">A</a> <a href="a?print=1">Print</a> <a href="hidden">Hidden</a> <a href="/blog">Blog</a>`),
		"/docs/a":      pageOf("A", `<link rel="canonical" href="SITE/docs/"><p>The ferry to Mull sails at 9:30. <a href="deep">Deep</a>`),
		"/docs/deep":   pageOf("Deep", `<p>The ferry to Coll sails at noon.`),
		"/docs/hidden": pageOf("Hidden", `<meta name="robots" content="noindex"><p>The ferry to Tiree sails at dawn.`),
		"/docs/listed": pageOf("Listed", `<p>The ferry to Barra sails at dusk.`),
		"/blog":        pageOf("Blog", `<p>A new ship has come.`),
		"/sitemap.xml": `<urlset><url><loc>SITE/docs/listed</loc></url></urlset>`,
	})
	crawl := func(t *testing.T, request object) job {
		request["url"] = site.URL + "/docs/"
		return a.finish(t, "/v2/crawl", request)
	}
	for name, test := range map[string]struct {
		request object
		want    string
	}{
		"StartIsFree":   {object{"includePaths": []string{"hidden"}, "limit": 1}, "/docs/hidden"},
		"Default":       {object{"ignoreQueryParameters": true}, "/docs/ /docs/a /docs/deep /docs/hidden /docs/listed"},
		"Depth":         {object{"maxDiscoveryDepth": 1, "sitemap": "skip", "deduplicateSimilarURLs": false}, "/docs/ /docs/a /docs/a?print=1 /docs/hidden"},
		"SitemapOnly":   {object{"sitemap": "only", "maxConcurrency": 1, "scrapeOptions": object{"waitFor": 1}}, "/docs/ /docs/listed"},
		"PathEndsAtEnd": {object{"excludePaths": []string{"/a$", "^/docs/(hid|lis).*"}, "crawlEntireDomain": true}, "/docs/ /blog"},
		"QueryIsNoPath": {object{"includePaths": []string{"docs.*print", "hidden"}}, "/docs/hidden"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.ElementsMatch(t, strings.Fields(test.want), site.paths(t, crawl(t, test.request)))
		})
	}

	t.Run("PagingAndDeleting", func(t *testing.T) {
		whole := crawl(t, object{"limit": 3, "ignoreQueryParameters": true})
		assert.Equal(t, []int{3, 3}, []int{whole.Completed, whole.Total})
		assert.Contains(t, whole.Warning, "more pages than limit")
		first := ok[job](t, a, http.MethodGet, whole.URL+"?limit=2", nil)
		last := ok[job](t, a, http.MethodGet, first.Next, nil)
		assert.Equal(t, whole.Data, append(first.Data, last.Data...))
		assert.Empty(t, last.Next)

		require.NoError(t, a.Service.DeletePage(t.Context(), whole.Data[0].Metadata["pageId"].(string)))
		rest := ok[job](t, a, http.MethodGet, whole.URL, nil)
		assert.Equal(t, whole.Data[1:], rest.Data)
		assert.Contains(t, rest.Warning, "results_deleted: 1 ")
	})
	t.Run("ChangeTracking", func(t *testing.T) {
		track := func() map[string]document {
			return site.byPath(t, crawl(t, object{"sitemap": "only", "scrapeOptions": object{"formats": []any{object{"type": "changeTracking", "tag": "daily"}}}}))
		}
		assert.Equal(t, "new", track()["/docs/listed"].ChangeTracking.ChangeStatus)
		site.pages.Store("/docs/listed", pageOf("Listed", `<p>The ferry to Barra sails at ten.`))
		again := track()
		assert.Equal(t, "changed", again["/docs/listed"].ChangeTracking.ChangeStatus)
		assert.Equal(t, "same", again["/docs/"].ChangeTracking.ChangeStatus)
	})
	t.Run("StandsApartFromOurOwn", func(t *testing.T) {
		assert.Zero(t, ok[struct{ Total int }](t, a, http.MethodGet, "/v1/pages?q=ferry", nil).Total)
		var ours job
		a.call(t, http.MethodPost, "/v1/crawls", object{"url": site.URL + "/blog", "maxPages": 1, "render": "never"}, &ours)
		assert.Equal(t, http.StatusNotFound, a.call(t, http.MethodDelete, "/v2/crawl/"+ours.ID, nil, new(failure)))
	})
}

func TestBatch(t *testing.T) {
	a := startAPI(t)
	site := startSite(t, map[string]string{
		"/form": pageOf("Form", `<input id="port" type="password"><button onclick="out.textContent = 'Letters: ' + port.value.length; port.remove()">Book</button><p id="out">`),
		"/mull": pageOf("Mull", `<p>The ferry to Mull sails at 9:30.`),
	})
	site.handle("/old", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/mull", http.StatusFound) })

	t.Run("EachAddressAsItWasSpelt", func(t *testing.T) {
		other := startSite(t, nil)
		other.handle("/", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Token") == "seven-sisters" {
				_, _ = io.WriteString(w, pageOf("Members", "<p>Members sail for half the fare."))
			}
		})
		done := a.finish(t, "/v2/batch/scrape", object{
			"urls":    []string{site.URL + "/mull?utm_source=x", site.URL + "/old", other.URL, "ftp://ann:secret@oban", site.URL + "/mull"},
			"headers": object{"X-Token": "seven-sisters"},
		})
		documents := site.byPath(t, done)
		assert.Contains(t, documents["/mull?utm_source=x"].Markdown, "9:30")
		assert.Equal(t, site.URL+"/mull", documents["/old"].Metadata["url"])
		assert.Contains(t, documents[other.URL].Markdown, "half the fare")
		assert.Equal(t, []string{"ftp://oban"}, done.InvalidURLs)
		assert.Equal(t, "urls_repeated: 1 of the urls spell another of them, and that page is read once", done.Warning)
	})
	t.Run("ActionsAreRunAndSealed", func(t *testing.T) {
		const password = "the-word-that-opens-it"
		done := a.finish(t, "/v2/batch/scrape", object{"urls": []string{site.URL + "/form"}, "formats": []string{"markdown", "screenshot"}, "actions": []object{
			{"type": "click", "selector": "#port"}, {"type": "write", "text": password}, {"type": "click", "selector": "button"},
		}})
		require.Len(t, done.Data, 1)
		assert.Contains(t, done.Data[0].Markdown, "Letters: 22")
		pictureOf(t, done.Data[0].Screenshot)
		require.NoError(t, filepath.WalkDir(a.Settings.DataDir, func(path string, _ fs.DirEntry, _ error) error {
			data, _ := os.ReadFile(path) // A folder, or a file that has just gone, holds nothing.
			assert.False(t, bytes.Contains(data, []byte(password)), path)
			return nil
		}))
	})
	t.Run("WebhookIsTriedAgain", func(t *testing.T) {
		type message struct {
			Success     bool
			Type, Error string
			Data        []document
		}
		var attempts atomic.Int32
		messages := make(chan message, 10)
		site.handle("/hook", func(w http.ResponseWriter, r *http.Request) {
			var told message
			if attempts.Add(1) == 1 || json.NewDecoder(r.Body).Decode(&told) != nil {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			messages <- told
		})
		a.finish(t, "/v2/batch/scrape", object{
			"urls": []string{site.URL + "/mull", site.URL + "/gone"}, "maxConcurrency": 1, "fastMode": true,
			"webhook": object{"url": site.URL + "/hook", "events": []string{"page", "completed"}},
		})
		assert.Contains(t, (<-messages).Data[0].Markdown, "9:30")
		assert.Equal(t, message{Type: "batch_scrape.page", Error: site.URL + "/gone: http_status: the site answered 404 Not Found", Data: []document{}}, <-messages)
		assert.Equal(t, "batch_scrape.completed", (<-messages).Type)
	})
	t.Run("IdempotencyKeyStartsOneJob", func(t *testing.T) {
		var statuses []int
		for range 2 {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, a.URL+"/v2/batch/scrape", strings.NewReader(`{"urls": ["`+site.URL+`/mull"]}`))
			require.NoError(t, err)
			request.Header = http.Header{"X-Api-Key": {apiKey}, "X-Idempotency-Key": {"monday"}}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			statuses = append(statuses, response.StatusCode)
		}
		assert.Equal(t, []int{http.StatusOK, http.StatusConflict}, statuses)
	})
}

func TestAJobThatTypesAPasswordHasCredentials(t *testing.T) {
	a, site := startAPI(t), startSite(t, map[string]string{"/": pageOf("Ledger", `<p>The fares of this week.</p>
		<input type="password" onchange="this.remove()"><button>Open</button>`)})

	ended := a.finish(t, "/v2/batch/scrape", object{"urls": []string{site.URL}, "actions": []object{
		{"type": "click", "selector": "input"}, {"type": "write", "text": "low-water-at-noon"}, {"type": "click", "selector": "button"},
	}})

	require.Len(t, ended.Data, 1, ended.Warning)
	snapshot, err := a.Service.StoredSnapshot(t.Context(), ended.Data[0].Metadata["snapshotId"].(string))
	require.NoError(t, err)
	assert.True(t, *snapshot.Page.Credentials)
}
