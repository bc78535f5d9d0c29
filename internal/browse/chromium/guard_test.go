package chromium_test

import (
	"context"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/page"
)

// forbidden listens on 127.0.0.1, by TCP and UDP, and fails the test at any contact.
// Only the policy of onlyAllowing forbids it.
func forbidden(t *testing.T) string {
	t.Helper()
	stream, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	packets, err := net.ListenPacket("udp", stream.Addr().String())
	require.NoError(t, err)
	var contacts atomic.Int32
	go func() {
		for conn, err := stream.Accept(); err == nil; conn, err = stream.Accept() {
			contacts.Add(1)
			conn.Close()
		}
	}()
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 2048)); err == nil {
			contacts.Add(1)
		}
	}()
	t.Cleanup(func() {
		stream.Close()
		packets.Close()
		assert.Zero(t, contacts.Load(), "the forbidden server was reached")
	})
	return stream.Addr().String()
}

// onlyAllowing returns a guard for which one port of loopback is allowed, and every name leads to loopback.
func onlyAllowing(t *testing.T, origin string) *egress.Guard {
	t.Helper()
	policy, err := egress.ParsePolicy([]string{strings.TrimPrefix(origin, "http://")}, false)
	require.NoError(t, err)
	return egress.New(egress.Config{Policy: policy, Lookup: func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}})
}

func TestGuard(t *testing.T) {
	target := forbidden(t)
	_, port, _ := strings.Cut(target, ":")
	escapes, err := os.ReadFile("testdata/escapes.html")
	require.NoError(t, err)
	site := serve(t, routes{
		"/escapes":   html(strings.ReplaceAll(string(escapes), "FORBIDDEN", target)),
		"/worker.js": reply("text/javascript", "fetch('http://"+target+"/service-worker')"),
		"/redirect":  redirect("http://" + target),
		"/script":    html("<script>location = 'http://" + target + "'</script>"),
	})
	settings := config()
	settings.Guard = onlyAllowing(t, site)
	pool := newPool(t, settings)

	t.Run("HoldsEveryWayOut", func(t *testing.T) {
		got := captureIn(t, pool, page.Visit{URL: site + "/escapes", Wait: page.Wait{Selector: "#done"}})
		assert.Equal(t, "Tried", got.Text)
		assert.Contains(t, got.notes, "destination_refused: 127.0.0.1 has a loopback address; to reach it, add "+target+" to SB_ALLOW_HOSTS")
	})
	for name, address := range map[string]string{
		"Direct": "http://" + target, "TLS": "https://" + target, "Redirect": site + "/redirect", "ScriptRedirect": site + "/script",
		"Name": "http://rebound.example:" + port, "Localhost": "http://LOCALHOST.:" + port,
		"Decimal": "http://2130706433:" + port, "Hex": "http://0x7f.1:" + port, "Mapped": "http://[::ffff:127.0.0.1]:" + port,
		"FullWidth": "http://１２７。０。０。１:" + port,
	} {
		t.Run("Refuses"+name, func(t *testing.T) {
			_, err := pool.Capture(t.Context(), page.Visit{URL: address})
			requireCode(t, page.CodeDestinationRefused, err)
			assert.ErrorContains(t, err, "SB_ALLOW_HOSTS")
		})
	}
}
