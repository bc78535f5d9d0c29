package chromium_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/page"
)

// shared serves the tests that do not harm their browser.
var shared *chromium.Pool

// localOrigin exists only inside the guard of the shared pool.
const localOrigin = "http://app.sb.localhost"

func TestMain(m *testing.M) {
	var err error
	if shared, err = chromium.New(config()); err != nil {
		panic(err)
	}
	defer shared.Close()
	m.Run()
}

// config reaches 127.0.0.1 and nothing else. SB_CHROME_PATH picks the browser under test.
func config() chromium.Config {
	return chromium.Config{ChromePath: os.Getenv("SB_CHROME_PATH"), Size: 4, Queue: chromium.DefaultQueue, Guard: egress.New(guardConfig())}
}

func guardConfig() egress.Config {
	policy, err := egress.ParsePolicy([]string{"127.0.0.1"}, true)
	if err != nil {
		panic(err)
	}
	return egress.Config{Policy: policy, Local: func(host string) http.Handler {
		if "http://"+host != localOrigin {
			return nil
		}
		return routes{"/": html(`<link rel=stylesheet href=gone.css><p id=p></p><img src=gone.png>
			<script>p.textContent = 'Rendered inside'</script><script>missing()</script>`)}.handler()
	}}
}

func newPool(t *testing.T, config chromium.Config) *chromium.Pool {
	t.Helper()
	pool, err := chromium.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { pool.Close() })
	return pool
}

// routes maps exact paths to their handlers.
type routes map[string]http.HandlerFunc

func (r routes) handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if handle := r[request.URL.Path]; handle != nil {
			handle(w, request)
		} else {
			http.NotFound(w, request)
		}
	})
}

// serve starts a site on 127.0.0.1, and returns its origin.
func serve(t testing.TB, site routes) string { return serveOn(t, "127.0.0.1", site.handler()).URL }

func serveOn(t testing.TB, host string, handler http.Handler) *httptest.Server {
	t.Helper()
	listener, err := net.Listen("tcp", host+":0")
	require.NoError(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// otherSite names the same server as a site of its own.
func otherSite(origin string) string { return strings.Replace(origin, "127.0.0.1", "localhost", 1) }

func reply(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func html(body string) http.HandlerFunc {
	return reply("text/html; charset=utf-8", "<!DOCTYPE html>"+body)
}

func status(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func fixture(t testing.TB, name string) http.HandlerFunc {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return reply("text/html; charset=utf-8", string(data))
}

// captured is a snapshot with the text and blocks that the product derives from it.
type captured struct {
	*page.Snapshot
	*segment.Document
	notes string
}

func capture(t testing.TB, visit page.Visit) captured { return captureIn(t, shared, visit) }

func captureIn(t testing.TB, pool *chromium.Pool, visit page.Visit) captured {
	t.Helper()
	snapshot, err := pool.Capture(t.Context(), visit)
	require.NoError(t, err)
	document, err := segment.Parse(t.Context(), snapshot.Rendered.HTML, snapshot.URL())
	require.NoError(t, err)
	return captured{snapshot, document, strings.Join(snapshot.Diagnostics, "\n")}
}

func captureHTML(t testing.TB, body string) captured {
	t.Helper()
	return capture(t, page.Visit{URL: serve(t, routes{"/": html(body)})})
}

func (c captured) words() string { return strings.Join(strings.Fields(c.Text), " ") }

func requireCode(t testing.TB, want page.Code, err error) {
	t.Helper()
	require.Equal(t, want, page.CodeOf(err), fmt.Sprint(err))
}
