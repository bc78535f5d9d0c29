package e2e_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/websocket"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/browse/egress/egresstest"
	"semantic-browser/internal/model"
)

var bothWays = []string{"always", "never"}

// intranet has a page whose script asks for more, in each way that a proxy must carry.
func intranet() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><main><p>The ferry sails at nine.</p></main>`)
	})
	mux.HandleFunc("/live", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><main></main><script type=module>
			const say = async (body) => (await fetch('/echo', {method: 'POST', body})).text()
			const socket = new WebSocket('/socket')
			const pushed = await new Promise((done) => { socket.onmessage = (event) => done(event.data) })
			document.querySelector('main').innerHTML = '<p id=done>' + [await say('posted'), await say('twice'), pushed].join(' ')
		</script>`)
	})
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	mux.Handle("/socket", websocket.Handler(func(conn *websocket.Conn) { _, _ = io.WriteString(conn, "pushed") }))
	mux.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Staff only.", http.StatusForbidden) })
	return mux
}

func addressOf(server *httptest.Server) string { return server.Listener.Addr().String() }

func withCredentials(proxy *httptest.Server) string {
	return "http://" + egresstest.Credentials + "@" + addressOf(proxy)
}

func TestProxyCarriesTheBrowserAndPlainHTTP(t *testing.T) {
	root := egresstest.NewAuthority(t)
	plain, secure := egresstest.Serve(t, intranet()), egresstest.Serve(t, intranet(), egresstest.Issue(t, &root))
	// Nothing listens at the addresses that are asked for, so only the proxy can have answered.
	proxy := &egresstest.Proxy{Sites: map[string]string{"127.0.0.1:80": addressOf(plain), "127.0.0.1:443": addressOf(secure)}}
	listening, blocked := egresstest.Serve(t, proxy), egresstest.Serve(t, intranet())
	server := apptest.Start(t, func(s *app.Settings) {
		s.ProxyURL, s.NoProxy, s.CAFile = withCredentials(listening), []string{addressOf(plain)}, egresstest.File(t, root)
	})
	api := connect(t, server.URL)

	for _, site := range []string{"http://127.0.0.1", "https://127.0.0.1", plain.URL} {
		for _, render := range bothWays {
			assert.Contains(t, ok[client.ReadReply](api, "POST /v1/read", object{"url": site, "render": render}).Markdown, "sails at nine")
			assert.Equal(t, http.StatusForbidden, ok[client.ReadReply](api, "POST /v1/read", object{"url": site + "/private", "render": render}).Status)
		}
		live := ok[client.ReadReply](api, "POST /v1/read", object{"url": site + "/live", "wait": object{"selector": "#done"}})
		assert.Contains(t, live.Markdown, "posted twice pushed", site)
	}
	assert.Subset(t, proxy.Asked(), []string{"GET http://127.0.0.1/", "POST http://127.0.0.1/echo", "CONNECT 127.0.0.1:443"})
	assert.NotContains(t, fmt.Sprint(proxy.Asked()), addressOf(plain))

	for _, render := range bothWays {
		api.refused("POST /v1/read", object{"url": "http://127.0.0.2", "render": render}, http.StatusForbidden, "destination_refused")
		for _, scheme := range []string{"http://", "https://"} {
			assert.Contains(t, api.refused("POST /v1/read", object{"url": scheme + addressOf(blocked), "render": render}, http.StatusBadGateway, "target_unreachable"),
				"the proxy (SB_PROXY_URL) answered 403")
		}
	}
	assert.NotContains(t, fmt.Sprint(proxy.Asked()), "127.0.0.2")

	listening.Close()
	for _, render := range bothWays {
		assert.Contains(t, api.refused("POST /v1/read", object{"url": blocked.URL, "render": render}, http.StatusBadGateway, "target_unreachable"),
			"the proxy (SB_PROXY_URL) cannot be reached")
	}
	for _, line := range server.Logs.All() {
		assert.NotContains(t, fmt.Sprint(line.Message, line.ContextMap()), "w0rd")
	}
}

func TestCAFileAddsItsAuthoritiesAndNothingElse(t *testing.T) {
	root, second, stranger := egresstest.NewAuthority(t), egresstest.NewAuthority(t), egresstest.NewAuthority(t)
	middle := egresstest.Issue(t, &root, egresstest.AsAuthority("Example Issuer"))
	selfSigned, forged := egresstest.Issue(t, nil), egresstest.Issue(t, &stranger)
	forged.Certificate = [][]byte{forged.Leaf.Raw, root.Leaf.Raw}
	ownRoot := egresstest.Issue(t, nil, func(c *x509.Certificate) { c.IsCA, c.KeyUsage = true, 0 }) // As openssl req -x509 makes it.
	alone := egresstest.Issue(t, &root)
	alone.Certificate = alone.Certificate[:1]
	api := start(t, func(s *app.Settings) { s.CAFile = egresstest.File(t, root, second, selfSigned, ownRoot, root) })

	for name, test := range map[string]struct {
		certificate tls.Certificate
		trusted     bool
	}{
		"LeafAlone":          {alone, true},
		"SecondRoot":         {egresstest.Issue(t, &second), true},
		"Intermediate":       {egresstest.Issue(t, &middle), true},
		"ListedSelfSigned":   {selfSigned, true},
		"ListedOwnRoot":      {ownRoot, true},
		"OtherSelfSigned":    {egresstest.Issue(t, nil), false},
		"OtherAuthority":     {egresstest.Issue(t, &stranger), false},
		"ForgedChain":        {forged, false},
		"IssuedByALeaf":      {egresstest.Issue(t, &alone), false},
		"IssuedByListedLeaf": {egresstest.Issue(t, &selfSigned, func(c *x509.Certificate) { c.Subject.CommonName = "Other" }), false},
		"WrongName":          {egresstest.Issue(t, &root, func(c *x509.Certificate) { c.IPAddresses = nil }), false},
		"Expired":            {egresstest.Issue(t, &root, func(c *x509.Certificate) { c.NotAfter = time.Now().Add(-time.Hour) }), false},
	} {
		site := egresstest.Serve(t, intranet(), test.certificate)
		for _, render := range bothWays {
			got := api.send("POST /v1/read", object{"url": site.URL, "render": render})
			if test.trusted {
				assert.Contains(t, got.body, "sails at nine", "%s, render %s", name, render)
			} else {
				assert.Equal(t, http.StatusBadGateway, got.status, "%s, render %s", name, render)
				assert.Contains(t, got.body, "certificate", "%s, render %s", name, render)
			}
		}
	}
}

func TestModelServersAreReachedByTheProxy(t *testing.T) {
	root := egresstest.NewAuthority(t)
	teapot := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
	plain, secure := egresstest.Serve(t, teapot), egresstest.Serve(t, teapot, egresstest.Issue(t, &root))
	proxy := &egresstest.Proxy{Sites: map[string]string{addressOf(secure): addressOf(secure)}}
	settings := app.Settings{Network: app.Network{ProxyURL: withCredentials(egresstest.Serve(t, proxy))}}
	pull := func() error {
		hub, err := settings.Hub(func(name string) string { return map[string]string{"HF_ENDPOINT": secure.URL}[name] })
		require.NoError(t, err)
		return hub.Pull(t.Context(), t.TempDir(), model.DefaultEmbedder, func(int64, int64) {})
	}
	embed := func(server *httptest.Server) error {
		settings.Models = model.Options{EmbedURL: server.URL, Embed: "any", EmbedKey: "key"}
		models, err := settings.OpenModels()
		require.NoError(t, err)
		_, err = models.Embedder(t.Context())
		return err
	}

	require.ErrorContains(t, embed(plain), "418")
	assert.Empty(t, proxy.Asked(), "a key in the clear goes by no proxy")
	require.ErrorContains(t, pull(), "SB_CA_FILE")
	settings.CAFile = egresstest.File(t, root)
	require.ErrorContains(t, pull(), "418")
	require.ErrorContains(t, embed(secure), "418")
	assert.Equal(t, strings.Repeat("CONNECT "+addressOf(secure), 3), strings.Join(proxy.Asked(), ""))
}
