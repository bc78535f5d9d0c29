package egress_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/page"
)

var allowed, forbidden = netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("127.0.0.2")

var greeter = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Connection", "close")
	_, _ = io.WriteString(w, "hello from "+r.Host)
})

// sitePort starts a server on the allowed address.
func sitePort(t *testing.T) string {
	server := httptest.NewServer(greeter)
	t.Cleanup(server.Close)
	return server.URL[strings.LastIndex(server.URL, ":"):]
}

// answering gives each look-up the next answer, and then finds nothing.
func answering(answers ...[]netip.Addr) func(context.Context, string) ([]netip.Addr, error) {
	return func(context.Context, string) (addrs []netip.Addr, err error) {
		if len(answers) == 0 {
			return nil, errors.New("no such host")
		}
		addrs, answers = answers[0], answers[1:]
		return addrs, nil
	}
}

func get(transport http.RoundTripper, address string) (string, error) {
	response, err := (&http.Client{Transport: transport}).Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestGuard_DialsTheAddressThatItChecked(t *testing.T) {
	port, metrics := sitePort(t), prometheus.NewRegistry()
	guard := egress.New(egress.Config{
		Policy: policy(t, false, "127.0.0.1"), Metrics: metrics, Advice: "try a proxy",
		Lookup: answering([]netip.Addr{forbidden, allowed}, []netip.Addr{forbidden}),
	})

	body, err := get(guard.Transport(), "http://rebinding.example"+port)
	require.NoError(t, err)
	assert.Equal(t, "hello from rebinding.example"+port, body)

	_, err = get(guard.Transport(), "http://rebinding.example"+port)
	assert.Equal(t, page.CodeDestinationRefused, page.CodeOf(err))
	assert.ErrorContains(t, err, "add rebinding.example"+port+" to SB_ALLOW_HOSTS")
	assert.Equal(t, 5, testutil.CollectAndCount(metrics, "sb_egress_refusals_total"))

	_, err = get(guard.Transport(), "http://rebinding.example"+port)
	assert.Equal(t, page.CodeTargetUnreachable, page.CodeOf(err))
	assert.ErrorContains(t, err, "check its spelling (try a proxy)")
}

func TestGuard_AllowOnlyLooksNoOtherNameUp(t *testing.T) {
	guard := egress.New(egress.Config{Policy: policy(t, true, "127.0.0.1"), Lookup: func(context.Context, string) ([]netip.Addr, error) {
		t.Error("a name was looked up")
		return nil, errors.ErrUnsupported
	}})
	_, err := get(guard.Transport(), "http://other.example/")
	assert.Equal(t, page.CodeDestinationRefused, page.CodeOf(err))
	assert.True(t, guard.Refuses("http://other.example/100%"))
}

func TestProxy(t *testing.T) {
	port := sitePort(t)
	guard := egress.New(egress.Config{Policy: policy(t, true, "127.0.0.1"), Local: func(host string) http.Handler {
		return map[string]http.Handler{"sample.sb.example": greeter}[host]
	}})
	proxy, err := guard.Listen()
	require.NoError(t, err)
	defer proxy.Close()
	address, err := url.Parse(proxy.URL())
	require.NoError(t, err)

	for name, transport := range map[string]http.RoundTripper{"Browser": &http.Transport{Proxy: http.ProxyURL(address)}, "Go": guard.Transport()} {
		t.Run(name, func(t *testing.T) {
			for _, host := range []string{"127.0.0.1" + port, "localhost" + port, "sample.sb.example"} {
				body, err := get(transport, "http://"+host)
				require.NoError(t, err)
				assert.Equal(t, "hello from "+host, body)
			}
			_, err := get(transport, "http://127.0.0.2"+port)
			assert.Error(t, err)
		})
	}
	assert.Nil(t, proxy.Failure("http://127.0.0.1"+port))
	assert.Equal(t, []*page.Error{proxy.Failure("ws://127.0.0.2" + port + "/socket")}, proxy.Refusals())
}

func TestGuard_Check(t *testing.T) {
	guard := egress.New(egress.Config{Policy: policy(t, false, "127.0.0.1"), Lookup: answering([]netip.Addr{allowed}, []netip.Addr{forbidden})})
	for _, want := range []page.Code{"", page.CodeDestinationRefused, page.CodeTargetUnreachable} {
		assert.Equal(t, want, page.CodeOf(guard.Check(t.Context(), "https://hooks.example/a")))
	}
}
