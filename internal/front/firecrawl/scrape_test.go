package firecrawl_test

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ferries = `<!doctype html><html lang="en-GB"><title>Ferries | Oban</title>
<meta name="description" content="Sailings to the isles"><meta property="og:title" content="Ferries">
<meta name="status_code" content="999"><meta name="error" content="none">
<nav><a href="/">Home</a> <a href="/contact">Contact</a></nav>
<main><h1>Ferries</h1><p>The ferry to <a href="mull">Mull</a> sails at 9:30 every morning, and carries 120 cars across the sound.</p>
<img src="ship.png" alt="The ship" width="400" height="300"><p class="fare">A return ticket costs twelve pounds for each adult passenger.</p>
<div style="height:2000px"></div></main><footer>Copyright Oban Harbour</footer>`

func pictureOf(t *testing.T, address string) (config image.Config, format string) {
	t.Helper()
	_, data, _ := strings.Cut(address, ";base64,")
	config, format, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(address, "data:image/"+format))
	return config, format
}

func TestScrape(t *testing.T) {
	a, site := startAPI(t), startSite(t, map[string]string{"/ferries": ferries})
	url := site.URL + "/ferries"

	t.Run("Formats", func(t *testing.T) {
		doc := a.scrape(t, object{"url": url, "formats": []any{"markdown", "html", "rawHtml", "links", "images", object{"type": "summary"}}})
		assert.Contains(t, doc.Markdown, "The ferry to [Mull]("+site.URL+"/mull) sails")
		assert.Contains(t, doc.HTML, `<a href="`+site.URL+`/mull">Mull</a>`)
		assert.NotContains(t, doc.Markdown+doc.HTML, "Copyright")
		assert.Contains(t, doc.RawHTML, "Copyright")
		assert.Equal(t, []string{site.URL + "/", site.URL + "/contact", site.URL + "/mull"}, doc.Links)
		assert.Equal(t, []string{site.URL + "/ship.png"}, doc.Images)
		assert.Contains(t, doc.Summary, "The ferry to Mull")
		assert.Subset(t, doc.Metadata, object{
			"title": "Ferries | Oban", "description": "Sailings to the isles", "ogTitle": "Ferries", "language": "en-GB",
			"sourceURL": url, "url": url, "statusCode": 200.0, "cacheState": "miss",
		})
		assert.NotContains(t, doc.Metadata, "status_code")
		assert.NotContains(t, doc.Metadata, "error")

		cited := ok[struct{ Results []object }](t, a, http.MethodPost, "/v1/citations",
			object{"snapshotId": doc.Metadata["snapshotId"], "quotes": []string{"carries 120 cars"}})
		assert.Equal(t, true, cited.Results[0]["verified"])
	})
	t.Run("Tags", func(t *testing.T) {
		doc := a.scrape(t, object{
			"url": url, "formats": []string{"markdown", "html", "links"}, "includeTags": []string{"p", "footer", "#none"}, "excludeTags": []string{".fare"},
		})
		for _, text := range []string{doc.Markdown, doc.HTML} {
			assert.Contains(t, text, "Copyright")
			assert.NotContains(t, text, "twelve pounds")
			assert.NotContains(t, text, "Contact")
		}
		assert.Equal(t, []string{site.URL + "/mull"}, doc.Links)
		assert.Contains(t, doc.Warning, "includeTags[2] `#none` matches nothing")
		assert.Contains(t, a.scrape(t, object{"url": url, "onlyMainContent": false}).Markdown, "Contact")
	})
	t.Run("Screenshots", func(t *testing.T) {
		window, format := pictureOf(t, a.scrape(t, object{"url": url, "formats": []string{"screenshot"}}).Screenshot)
		assert.Equal(t, []any{1280, 720, "png"}, []any{window.Width, window.Height, format})
		doc := a.scrape(t, object{"url": url, "formats": []any{
			object{"type": "screenshot", "fullPage": true, "quality": 50, "viewport": object{"width": 400, "height": 300}},
		}})
		whole, format := pictureOf(t, doc.Screenshot)
		assert.Equal(t, []any{400, "jpeg"}, []any{whole.Width, format})
		assert.Greater(t, whole.Height, 2000)
	})
	t.Run("MaxAge", func(t *testing.T) {
		site.pages.Store("/aged", pageOf("Aged", "<p>One"))
		request := object{"url": site.URL + "/aged", "maxAge": 60_000}
		a.scrape(t, object{"url": request["url"], "storeInCache": false})
		first, second := a.scrape(t, request), a.scrape(t, request)
		assert.Equal(t, []any{"miss", "hit"}, []any{first.Metadata["cacheState"], second.Metadata["cacheState"]})
		assert.Equal(t, first.Metadata["snapshotId"], second.Metadata["snapshotId"])
		assert.Equal(t, first.Markdown, second.Markdown)
	})
	t.Run("LongPageIsWhole", func(t *testing.T) {
		site.pages.Store("/long", pageOf("Long", strings.Repeat("<p>Passengers wait in the hall until the crew calls them aboard.", 1500)+"<p>The end is here."))
		assert.Contains(t, a.scrape(t, object{"url": site.URL + "/long", "fastMode": true, "onlyMainContent": false}).Markdown, "The end is here.")
	})
	t.Run("HeadersAndLanguage", func(t *testing.T) {
		site.handle("/members", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Token") == "seven-sisters" {
				_, _ = io.WriteString(w, pageOf("Members", "<p>In "+r.Header.Get("Accept-Language")))
			}
		})
		doc := a.scrape(t, object{"url": site.URL + "/members", "headers": object{"X-Token": "seven-sisters"}, "location": object{"languages": []string{"gd"}}})
		assert.Contains(t, doc.Markdown, "In gd")
	})
	t.Run("SiteErrorIsADocument", func(t *testing.T) {
		assert.Subset(t, a.scrape(t, object{"url": site.URL + "/gone"}).Metadata, object{"statusCode": 404.0, "error": "Not Found"})
	})
	t.Run("ErrTimeout", func(t *testing.T) {
		site.handle("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		var failed failure
		assert.Equal(t, http.StatusRequestTimeout, a.call(t, http.MethodPost, "/v2/scrape", object{"url": site.URL + "/silent", "timeout": 500}, &failed))
		assert.Equal(t, "SCRAPE_TIMEOUT", failed.Code)
		assert.NotContains(t, failed.Error, "maxWaitMs")
	})
}

func TestScrape_Actions(t *testing.T) {
	a := startAPI(t)
	site := startSite(t, map[string]string{
		"/form": pageOf("Form", `<input id="port" onkeydown="if (event.key == 'Enter') out.innerHTML = '<b>Booked for ' + value + '</b>'"><p id="out">Nothing yet`),
		"/echo": pageOf("Echo", `<input type="password" autofocus oninput="out.textContent = value"><p id="out">`),
		"/late": pageOf("Late", `<p id="out">Early<script>const began = Date.now()
			requestAnimationFrame(function poll() { Date.now() - began > 1500 ? out.textContent = 'At last' : requestAnimationFrame(poll) })</script>`),
		"/tall": pageOf("Tall", `<p id="out" style="position:fixed">Still</p><div style="height:9000px"></div>
			<script>let last = 0; onscroll = () => { out.textContent = scrollY < last ? 'Went up' : 'Went down'; last = scrollY }</script>`),
	})

	doc := a.scrape(t, object{"url": site.URL + "/form", "formats": []string{"markdown", "screenshot"}, "actions": []object{
		{"type": "scrape"},
		{"type": "click", "selector": "#port"},
		{"type": "write", "text": "Tober"},
		{"type": "wait", "milliseconds": 10},
		{"type": "write", "text": "mory"},
		{"type": "screenshot"},
		{"type": "press", "key": "Enter"},
		{"type": "wait", "selector": "#out b"},
	}})
	assert.Contains(t, doc.Markdown, "Booked for Tobermory")
	require.Len(t, doc.Actions.Scrapes, 1)
	assert.Contains(t, doc.Actions.Scrapes[0].HTML, "Nothing yet")
	require.Len(t, doc.Actions.Screenshots, 1)
	pictureOf(t, doc.Actions.Screenshots[0])
	assert.NotEqual(t, doc.Actions.Screenshots[0], doc.Screenshot)

	echo := a.scrape(t, object{"url": site.URL + "/echo", "actions": []object{
		{"type": "click", "selector": "input"}, {"type": "write", "text": "seven-sisters"}, {"type": "scrape"}, {"type": "screenshot"},
	}})
	assert.NotContains(t, echo.Actions.Scrapes[0].HTML, "seven-sisters")
	assert.Equal(t, []string{""}, echo.Actions.Screenshots)
	assert.Contains(t, echo.Warning, "screenshot_skipped: it would show a text that was typed in secret")

	late := a.scrape(t, object{"url": site.URL + "/late", "waitFor": 1700})
	assert.Contains(t, late.Markdown, "At last")
	latest := ok[object](t, a, http.MethodPost, "/v1/read", object{"snapshotId": late.Metadata["pageId"]})
	assert.Equal(t, late.Metadata["snapshotId"], latest["snapshotId"], "a pause is no action")

	scrolls := []object{{"type": "scroll", "direction": "down"}, {"type": "scroll", "direction": "up"}}
	assert.Contains(t, a.scrape(t, object{"url": site.URL + "/tall", "onlyMainContent": false, "actions": scrolls}).Markdown, "Went up")

	var failed failure
	a.call(t, http.MethodPost, "/v2/scrape", object{"url": site.URL + "/form", "waitFor": 1, "actions": []object{
		{"type": "wait", "milliseconds": 1}, {"type": "click", "selector": "h1, p"},
	}}, &failed)
	assert.Equal(t, "SCRAPE_ACTION_ERROR", failed.Code)
	assert.Contains(t, failed.Error, "actions[1] (click)")
}

func TestScrape_ChangeTracking(t *testing.T) {
	a, site := startAPI(t), startSite(t, map[string]string{"/fare": pageOf("Fare", "<p>A return costs £12.")})
	track := func(tag string) document {
		return a.scrape(t, object{"url": site.URL + "/fare", "maxAge": 60_000, "fastMode": true, "formats": []any{
			"markdown", object{"type": "changeTracking", "modes": []string{"git-diff"}, "tag": tag},
		}})
	}
	first := track("").ChangeTracking
	assert.Equal(t, "new", first.ChangeStatus)
	assert.Nil(t, first.PreviousScrapeAt)
	assert.Equal(t, "same", track("").ChangeTracking.ChangeStatus)

	site.pages.Store("/fare", pageOf("Fare", "<p>A return costs £14."))
	assert.Equal(t, "new", track("other").ChangeTracking.ChangeStatus)
	a.scrape(t, object{"url": site.URL + "/fare", "fastMode": true})
	changed := track("").ChangeTracking
	assert.Equal(t, "changed", changed.ChangeStatus, "other readers use up no change")
	assert.NotNil(t, changed.PreviousScrapeAt)
	assert.Equal(t, "--- previous\n+++ current\n@@ -1,3 +1,3 @@\n # Fare\n \n-A return costs £12.\n+A return costs £14.\n", changed.Diff.Text)

	site.pages.Delete("/fare")
	assert.Equal(t, "removed", track("").ChangeTracking.ChangeStatus)
}

func TestScrape_ChangeTrackingComparesLikeWithLike(t *testing.T) {
	a, site := startAPI(t), startSite(t, nil)
	ledger := func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, pageOf("Ledger", "<p>Owed by "+r.Header.Get("X-Member")+"."))
	}
	track := func(path string, headers object) string {
		request := object{"url": site.URL + path, "fastMode": true, "headers": headers, "formats": []string{"changeTracking"}}
		return a.scrape(t, request).ChangeTracking.ChangeStatus
	}
	site.handle("/ledger", ledger)
	member := object{"X-Member": "Morag"}
	assert.Equal(t, []string{"new", "new", "same", "same"},
		[]string{track("/ledger", member), track("/ledger", nil), track("/ledger", member), track("/ledger", nil)})

	site.handle("/down", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Back soon.", http.StatusBadGateway) })
	track("/down", nil)
	site.handle("/down", ledger)
	assert.Equal(t, "new", track("/down", nil), "a page that did not arrive is no earlier version")
}

func TestParse(t *testing.T) {
	a := startAPI(t)
	parse := func(options string, reply any) int {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, err := form.CreateFormFile("file", "fares.csv")
		require.NoError(t, err)
		_, _ = io.WriteString(file, "\uFEFFPort,Fare\r\nMull,12\r\nColl,20\r\n")
		require.NoError(t, form.WriteField("options", options))
		require.NoError(t, form.Close())
		return a.send(t, http.MethodPost, "/v2/parse", form.FormDataContentType(), body.Bytes(), reply)
	}
	var parsed struct{ Data document }
	require.Equal(t, http.StatusOK, parse(`{"formats": ["markdown", "html"]}`, &parsed))
	assert.Contains(t, parsed.Data.Markdown, "| Mull | 12 |")
	assert.Contains(t, parsed.Data.HTML, "<td>Coll</td>")
	assert.NotEmpty(t, parsed.Data.Metadata["snapshotId"])

	var failed failure
	assert.Equal(t, http.StatusBadRequest, parse(`{"formats": ["screenshot"]}`, &failed))
	assert.Contains(t, failed.Error, "options.formats has screenshot")
	assert.Equal(t, http.StatusBadRequest, a.call(t, http.MethodPost, "/v2/parse", object{}, &failed))
	assert.Contains(t, failed.Error, "multipart")
}
