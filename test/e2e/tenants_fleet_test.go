//go:build integration

package e2e_test

import (
	"crypto/rand"
	"database/sql"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/store/storetest"
)

// inAFleet returns the settings of replicas on Postgres, S3 and Typesense.
func inAFleet(t *testing.T) func(*app.Settings) {
	shared, link := storetest.Config(t), linkTypesense(t)
	require.NotEmpty(t, shared.DatabaseURL, "run this with make test-integration")
	return func(s *app.Settings) {
		s.DatabaseURL, s.BlobURL, s.TypesenseAllow = shared.DatabaseURL, shared.BlobURL, []string{link.url}
		link.use(s)
		behindAGateway(s)
	}
}

// newName is one that no other test has on the Typesense that they share.
func newName() string { return strings.ToLower(rand.Text()) }

func TestAStrangerFindsNothingInAFleet(t *testing.T) {
	fleet := inAFleet(t)
	first, second := apptest.Start(t, fleet), apptest.Start(t, fleet)
	walkAsAStranger(t, connect(t, first.URL, "X-Tenant", "owner"), connect(t, first.URL, "X-Tenant", newName()), connect(t, second.URL, "X-Tenant", newName()))
}

func TestANamedTypesenseLeadsIntoNoOtherTenant(t *testing.T) {
	server, site, name := apptest.Start(t, inAFleet(t)), newSite(t), newName()
	owner, stranger := connect(t, server.URL, "X-Tenant", name), connect(t, server.URL, "X-Tenant", newName())
	owner.index(site.put("/", "Otters float."))
	for _, collection := range []string{"", "tenant." + name + ".segments"} {
		written := ok[client.BrowseReply](stranger, "POST /v1/browse", object{"url": site.put("/", "Forged words."), "render": "never", "index": object{
			"segmentsCollection": collection, "typesense": object{"url": server.Settings.TypesenseURLs[0], "apiKey": server.Settings.TypesenseAPIKey},
		}})
		require.Nil(t, written.Index.Error)
	}
	assert.Contains(t, stranger.send("GET /v1/segments", nil).body, "Forged")
	assert.Contains(t, owner.send("GET /v1/segments", nil).body, "Otters")
	assert.NotContains(t, owner.send("GET /v1/segments", nil).body, "Forged")
}

func TestATenantsCrawlAndTabsCrossReplicas(t *testing.T) {
	fleet, name, site := inAFleet(t), newName(), newHalfHeldSite(t)
	address := freeAddress(t)
	first := apptest.Start(t, fleet, func(s *app.Settings) { s.Listen, s.AdvertiseURL = address, "http://"+address })
	second := apptest.Start(t, fleet)
	here, there := connect(t, first.URL, "X-Tenant", name), connect(t, second.URL, "X-Tenant", name)

	tab := ok[client.Tab](here, "POST /v1/tabs", object{"url": newSite(t).put("/", "Otters float.")}).TabID
	assert.Equal(t, tab, ok[client.Tab](there, "POST /v1/tabs/"+tab+"/actions", "{}").TabID)

	id := site.start(here)
	<-site.halfway
	first.Stop()
	site.release()
	site.assertIndexedOnce(there, id)
}

func TestErasureInAFleet(t *testing.T) {
	fleet, name := inAFleet(t), newName()
	server, site := apptest.Start(t, fleet), newSite(t)
	owner, other := connect(t, server.URL, "X-Tenant", name), connect(t, server.URL, "X-Tenant", name+"-2")
	owner.index(site.put("/", "Otters float."))
	kept := other.index(site.put("/", "Seals dive.")).Snapshot.SnapshotID
	typesense := connect(t, os.Getenv("SB_TEST_TYPESENSE_URL"), "X-Typesense-API-Key", server.Settings.TypesenseAPIKey)
	require.Contains(t, typesense.send("GET /aliases", nil).body, "tenant."+name+".")

	require.NoError(t, apptest.Start(t, fleet).Erase(t.Context(), name))

	assert.NotContains(t, typesense.send("GET /aliases", nil).body+typesense.send("GET /collections", nil).body, "tenant."+name+".")
	db, err := sql.Open("pgx", server.Settings.DatabaseURL)
	require.NoError(t, err)
	defer db.Close()
	var schemas string
	require.NoError(t, db.QueryRowContext(t.Context(), `SELECT string_agg(nspname, ' ') FROM pg_namespace WHERE nspname LIKE 'tenant%'`).Scan(&schemas))
	assert.Equal(t, "tenant_"+name+"-2", schemas)
	assert.Empty(t, searchURLs(owner, "/v1/pages"))
	assert.Equal(t, http.StatusOK, other.send("GET /v1/snapshots/"+kept, nil).status)
	assert.Len(t, searchURLs(other, "/v1/pages"), 1)
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}
