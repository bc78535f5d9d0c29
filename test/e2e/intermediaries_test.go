//go:build integration

package e2e_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

// runBeside runs a program with a file of settings as its last argument, until the test ends. It returns when an address listens.
func runBeside(t *testing.T, address, settings string, command *exec.Cmd) {
	file := filepath.Join(t.TempDir(), "settings")
	require.NoError(t, os.WriteFile(file, []byte(settings), 0o600))
	command.Args, command.Stderr = append(command.Args, file), t.Output()
	require.NoError(t, command.Start(), "make test-integration installs it")
	t.Cleanup(func() {
		assert.NoError(t, command.Process.Kill())
		_ = command.Wait() // It was killed.
	})
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, crawlTimeout, crawlPoll)
}

func TestTheManualsGatewayKeepsTenantsApart(t *testing.T) {
	manual, err := os.ReadFile("../../docs/operations.md")
	require.NoError(t, err)
	recipe := regexp.MustCompile("(?s)```caddyfile\n(.*?)```").FindSubmatch(manual)
	require.NotNil(t, recipe)
	hash, err := exec.Command("caddy", "hash-password", "--bcrypt-cost", "4", "--plaintext", "sesame").Output()
	require.NoError(t, err)

	server, address := apptest.Start(t, behindAGateway), freeAddress(t)
	caddy := exec.Command("caddy", "run", "--adapter", "caddyfile", "--config")
	caddy.Env = append(os.Environ(), "XDG_DATA_HOME="+t.TempDir(), "XDG_CONFIG_HOME="+t.TempDir())
	runBeside(t, address, "{\nadmin off\ndefault_bind 127.0.0.1\n}\n"+strings.NewReplacer(
		"reader.example.com", "http://"+address, "127.0.0.1:8080", server.URL, "HASH", strings.TrimSpace(string(hash)),
	).Replace(string(recipe[1])), caddy)

	// Each also claims to be the other.
	research, sales := connect(t, "http://research:sesame@"+address, "X-Tenant", "sales"), connect(t, "http://sales:sesame@"+address, "X-Tenant", "research")
	stored := research.index(newSite(t).put("/", "Otters float.")).Snapshot.SnapshotID
	assert.Equal(t, "research", ok[client.Caller](research, "GET /v1/whoami", nil).Tenant)
	assert.Len(t, searchURLs(research, "/v1/pages"), 1)
	sales.refused("GET /v1/snapshots/"+stored, nil, http.StatusNotFound, "not_found")
	sales.refused("GET /metrics", nil, http.StatusForbidden, "forbidden")
	assert.Equal(t, http.StatusUnauthorized, connect(t, "http://"+address, "X-Tenant", "research").send("GET /metrics", nil).status)
}

func TestTenantsBehindPgBouncerInTransactionMode(t *testing.T) {
	var fleet app.Settings
	direct := inAFleet(t)
	direct(&fleet)
	database, err := url.Parse(fleet.DatabaseURL)
	require.NoError(t, err)
	password, _ := database.User.Password()
	pooled := *database
	pooled.Host = freeAddress(t)
	pgbouncer := exec.Command("pgbouncer", "--quiet")
	if os.Getuid() == 0 {
		pgbouncer.Args = append(pgbouncer.Args, "--user", "nobody")
	}
	// Round robin gives nearly every transaction another session.
	runBeside(t, pooled.Host, fmt.Sprintf("[databases]\n* = host=%s port=%s user=%s password=%s\n[pgbouncer]\n"+
		"listen_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\nserver_round_robin = 1\n",
		database.Hostname(), database.Port(), database.User.Username(), password, pooled.Port()), pgbouncer)

	server := apptest.Start(t, direct, func(s *app.Settings) { s.DatabaseURL = pooled.String() })
	crawls := map[*caller]string{}
	for _, name := range []string{"default", newName(), newName()} {
		site, api := newSite(t), connect(t, server.URL, "X-Tenant", name)
		links := ""
		for i := range 9 {
			links += fmt.Sprintf(`<a href="%s">Pool</a>`, site.put(fmt.Sprint("/", i), fmt.Sprint("Otters float in pool ", i)))
		}
		crawls[api] = startCrawl(api, crawl.Request{URL: site.put("/", links), Render: page.RenderNever})
	}
	for api, id := range crawls {
		assert.Equal(t, crawl.Counts{Total: 10, Added: 10}, awaitCrawl(api, id).Counts)
		assert.Equal(t, 1, ok[crawl.List](api, "GET /v1/crawls", nil).Total)
	}
	for _, line := range server.Logs.All() {
		assert.Equal(t, "info", line.Level.String(), "%s %v", line.Message, line.ContextMap())
	}
}
