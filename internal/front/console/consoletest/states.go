package consoletest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/app/sample"
)

// State is one of the states that the console's contract names.
type State struct {
	Name, URL string
	// Ready is a selector that matches once the console is in the state.
	Ready string
}

// States starts the servers and sites that put the console in each of its
// states. It also returns the URL of one of the servers.
func States(t testing.TB) (states []State, server string) {
	t.Helper()
	server = apptest.Start(t).URL
	return StatesOn(t, server), server
}

// StatesOn is States with an empty server of the caller's, for the states that show what is stored.
func StatesOn(t testing.TB, full string) []State {
	t.Helper()
	const article = "<p>The harbour opens at six each morning, and the first ferry leaves for the islands soon after.</p>"
	fares := func(price string) string {
		return Article("Harbour", article+`<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product",
			"name": "Harbour", "offers": {"@type": "Offer", "price": "`+price+`", "availability": "https://schema.org/InStock"}}</script>
			<p>A ticket costs `+price+` euros for a whole day of travel.</p>
			<table><tr><th>Route<th>Fare<tr><td>Skerry<td>`+price+`<tr><td>Long Bay<td>7</table>`)
	}
	site := NewSite(t, map[string]string{
		"/edited":         fares("12"),
		"/walled/":        Article("Harbour", article+`<a href="members">Members</a>`),
		"/walled/members": Walled,
		"/news/":          Article("News", article+`<a href="old">Old</a>`),
		"/news/old":       Article("Old news", "<p>The winter timetable ends on the last Sunday of March.</p>"),
		"/slow/":          Article("Harbour", article+`<a href="late">Late</a>`),
		"/slow/late":      Stalled,
	})
	bare := apptest.Start(t).URL

	Capture(t, full, site.URL+"/edited")
	site.Put("/edited", fares("14"))
	edited := full + "/#/read?snapshot=" + Capture(t, full, site.URL+"/edited")
	sampled := Capture(t, full, sample.URL)
	read := full + "/#/read?snapshot=" + sampled
	cited := Post[struct{ Results []struct{ Receipt string } }](t, full+"/v1/citations",
		map[string]any{"snapshotId": sampled, "quotes": []string{"Pale Blue Dot"}, "receipt": true})
	crawl := func(path string) string {
		request := map[string]string{"url": site.URL + path, "render": "never"}
		return full + "/#/crawls?id=" + Post[struct{ ID string }](t, full+"/v1/crawls", request).ID
	}
	news := Post[struct{ ID string }](t, full+"/v1/crawls", map[string]string{"url": site.URL + "/news/", "render": "never", "schedule": "@weekly"})
	awaitCrawl(t, full, news.ID)
	site.Put("/news/", Article("News", article+"<p>The summer timetable has begun.</p>"))
	site.Put("/news/old", "")
	changed := crawl("/news/")
	walled, slow := crawl("/walled/"), crawl("/slow/")

	return []State{
		{"crawl-running", slow, Hook("crawl") + "[data-status=running]"},
		{"crawl-blocked", walled, Hook("crawl") + "[data-status=completed]"},
		{"crawl-changed", changed, "[data-status=completed]:has([data-state=changed] li) [data-state=removed] li"},
		{"crawl-timeline", walled + "&panel=timeline", Hook("timeline-entry")},
		{"crawl-evidence", walled + "&panel=evidence", Hook("evidence")},
		{"crawl-workers", walled + "&panel=workers", Hook("worker")},
		{"crawls-empty", bare + "/#/crawls", Hook("empty")},
		{"key", bare + "/#/key", "dialog[open]"},
		{"tenant", asTenant(t, "harbour", 1) + "/", Hook("tenant")},
		{"read-empty", bare + "/", Hook("empty")},
		{"read-loading", withoutAnswers(t, bare) + "/#/read?snapshot=any", Hook("loading")},
		{"read-error", bare + "/#/read?snapshot=none", Hook("error")},
		{"read-page", read + "&span=80-200", Hook("highlight")},
		{"read-claims", read + "&panel=claims", Hook("claim")},
		{"read-quote", read + "&panel=quote&quote=Sagan+called+the+picture+the+Pale+Green+Dot", Hook("highlight")},
		{"read-receipt", read + "&panel=quote&quote=Pale+Blue+Dot", Hook("receipt-link")},
		{"read-answer", edited + "&panel=answer&answer=A+ticket+costs+14+euros.+The+harbour+is+never+open.", Hook("statement")},
		{"read-items", edited, Hook("item-field")},
		{"read-changes", edited + "&panel=changes", Hook("changes")},
		{"read-export", read + "&panel=export", Hook("export")},
		{"receipt-empty", bare + "/#/receipt", Hook("empty")},
		{"receipt-checked", full + "/#/receipt?jws=" + cited.Results[0].Receipt, Hook("receipt-result")},
		{"search-empty", bare + "/#/search", Hook("empty")},
		{"search-results", full + "/#/search?q=voyager&host=" + sample.Host, Hook("hit")},
		{"search-pages", full + "/#/search?in=pages&q=voyager&urlPrefix=" + sample.URL, Hook("hit")},
		{"search-tables", full + "/#/search?in=tables&q=august", Hook("hit")},
		{"search-entities", full + "/#/search?in=entities", Hook("hit")},
		{"surface-empty", bare + "/#/surface", Hook("empty")},
		{"surface-accepted", bare + "/#/surface?example=accepted", Hook("verdict")},
		{"surface-rejected", bare + "/#/surface?example=rejected", Hook("verdict")},
	}
}

// awaitCrawl reads a crawl's events, which end when it does.
func awaitCrawl(t testing.TB, server, id string) {
	response, err := http.Get(server + "/v1/crawls/" + id + "/events")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
}

// withoutAnswers stands in front of a server, and leaves every POST waiting.
func withoutAnswers(t testing.TB, server string) string {
	target, err := url.Parse(server)
	require.NoError(t, err)
	mux := http.NewServeMux()
	mux.Handle("GET /", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("POST /", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // a hang-up is noticed only past the body
		<-r.Context().Done()
	})
	proxy := httptest.NewServer(mux)
	t.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
	})
	return proxy.URL
}
