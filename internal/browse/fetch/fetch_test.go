package fetch_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/fetch"
	"semantic-browser/internal/page"
)

var client = fetch.New(&http.Transport{}, "TestAgent/1")

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func gzipped(text string) string {
	var packed strings.Builder
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(writer, text)
	writer.Close()
	return packed.String()
}

func mustCapture(t *testing.T, visit page.Visit) *page.Snapshot {
	t.Helper()
	snapshot, err := client.Capture(t.Context(), visit)
	require.NoError(t, err)
	return snapshot
}

func TestCaptureReportsTheEndOfAChain(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/a", reply(302, "", "Location", "b"))
	mux.Handle("/b", reply(200, `<base href="/dir/"><META HTTP-EQUIV=Refresh CONTENT="0; URL='c'">`))
	mux.Handle("/dir/c", reply(404, gzipped("<meta charset=sjis>\x82\xa0"), "Content-Encoding", "gzip", "ETag", `"1"`, "Set-Cookie", "a=b"))
	site := serve(t, mux.ServeHTTP)

	snapshot := mustCapture(t, page.Visit{URL: site + "/a"})

	assert.Equal(t, site+"/dir/c", snapshot.URL())
	assert.Equal(t, 404, snapshot.Page.Status)
	assert.Equal(t, []page.Redirect{{URL: site + "/a", Status: 302}, {URL: site + "/b", Status: 200}}, snapshot.Page.Redirects)
	assert.Equal(t, "<meta charset=sjis>あ", snapshot.Rendered.HTML)
	assert.Equal(t, map[string]string{"etag": `"1"`}, snapshot.Page.Headers)
	assert.Equal(t, page.FetchedByHTTP, snapshot.Page.FetchedBy)
	assert.Len(t, snapshot.Network.Requests, 3)
}

func TestCaptureStaysOnThePage(t *testing.T) {
	for name, markup := range map[string]string{
		"SlowRefresh":     `<meta http-equiv=refresh content="600; url=/out">`,
		"Reload":          `<meta http-equiv=refresh content="0; url=/">`,
		"WithinNoscript":  `<noscript><meta http-equiv=refresh content="0; url=/plain"></noscript>`,
		"RefreshToAnApp":  `<meta http-equiv=refresh content="0; url=app://open">`,
		"RefreshNoTarget": `<meta http-equiv=refresh content="1">`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, mustCapture(t, page.Visit{URL: serve(t, reply(200, markup))}).Page.Redirects)
		})
	}
}

func TestCredentialsGoToTheTargetsSiteOnly(t *testing.T) {
	var seen []string
	record := func(r *http.Request) {
		user, _, _ := r.BasicAuth()
		seen = append(seen, fmt.Sprintf("%s|%s|%s|%s", r.URL.Path, user, r.Header.Get("X-Key"), r.Header.Get("Cookie")))
	}
	var site string
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		record(r)
		http.Redirect(w, r, site+"/back", http.StatusFound)
	})
	site = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if record(r); r.URL.Path == "/start" {
			reply(302, "", "Set-Cookie", "step=2", "Location", other+"/away")(w, r)
		}
	})

	snapshot := mustCapture(t, page.Visit{
		URL:     strings.Replace(site, "//", "//ann:hunter2@", 1) + "/start",
		Headers: map[string]string{"x-key": "k"},
		Cookies: []page.Cookie{{Name: "id", Value: `{"a":1}`}},
	})
	mustCapture(t, page.Visit{URL: site + "/next"})

	assert.Equal(t, []string{`/start|ann|k|id={"a":1}`, "/away|||", `/back|ann|k|id={"a":1}; step=2`, "/next|||"}, seen)
	assert.NotContains(t, fmt.Sprint(snapshot), "hunter2")
}

func TestCaptureReturnsCookiesAsTheSiteSetThem(t *testing.T) {
	var returned string
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if returned = r.Header.Get("Cookie"); r.URL.Path == "/" {
			w.Header()["Set-Cookie"] = []string{`consent={"ads":false}; Path=/`, "cart[1]=Zoë", `q="a b"`, "old=1; Max-Age=0", "far=1; Path=/far"}
			http.Redirect(w, r, "/next", http.StatusFound)
		}
	})

	mustCapture(t, page.Visit{URL: site})

	assert.Equal(t, `consent={"ads":false}; cart[1]=Zoë; q="a b"`, returned)
}

func TestCaptureFollowsAnAddressWithAStrayPercent(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/a", reply(302, "", "Location", "/50%-off/"))
	mux.Handle("/50%25-off/{$}", reply(200, `<meta http-equiv=refresh content="0; url=100%.html">`))
	site := serve(t, mux.ServeHTTP)

	assert.Equal(t, site+"/50%25-off/100%25.html", mustCapture(t, page.Visit{URL: site + "/a"}).URL())
}

func TestCaptureFails(t *testing.T) {
	silent := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for _, test := range []struct {
		name    string
		handler http.HandlerFunc
		visit   page.Visit
		want    page.Code
	}{
		{"Loop", reply(302, "", "Location", "/"), page.Visit{}, page.CodeTargetUnreachable},
		{"RedirectOffTheWeb", reply(302, "", "Location", "app://open"), page.Visit{}, page.CodeDestinationRefused},
		{"CutShort", reply(200, "a", "Content-Length", "9"), page.Visit{}, page.CodeTargetUnreachable},
		{"Picture", reply(200, "a", "Content-Type", "image/png"), page.Visit{}, page.CodeUnsupportedContent},
		{"LargeOnceUnpacked", reply(200, gzipped(strings.Repeat(" ", page.MaxBytes+1)), "Content-Encoding", "gzip"), page.Visit{}, page.CodeTooLarge},
		{"Silent", silent, page.Visit{Wait: page.Wait{MaxWaitMs: 50}}, page.CodeTimeout},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.visit.URL = serve(t, test.handler)
			_, err := client.Capture(t.Context(), test.visit)
			assert.Equal(t, test.want, page.CodeOf(err), "%v", err)
		})
	}
	t.Run("Canceled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := client.Capture(ctx, page.Visit{URL: serve(t, silent)})
		assert.ErrorIs(t, err, context.Canceled)
	})
}

func TestCaptureReturnsWhatArrivedByTheDeadline(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reply(200, "<p>first")(w, r)
		assert.NoError(t, http.NewResponseController(w).Flush())
		<-r.Context().Done()
	})
	snapshot := mustCapture(t, page.Visit{URL: site, Wait: page.Wait{MaxWaitMs: 1000}})
	assert.Equal(t, "<p>first", snapshot.Rendered.HTML)
	assert.True(t, snapshot.Diagnostics.Has(page.DiagnosticWaitTimeout))
}

func TestAStatusIsDataWhateverTheBody(t *testing.T) {
	snapshot := mustCapture(t, page.Visit{URL: serve(t, reply(403, "<Error/>", "Content-Type", "application/xml"))})
	assert.Equal(t, 403, snapshot.Page.Status)
	assert.True(t, snapshot.Diagnostics.Has("body_skipped"))
}

func TestGetCutsAtTheLimit(t *testing.T) {
	file, err := client.Get(t.Context(), page.Visit{URL: serve(t, reply(200, "abcdef", "Content-Type", "image/png"))}, 4)
	require.NoError(t, err)
	assert.Equal(t, "abcd", string(file.Data))
	assert.True(t, file.Cut)
}
