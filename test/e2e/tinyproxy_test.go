//go:build integration

package e2e_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/browse/egress/egresstest"
)

// findTinyproxy unpacks Debian's package if need be. Installing it would start a service.
func findTinyproxy(t *testing.T) string {
	t.Helper()
	if path, err := exec.LookPath("tinyproxy"); err == nil {
		return path
	}
	unpack := exec.CommandContext(t.Context(), "sh", "-ec", `
		apt-get download tinyproxy-bin || { $(test "$(id -u)" = 0 || echo sudo) apt-get update && apt-get download tinyproxy-bin; }
		dpkg-deb --extract tinyproxy-bin*.deb .`)
	unpack.Dir = t.TempDir()
	output, err := unpack.CombinedOutput()
	require.NoError(t, err, "install tinyproxy: %s", output)
	return filepath.Join(unpack.Dir, "usr", "bin", "tinyproxy")
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

// startTinyproxy returns its address, and the path of its log. It wants a password, and makes tunnels to one port.
func startTinyproxy(t *testing.T, tunnelPort string) (address, logFile string) {
	t.Helper()
	address, dir := freeAddress(t), t.TempDir()
	config, logFile := filepath.Join(dir, "tinyproxy.conf"), filepath.Join(dir, "log")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil,
		"Listen 127.0.0.1\nPort %s\nAllow 127.0.0.1\nMaxClients 100\nTimeout 60\nBasicAuth ann letmein\nConnectPort %s\nLogFile %q\nLogLevel Connect\n",
		portOf(address), tunnelPort, logFile), 0o600))
	proxy := exec.CommandContext(t.Context(), findTinyproxy(t), "-d", "-c", config)
	require.NoError(t, proxy.Start())
	t.Cleanup(func() { _ = proxy.Wait() }) // The test's context has killed it.
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, time.Minute, 20*time.Millisecond)
	return address, logFile
}

func TestTinyproxy(t *testing.T) {
	root := egresstest.NewAuthority(t)
	plain, secure := egresstest.Serve(t, intranet()), egresstest.Serve(t, intranet(), egresstest.Issue(t, &root))
	proxy, logFile := startTinyproxy(t, portOf(secure.URL))
	behind := func(t *testing.T, credentials string) *caller {
		return start(t, func(s *app.Settings) { s.ProxyURL, s.CAFile = "http://"+credentials+proxy, egresstest.File(t, root) })
	}
	requireRefusal := func(t *testing.T, api *caller, url, want string) {
		t.Helper()
		for _, render := range bothWays {
			assert.Contains(t, api.refused("POST /v1/read", object{"url": url, "render": render}, http.StatusBadGateway, "target_unreachable"), want)
		}
	}

	t.Run("Carries", func(t *testing.T) {
		api := behind(t, "ann:letmein@")
		for _, site := range []string{plain.URL, secure.URL} {
			for _, render := range bothWays {
				assert.Contains(t, ok[client.ReadReply](api, "POST /v1/read", object{"url": site + "/?" + render, "render": render}).Markdown, "sails at nine")
				assert.Equal(t, http.StatusForbidden, ok[client.ReadReply](api, "POST /v1/read", object{"url": site + "/private", "render": render}).Status)
			}
		}
		live := ok[client.ReadReply](api, "POST /v1/read", object{"url": secure.URL + "/live", "wait": object{"selector": "#done"}})
		assert.Contains(t, live.Markdown, "posted twice pushed")
		log, err := os.ReadFile(logFile)
		require.NoError(t, err)
		for _, request := range []string{"GET " + plain.URL + "/?always", "GET " + plain.URL + "/?never", "CONNECT " + addressOf(secure)} {
			assert.Contains(t, string(log), request)
		}

		requireRefusal(t, api, "https://"+addressOf(plain), "the proxy (SB_PROXY_URL) answered 403")
		requireRefusal(t, api, "http://"+freeAddress(t), "the proxy (SB_PROXY_URL) answered 50")
	})
	for name, credentials := range map[string]string{"NoPassword": "", "WrongPassword": "ann:guess@"} {
		t.Run(name, func(t *testing.T) {
			api := behind(t, credentials)
			requireRefusal(t, api, plain.URL, "check the user and password")
			requireRefusal(t, api, secure.URL, "check the user and password")
		})
	}
}
