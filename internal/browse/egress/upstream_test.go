package egress_test

import (
	"context"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/browse/egress/egresstest"
	"semantic-browser/internal/page"
)

func upstream(t *testing.T, proxy *httptest.Server, skip ...string) *egress.Upstream {
	t.Helper()
	parsed, err := egress.ParseUpstream(strings.Replace(proxy.URL, "//", "//"+egresstest.Credentials+"@", 1), skip)
	require.NoError(t, err)
	return parsed
}

func addressOf(server *httptest.Server) string { return server.Listener.Addr().String() }

func TestParseUpstream(t *testing.T) {
	for address, want := range map[string]string{
		"http://ann:secret@Proxy.example.com:3128/": "proxy.example.com:3128",
		"ann:s@cret@proxy:8080":                     "proxy:8080",
		"HTTPS://[::1]":                             "[::1]:443",
	} {
		parsed, err := egress.ParseUpstream(address, nil)
		require.NoError(t, err)
		assert.Equal(t, want, parsed.String())
	}
	for _, address := range []string{
		"socks5://ann:secret@proxy", "http://ann:secret@", "http://ann:secret@proxy:70000", "http://ann:secret%@proxy",
		"http://ann:1#secret@proxy", "http://ann:1/secret@proxy", "http://ann:secret@proxy/proxy.pac",
	} {
		_, err := egress.ParseUpstream(address, nil)
		require.ErrorContains(t, err, "SB_PROXY_URL", address)
		assert.NotContains(t, err.Error(), "secret")
	}
	_, err := egress.ParseUpstream("proxy:3128", []string{"http://wiki"})
	assert.ErrorContains(t, err, `SB_NO_PROXY entry "http://wiki"`)
}

func TestPolicy_CheckProxied(t *testing.T) {
	public, private := netip.MustParseAddr("93.184.215.14"), netip.MustParseAddr("10.0.0.7")
	for _, test := range []struct {
		policy egress.Policy
		host   string
		addrs  []netip.Addr
		want   egress.Reason
	}{
		{policy(t, false), "example.com", []netip.Addr{public}, egress.Permitted},
		{policy(t, false), "example.com", []netip.Addr{public, private}, egress.ReasonPrivate},
		{policy(t, false, "10.0.0.0/8"), "wiki", []netip.Addr{private}, egress.Permitted},
		{policy(t, false), "example.com", nil, egress.Permitted},
		{policy(t, false), "internal.example.com", nil, egress.Permitted},
		{policy(t, false), "wiki", nil, egress.ReasonPrivate},
		{policy(t, false), "Wiki.Internal.", nil, egress.ReasonPrivate},
		{policy(t, false), "db.default.svc.cluster.local", nil, egress.ReasonPrivate},
		{policy(t, false), "10.0.0.7.0", nil, egress.ReasonPrivate},
		{policy(t, false), "0xa.7", nil, egress.ReasonPrivate},
		{policy(t, false), "a.localhost", nil, egress.ReasonLoopback},
		{policy(t, false, "*.internal"), "wiki.internal", nil, egress.Permitted},
		{policy(t, false, "10.0.0.0/8"), "wiki.internal", nil, egress.ReasonPrivate},
		{policy(t, true, "example.com"), "example.com", nil, egress.Permitted},
		{policy(t, true, "example.com"), "example.org", nil, egress.ReasonUnlisted},
	} {
		assert.Equal(t, test.want, test.policy.CheckProxied(test.host, test.addrs, 80), "%s at %v", test.host, test.addrs)
	}
}

func TestUpstream_Carries(t *testing.T) {
	root := egresstest.NewAuthority(t)
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.Proto+" "+r.Host+r.RequestURI+r.Header.Get("Proxy-Authorization")+string(body))
	})
	sites := map[string]string{
		"www.example.com:80":  addressOf(egresstest.Serve(t, site)),
		"www.example.com:443": addressOf(egresstest.Serve(t, site, egresstest.Issue(t, &root))),
	}
	for _, name := range []string{"NameResolvesHere", "NameResolvesThere", "ProxySpeaksTLS"} {
		t.Run(name, func(t *testing.T) {
			proxy := &egresstest.Proxy{Sites: sites}
			config := egress.Config{
				Policy: policy(t, false, "127.0.0.1"), Upstream: upstream(t, egresstest.Serve(t, proxy)),
				Authorities: []*x509.Certificate{root.Leaf}, Lookup: answering(),
			}
			switch name {
			case "NameResolvesHere":
				config.Lookup = func(context.Context, string) ([]netip.Addr, error) { return []netip.Addr{allowed}, nil }
			case "ProxySpeaksTLS":
				certificate := egresstest.Issue(t, &root)
				config.Upstream = upstream(t, egresstest.Serve(t, proxy, certificate))
			}
			transport := egress.New(config).WithLocal(func(string) http.Handler { return nil }).Transport()

			for _, step := range [][2]string{
				{"http://www.example.com/a?b", "HTTP/1.1 www.example.com/a?b"},
				{"http://www.example.com/c", "HTTP/1.1 www.example.com/c"},
				{"https://www.example.com/d", "HTTP/2.0 www.example.com/d"},
			} {
				body, err := get(transport, step[0])
				require.NoError(t, err)
				assert.Equal(t, step[1], body)
			}
			posted := strings.Repeat("x", 1<<20)
			response, err := (&http.Client{Transport: transport}).Post("http://www.example.com/hook", "text/plain", strings.NewReader(posted))
			require.NoError(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			assert.Equal(t, "HTTP/1.1 www.example.com/hook"+posted, string(body))
			assert.Equal(t, []string{
				"GET http://www.example.com/a?b", "GET http://www.example.com/c", "CONNECT www.example.com:443", "POST http://www.example.com/hook",
			}, proxy.Asked())
		})
	}
}

func TestUpstream_IsAskedOnlyAfterTheGuard(t *testing.T) {
	proxy := &egresstest.Proxy{}
	guard := egress.New(egress.Config{
		Policy: policy(t, false, "127.0.0.1"), Upstream: upstream(t, egresstest.Serve(t, proxy)), Lookup: answering([]netip.Addr{allowed, forbidden}),
	})
	for _, address := range []string{"http://mixed.example.com", "http://127.0.0.2", "https://127.0.0.2", "http://wiki.internal"} {
		_, err := get(guard.Transport(), address)
		assert.Equal(t, page.CodeDestinationRefused, page.CodeOf(err), address)
	}
	assert.Empty(t, proxy.Asked())
}

func TestUpstream_IsAskedForWhatTheGuardJudged(t *testing.T) {
	proxy := &egresstest.Proxy{}
	transport := egress.New(egress.Config{Policy: policy(t, true, "127.0.0.1"), Upstream: upstream(t, egresstest.Serve(t, proxy))}).Transport()
	for _, address := range []string{"http://0177.0.0.1/", "https://0x7f.1/"} {
		_, err := get(transport, address)
		require.ErrorContains(t, err, "answered 403")
	}
	conn, err := transport.(*http.Transport).DialContext(t.Context(), "tcp", "127.0.0.1:80")
	require.NoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET @127.0.0.2/ HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
	require.NoError(t, err)
	_, err = io.ReadAll(conn)
	require.ErrorContains(t, err, "carries only HTTP and TLS")
	assert.Equal(t, []string{"GET http://127.0.0.1/", "CONNECT 127.0.0.1:443"}, proxy.Asked())
}

func TestUpstream_IsSkipped(t *testing.T) {
	port := sitePort(t)
	for skip, want := range map[string]bool{
		"*": true, "example.com": true, ".example.com": true, "*.example.com": true, "other.org WWW.example.com": true,
		"example.com" + port: true, "127.0.0.0/8": true,
		"": false, "ample.com": false, "*.www.example.com": false, "example.com:1": false, "10.0.0.0/8": false,
	} {
		proxy := &egresstest.Proxy{Sites: map[string]string{"www.example.com" + port: "127.0.0.1" + port}}
		guard := egress.New(egress.Config{
			Policy: policy(t, true, "www.example.com"), Upstream: upstream(t, egresstest.Serve(t, proxy), skip), Lookup: answering([]netip.Addr{allowed}),
		})
		body, err := get(guard.Transport(), "http://www.example.com"+port)
		require.NoError(t, err)
		assert.Equal(t, "hello from www.example.com"+port, body)
		assert.Equal(t, want, len(proxy.Asked()) == 0, skip)
	}
}

func TestUpstream_WaitsOnceForASilentResolver(t *testing.T) {
	var lookups atomic.Int32
	proxy := &egresstest.Proxy{Sites: map[string]string{"www.example.com:80": "127.0.0.1" + sitePort(t)}}
	guard := egress.New(egress.Config{Upstream: upstream(t, egresstest.Serve(t, proxy)), Lookup: func(ctx context.Context, _ string) ([]netip.Addr, error) {
		lookups.Add(1)
		<-ctx.Done()
		return nil, ctx.Err()
	}})
	for range 2 {
		_, err := get(guard.Transport(), "http://www.example.com")
		require.NoError(t, err)
	}
	assert.EqualValues(t, 1, lookups.Load())
}

// scripted is a proxy that gives every request the same answer.
func scripted(t testing.TB, answer *atomic.Value) *httptest.Server {
	return egresstest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, answer.Load().(string))
			conn.Close()
		}
	}))
}

func TestUpstream_RefusalIsNoPage(t *testing.T) {
	var answer atomic.Value
	proxy := scripted(t, &answer)
	transport := egress.New(egress.Config{Upstream: upstream(t, proxy), Lookup: answering()}).Transport()
	requireRefusal := func(want string) {
		t.Helper()
		for _, scheme := range []string{"http", "https"} {
			_, err := get(transport, scheme+"://www.example.com")
			require.Equal(t, page.CodeTargetUnreachable, page.CodeOf(err), "%s %s: %v", scheme, want, err)
			assert.Contains(t, page.Public(err).Message, "the proxy (SB_PROXY_URL) "+want)
			assert.NotContains(t, err.Error(), "w0rd")
		}
	}
	for head, want := range map[string]string{
		"HTTP/1.1 407 p@ss/w0rd is wrong\r\nVia: 1.1 p":                     "answered 407 Proxy Authentication Required; check the user",
		"HTTP/1.0 401 Unauthorized\r\nServer: tinyproxy/1.11.1":             "answered 401 Unauthorized; check the user",
		"HTTP/1.1 403 Forbidden":                                            "answered 403 Forbidden; have the proxy allow",
		"HTTP/1.1 503 No\r\nVia: 1.1 p\r\nX-Squid-Error: ERR_DNS_FAIL 0":    "answered 503",
		"HTTP/1.1 502 No\r\nVia: 1.1 p\r\nProxy-Status: p; error=dns_error": "answered 502",
		"SSH-2.0": "gave no answer in HTTP",
	} {
		answer.Store(head + "\r\n\r\nBlocked")
		requireRefusal(want)
	}
	for _, head := range []string{"HTTP/1.1 403 Forbidden\r\nvia: 1.1 p", "HTTP/1.1 404 Not Found", "HTTP/1.1 103 Early Hints\n\nHTTP/1.1 200 OK"} {
		answer.Store(head + "\r\n\r\nThe site's own")
		body, err := get(transport, "http://www.example.com")
		require.NoError(t, err)
		assert.Equal(t, "The site's own", body)
	}
	proxy.Close()
	requireRefusal("cannot be reached")
}
