package chromium_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

// tabTag is a script that a tab fetches once, and that says something new each time.
const tabTag = "<script src=/tag.js></script>"

func cached(contentType string, body func(http.ResponseWriter, *http.Request) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		reply(contentType, body(w, r))(w, r)
	}
}

// withTag adds the script of tabTag to a site, and /tab, whose text tells tabs apart.
func withTag(site routes) routes {
	site["/tag.js"] = cached("text/javascript", func(http.ResponseWriter, *http.Request) string { return "var tag = '" + rand.Text() + "'" })
	site["/tab"] = html(tabTag + "<body><script>document.write(tag)</script>")
	return site
}

func newSeries(t *testing.T, pool *chromium.Pool) *chromium.Pool {
	t.Helper()
	series, end := pool.Series()
	t.Cleanup(end)
	return series
}

func textIn(t *testing.T, pool *chromium.Pool, address string) string {
	t.Helper()
	return captureIn(t, pool, page.Visit{URL: address}).words()
}

// working keeps a page from settling until the body of an async function has run, and shows what that returns.
func working(body string) string {
	return `<p id=out aria-busy=true></p><script>(async () => {
		const busy = () => { if (out.ariaBusy) fetch('/busy', {method: 'POST'}).then(busy); }; busy();
		out.textContent = await (async () => {` + body + `})().catch(String); out.ariaBusy = null; })()</script>`
}

func TestSeriesSharesTabsWithNoOther(t *testing.T) {
	tab := serve(t, withTag(routes{})) + "/tab"
	series := newSeries(t, shared)
	first := textIn(t, series, tab)
	assert.Zero(t, series.Stats().InUse, "a kept tab takes no place")

	assert.NotEqual(t, first, textIn(t, shared, tab))
	assert.NotEqual(t, first, textIn(t, newSeries(t, shared), tab))
	assert.NotEqual(t, first, captureIn(t, series, page.Visit{URL: tab, Locale: "de"}).words())
}

func TestSeriesForgetsWhatPagesStore(t *testing.T) {
	const write = `document.cookie = 'script=1'; document.cookie = 'framed=1; SameSite=None; Secure; Partitioned';
		window.name = 'named'; history.pushState(1, '', '#pushed');
		const store = () => { localStorage.kept = sessionStorage.kept = Math.random(); }; store(); setInterval(store, 1);
		onpagehide = () => { store(); document.cookie = 'late=1'; navigator.sendBeacon('/cookie'); };
		await new Promise((done) => { indexedDB.open('kept').onsuccess = done; });
		await (await caches.open('kept')).put('/kept', new Response(''));
		await (await navigator.storage.getDirectory()).getFileHandle('kept', {create: true});
		await fetch('/cookie');`
	const read = `return JSON.stringify([document.cookie, await (await fetch('/sent')).text(), window.name, history.length, document.referrer,
		localStorage.length, sessionStorage.length, await indexedDB.databases(), await caches.keys(),
		await Array.fromAsync((await navigator.storage.getDirectory()).keys())]);`
	const framed = `<script>document.write('<iframe src="//localhost:' + location.port + location.pathname + '-frame"></iframe>')</script>`
	site := serve(t, withTag(routes{
		"/write": html(working(write+"return 'Written'") + framed), "/write-frame": html(working(write + "return 'twice'")),
		"/read": html(working(read) + framed), "/read-frame": html(working(read)),
		"/busy":   html(""),
		"/cookie": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", "header=1; HttpOnly") },
		"/sent":   func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Cookie")) },
	}))
	alone := textIn(t, shared, site+"/read")
	require.Equal(t, 2, strings.Count(alone, `,0,0,[],[],[]]`), alone)

	series := newSeries(t, shared)
	tab := textIn(t, series, site+"/tab")
	for range 2 {
		require.Equal(t, "Written twice", textIn(t, series, site+"/write"))
		assert.Equal(t, alone, textIn(t, series, site+"/read"))
	}
	assert.Equal(t, tab, textIn(t, series, site+"/tab"), "all of it was in one tab")
}

func TestSeriesClosesTabsThatCannotBeWiped(t *testing.T) {
	script := func(name, value string) http.HandlerFunc {
		return cached("text/javascript", func(w http.ResponseWriter, _ *http.Request) string { w.Header().Set(name, value); return "" })
	}
	files := routes{
		"/busy": html(""), "/never": silence, "/worker.js": script("Vary", "Accept"),
		"/sets.js": script("Set-Cookie", "a=1"), "/varies.js": script("Vary", "Accept, Cookie"),
		"/locked": func(w http.ResponseWriter, r *http.Request) {
			if _, _, sent := r.BasicAuth(); !sent {
				w.Header().Set("WWW-Authenticate", `Basic realm="site"`)
				w.WriteHeader(http.StatusUnauthorized)
			}
		},
	}
	pages := map[string]string{
		"service-worker":      working("await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready"),
		"beacon":              "<script>navigator.sendBeacon('/never')</script>",
		"later-request":       "<script>fetchLater('/never')</script>",
		"script-sets-cookie":  "<script src=/sets.js></script>",
		"script-needs-cookie": "<script src=/varies.js></script>",
		"password":            "<script>const request = new XMLHttpRequest(); request.open('GET', '/locked', true, 'user', 'word'); request.send()</script>",
	}
	for name, body := range pages {
		files["/"+name] = html("Page" + body)
	}
	site := serve(t, withTag(files))
	series := newSeries(t, shared)
	before := textIn(t, series, site+"/tab")
	for name := range pages {
		textIn(t, series, site+"/"+name)
		after := textIn(t, series, site+"/tab")
		assert.NotEqual(t, before, after, name)
		before = after
	}
}

func TestSeriesBypassesServiceWorkers(t *testing.T) {
	site := serve(t, routes{
		"/": html(working(`navigator.serviceWorker.register('/worker.js');
			await new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done; });
			return (await fetch('/data')).text()`)),
		"/worker.js": reply("text/javascript", "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(new Response('Worker'))"),
		"/data":      reply("text/plain", "Site"), "/busy": html(""),
	})
	assert.Equal(t, "Site", textIn(t, newSeries(t, shared), site))
}

func TestSeriesCachesNoContent(t *testing.T) {
	var version atomic.Int32
	current := func(w http.ResponseWriter, r *http.Request) string {
		assert.Equal(t, http.MethodGet, r.Method, "no preflight is needed")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		return fmt.Sprint(version.Load())
	}
	data := otherSite(serve(t, routes{"/": cached("text/plain", current)}))
	site := serve(t, routes{"/busy": html(""), "/": cached("text/html", func(w http.ResponseWriter, r *http.Request) string {
		return current(w, r) + working("return (await fetch('"+data+"')).text()")
	})})
	series := newSeries(t, shared)
	assert.Equal(t, "0 0", textIn(t, series, site))
	version.Add(1)
	assert.Equal(t, "1 1", textIn(t, series, site))
}

func TestSeriesTakesNoPageThatAnotherPrefetched(t *testing.T) {
	site := serve(t, routes{
		"/busy": html(""),
		"/": html(working(`document.cookie = 'seen=1';
			await new Promise((onload) => document.head.append(Object.assign(document.createElement('link'), {rel: 'prefetch', href: '/next', onload})))`)),
		"/next": cached("text/html", func(_ http.ResponseWriter, r *http.Request) string { return "[" + r.Header.Get("Cookie") + "]" }),
	})
	series := newSeries(t, shared)
	textIn(t, series, site)
	assert.Equal(t, "[]", textIn(t, series, site+"/next"))
}

func TestSeriesKeepsItsTabAfterOddPages(t *testing.T) {
	odd := routes{
		"/file":    reply("text/plain", "A file"),
		"/missing": status(http.StatusNotFound, "Missing"),
		"/moved":   redirect("/missing"),
		"/clingy":  html("Stay<script>onbeforeunload = () => 'Stay'; onunload = () => { for (;;); }</script>"),
		"/drawn":   html("Drawn<script>const draw = () => requestAnimationFrame(draw); draw()</script>"),
	}
	site := serve(t, withTag(maps.Clone(odd)))
	series := newSeries(t, shared)
	tab := textIn(t, series, site+"/tab")
	for path := range odd {
		assert.NotEmpty(t, textIn(t, series, site+path), path)
		assert.Equal(t, tab, textIn(t, series, site+"/tab"), path)
	}
}

func TestSeriesSendsCredentialsWithEachPage(t *testing.T) {
	site := serve(t, withTag(routes{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "session=replaced")
		html(fmt.Sprintf("[%s] [%s] ", strings.ToUpper(r.Header.Get("X-Key")), strings.ToUpper(r.Header.Get("Cookie")))+
			tabTag+"<script>document.write(tag)</script>")(w, r)
	}}))
	series := newSeries(t, shared)
	signedIn := page.Visit{URL: site, Headers: map[string]string{"X-Key": "key"}, Cookies: []page.Cookie{{Name: "session", Value: "given"}}}
	first := captureIn(t, series, signedIn).words()
	assert.Contains(t, first, "[KEY] [SESSION=GIVEN]")
	assert.Equal(t, first, captureIn(t, series, signedIn).words())
	assert.Contains(t, textIn(t, series, site), "[] []")
}

func TestSeriesReportsEachPagesOwnRequests(t *testing.T) {
	forbidden := serveOn(t, "127.0.0.2", http.NotFoundHandler()).URL
	site := serve(t, withTag(routes{
		"/refused": html("Text<img src=" + forbidden + ">"),
		"/picture": html("<link rel=icon href=data:,>Text<img src=/a.png>" + tabTag),
	}))
	series := newSeries(t, shared)
	first := captureIn(t, series, page.Visit{URL: site + "/picture"})
	assert.Contains(t, captureIn(t, series, page.Visit{URL: site + "/refused"}).notes, page.CodeDestinationRefused)
	again := captureIn(t, series, page.Visit{URL: site + "/picture"})
	assert.Empty(t, again.notes)
	assert.ElementsMatch(t, first.Network.Requests, again.Network.Requests)
}
