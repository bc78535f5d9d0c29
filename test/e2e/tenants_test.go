package e2e_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
)

func withTenantKeys(s *app.Settings) {
	s.APIKeys, s.TenantKeys, s.TenantReadKeys = []string{"operator"}, []string{"owner=k1", "stranger=k2"}, []string{"owner=public"}
}

func behindAGateway(s *app.Settings) { s.Auth, s.TenantHeader = "gateway", "X-Tenant" }

func TestAStrangerFindsNothing(t *testing.T) {
	t.Parallel()
	// With no keys, nothing but the tenant keeps tabs and sessions apart.
	url := apptest.Start(t, behindAGateway).URL
	walkAsAStranger(t, connect(t, url, "X-Tenant", "owner"), connect(t, url, "X-Tenant", "default"), connect(t, url, "X-Tenant", "stranger"))
}

func TestAKeyNamesItsTenant(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withTenantKeys, func(s *app.Settings) { s.TenantHeader = "X-Tenant" })
	as := func(key string) *caller { return connect(t, server.URL, "X-API-Key", key, "X-Tenant", "owner") }
	address := newSite(t).put("/", "Maria Lopez counts otters in Nairobi.")
	as("k1").index(address)
	as("k2").index(address)
	pageID := *as("k2").index(address).Snapshot.PageID

	for key, want := range map[string]client.Caller{"k2": {Tenant: "stranger"}, "public": {Tenant: "owner", ReadOnly: true}, "operator": {Tenant: "default"}} {
		assert.Equal(t, want, ok[client.Caller](as(key), "GET /v1/whoami", nil), "the header counts only behind a gateway")
	}
	assert.Equal(t, 1, server.Logs.FilterMessageSnippet("SB_TENANT_HEADER is ignored").Len())
	assert.Equal(t, 1, strings.Count(as("k1").send("GET /v1/pages/"+pageID+"/snapshots", nil).body, "snapshotId"))
	assert.Less(t, as("k2").send("DELETE /v1/pages/"+pageID, nil).status, http.StatusMultipleChoices)
	assert.Len(t, searchURLs(as("public"), "/v1/pages"), 1)
	assert.Empty(t, searchURLs(as("operator"), "/v1/pages"))
	as("public").refused("POST /v1/read", object{"url": address}, http.StatusForbidden, "forbidden")

	as("k1").refused("GET /metrics", nil, http.StatusForbidden, "forbidden")
	metrics := as("operator").send("GET /metrics", nil).body
	assert.Contains(t, metrics, `sb_tenant_requests_total{status="200",tenant="stranger"} 3`)
	assert.Contains(t, metrics, `sb_tenant_cpu_seconds_total{tenant="owner"}`)
}

func TestTheGatewayNamesTheTenant(t *testing.T) {
	t.Parallel()
	url := apptest.Start(t, behindAGateway).URL
	assert.Contains(t, connect(t, url).refused("GET /v1/pages", nil, http.StatusForbidden, "forbidden"), "X-Tenant")
	for _, odd := range []string{"", "../owner", "Owner", "a b", "a.b", "a, b", "-a", strings.Repeat("a", 49)} {
		assert.Contains(t, connect(t, url, "X-Tenant", odd).refused("GET /v1/pages", nil, http.StatusBadRequest, "invalid_request"), "X-Tenant")
	}
	assert.Equal(t, http.StatusOK, connect(t, url).send("GET /v1/health", nil).status)
	assert.Equal(t, http.StatusOK, connect(t, url).send("GET /metrics", nil).status)
	connect(t, url, "X-Tenant", "owner").refused("GET /metrics", nil, http.StatusForbidden, "forbidden")
	connect(t, url, "X-Tenant", "owner", "Origin", "https://elsewhere.example").refused("POST /v1/read", "{}", http.StatusForbidden, "forbidden")
	console := connect(t, url, "X-Tenant", "owner", "Origin", "https://gateway.example", "Sec-Fetch-Site", "same-origin")
	assert.Equal(t, http.StatusOK, console.send("GET /v1/pages", nil).status, "the gateway may change the Host")
	assert.Equal(t, "private", console.send("GET /v1/pages", nil).header.Get("Cache-Control"))

	url = apptest.Start(t, behindAGateway, withTenantKeys).URL
	assert.Equal(t, "any", ok[client.Caller](connect(t, url, "X-API-Key", "operator", "X-Tenant", "any"), "GET /v1/whoami", nil).Tenant)
	assert.Equal(t, "owner", ok[client.Caller](connect(t, url, "X-API-Key", "k1"), "GET /v1/whoami", nil).Tenant)
	connect(t, url, "X-API-Key", "k2", "X-Tenant", "owner").refused("GET /v1/pages", nil, http.StatusForbidden, "forbidden")
	keyed := connect(t, url, "X-API-Key", "operator", "X-Tenant", "owner", "Origin", "https://elsewhere.example")
	keyed.refused("POST /v1/read", "{}", http.StatusForbidden, "forbidden") // The gateway may have added the key too.
}

func TestOneTenantCannotTakeEveryTab(t *testing.T) {
	t.Parallel()
	url := apptest.Start(t, behindAGateway, func(s *app.Settings) { s.Tabs.Max = 2 }).URL
	visit, greedy := object{"url": newSite(t).put("/", "Otters float.")}, connect(t, url, "X-Tenant", "greedy")
	ok[client.Tab](greedy, "POST /v1/tabs", visit)
	greedy.refused("POST /v1/tabs", visit, http.StatusTooManyRequests, "busy")
	ok[client.Tab](connect(t, url, "X-Tenant", "other"), "POST /v1/tabs", visit)
}

// through returns a caller whose requests get a header on the way, as from a gateway.
func through(t *testing.T, server, name string) *caller {
	target, err := url.Parse(server)
	require.NoError(t, err)
	gateway := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Add("X-Tenant", name)
	}})
	t.Cleanup(gateway.Close)
	return connect(t, gateway.URL, "X-Tenant", "owner")
}

func TestAHeaderThatTheGatewayOnlyAddsToIsRefused(t *testing.T) {
	t.Parallel()
	through(t, apptest.Start(t, behindAGateway).URL, "stranger").refused("GET /v1/pages", nil, http.StatusBadRequest, "invalid_request")
}

func TestTenantCommands(t *testing.T) {
	t.Parallel()
	server, site := apptest.Start(t, behindAGateway), newSite(t)
	dataDir, owner, other := server.Settings.DataDir, connect(t, server.URL, "X-Tenant", "owner"), connect(t, server.URL, "X-Tenant", "owner-2")
	run := func(args ...string) (string, error) {
		command := program(t, dataDir, args...)
		command.Stderr = nil
		output, err := command.CombinedOutput()
		return string(output), err
	}
	succeed := func(args ...string) string {
		output, err := run(args...)
		require.NoError(t, err, output)
		return output
	}
	other.index(site.put("/other", "Seals dive."))

	succeed("crawl", site.put("/notes/", "Otters float."), "--tenant", "owner", "--render", "never")
	require.Eventually(t, func() bool { return len(searchURLs(owner, "/v1/pages")) == 1 }, crawlTimeout, crawlPoll, "the server indexes it")
	assert.Equal(t, "default\nowner\nowner-2\n", succeed("tenants", "list"))

	tab := ok[client.Tab](owner, "POST /v1/tabs", object{"url": site.url + "/other"}).TabID
	succeed("tenants", "erase", "owner")
	left, err := filepath.Glob(filepath.Join(dataDir, "*", "tenants", "owner"))
	require.NoError(t, err)
	assert.Empty(t, left)
	assert.NoDirExists(t, filepath.Join(dataDir, "tenants", "owner"))
	assert.Equal(t, "default\nowner-2\n", succeed("tenants", "list"))
	assert.Empty(t, searchURLs(owner, "/v1/pages"))
	owner.refused("POST /v1/tabs/"+tab+"/actions", "{}", http.StatusNotFound, "not_found")
	assert.Len(t, searchURLs(other, "/v1/pages"), 1)

	server.Stop()
	assert.Equal(t, 3, strings.Count(succeed("verify"), "Nothing is wrong"))
	assert.Contains(t, succeed("reindex", "--tenant", "owner-2"), "Rebuilt the index from 1 page.")
	for args, cause := range map[string]string{
		"verify --tenant onwer": "no tenant", "tenants erase onwer": "no tenant", "tenants erase default": "cannot be erased",
		"tenants erase ../x": "no tenant's name", "serve --tenant owner": "every tenant",
	} {
		output, err := run(strings.Fields(args)...)
		assert.ErrorAs(t, err, new(*exec.ExitError), args)
		assert.Contains(t, output, cause)
	}
}

func TestAnErasureEndsATenantsCallsAndCommands(t *testing.T) {
	t.Parallel()
	server, asked := apptest.Start(t, behindAGateway), make(chan struct{})
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}))
	defer silent.Close()

	command := program(t, server.Settings.DataDir, "mcp", "--tenant", "owner")
	var said strings.Builder
	command.Stderr = &said
	input, err := command.StdinPipe()
	require.NoError(t, err)
	defer input.Close()
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	_, err = io.WriteString(input, `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`+"\n")
	require.NoError(t, err)
	_, err = bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	erased := make(chan error)
	go func() {
		<-asked
		erased <- server.Erase(t.Context(), "owner")
	}()
	owner := connect(t, server.URL, "X-Tenant", "owner")
	assert.Contains(t, owner.refused("POST /v1/read", object{"url": silent.URL, "render": "never"}, http.StatusForbidden, "forbidden"), "being erased")
	require.NoError(t, <-erased)
	require.Error(t, command.Wait())
	assert.Contains(t, said.String(), "being erased")
}

func TestMCPRefusesAForeignPageBehindAnyGateway(t *testing.T) {
	t.Parallel()
	foreign := connect(t, apptest.Start(t, func(s *app.Settings) { s.Auth = "gateway" }).URL, "Origin", "https://elsewhere.example")
	foreign.refused("POST /mcp", "{}", http.StatusForbidden, "forbidden")
	assert.Equal(t, http.StatusOK, foreign.send("GET /v1/pages", nil).status)
}

func TestATenantsCrawlGoesOnAfterARestartUncalled(t *testing.T) {
	t.Parallel()
	site, first := newHalfHeldSite(t), apptest.Start(t, behindAGateway)
	id := site.start(connect(t, first.URL, "X-Tenant", "owner"))
	<-site.halfway
	first.Stop()
	site.release()

	url := apptest.Start(t, behindAGateway, func(s *app.Settings) { s.DataDir = first.Settings.DataDir }).URL
	require.Eventually(t, func() bool {
		return strings.Contains(connect(t, url).send("GET /metrics", nil).body, `sb_tenant_cpu_seconds_total{tenant="owner"}`)
	}, crawlTimeout, crawlPoll)
	site.assertIndexedOnce(connect(t, url, "X-Tenant", "owner"), id)
}
