//go:build integration

package fleet_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/store/storetest"
)

func TestReplicasAnswerForEachOther(t *testing.T) {
	shared, typesense := storetest.Config(t), os.Getenv("SB_TEST_TYPESENSE_URL")
	require.NotContains(t, []string{shared.DatabaseURL, shared.BlobURL, typesense}, "", "run this with make test-integration")
	join := func(settings *app.Settings) {
		settings.DatabaseURL, settings.BlobURL = shared.DatabaseURL, shared.BlobURL
		settings.TypesenseURLs, settings.TypesenseAPIKey = []string{typesense}, os.Getenv("SB_TEST_TYPESENSE_API_KEY")
	}
	one, two, site := apptest.Start(t, join), apptest.Start(t, join), serveSite(t)
	replicas := []*apptest.Server{one, two}

	// Other tests share the Typesense server, so these keep to collections of their own.
	collection := strings.ToLower(rand.Text())
	browse := func(t *testing.T, server *apptest.Server, path string) reply {
		return succeed(t, server, "POST /v1/browse", fmt.Sprintf(`{"url": %q, "render": "never", "index": {"pagesCollection": %[2]q,
			"segmentsCollection": %[2]q, "entitiesCollection": %[2]q, "tablesCollection": %[2]q}}`, site+path, collection))
	}
	search := func(t *testing.T, server *apptest.Server, pageID string) reply {
		return succeed(t, server, "GET /v1/pages?q=tides&collection="+collection+"&pageId="+pageID, "")
	}

	t.Run("snapshots, search and deletion", func(t *testing.T) {
		snapshot := browse(t, one, "/dover").Snapshot
		route := "GET /v1/snapshots/" + snapshot.ID
		assert.Equal(t, succeed(t, one, route, "").body, succeed(t, two, route, "").body)
		assert.Equal(t, 1, search(t, two, snapshot.PageID).Total)
		cited := succeed(t, two, "POST /v1/citations", fmt.Sprintf(`{"snapshotId": %q, "quotes": ["On day 7 the harbour master"]}`, snapshot.ID))
		assert.Contains(t, cited.body, `"verified":true`)

		succeed(t, two, "DELETE /v1/pages/"+snapshot.PageID, "")
		assert.Equal(t, http.StatusNotFound, call(t, one, route, "").status)
		assert.Zero(t, search(t, one, snapshot.PageID).Total)
	})

	t.Run("racing visits leave the latest in the index", func(t *testing.T) {
		const visits = 9
		pageID := browse(t, one, "/calais").Snapshot.PageID
		var racing sync.WaitGroup
		for i := range visits - 1 {
			racing.Go(func() { browse(t, replicas[i%2], "/calais") })
		}
		racing.Wait()
		assert.Equal(t, visits, succeed(t, two, "GET /v1/pages/"+pageID+"/snapshots", "").Total)
		found := search(t, one, pageID)
		assert.Equal(t, 1, found.Total)
		assert.Contains(t, found.body, succeed(t, two, "GET /v1/snapshots/"+pageID, "").SnapshotID)
	})

	t.Run("read cursors and reuse", func(t *testing.T) {
		part := succeed(t, one, "POST /v1/read", fmt.Sprintf(`{"url": %q, "render": "never", "maxChars": 500}`, site+"/ostend"))
		require.NotEmpty(t, part.NextCursor)
		text := part.Markdown
		for turn := 1; part.NextCursor != ""; turn++ {
			part = succeed(t, replicas[turn%2], "POST /v1/read", fmt.Sprintf(`{"cursor": %q}`, part.NextCursor))
			text += "\n" + part.Markdown
		}
		whole := succeed(t, two, "POST /v1/read", fmt.Sprintf(`{"url": %q, "render": "never", "maxAgeMs": 600000}`, site+"/ostend"))
		assert.Equal(t, part.SnapshotID, whole.SnapshotID)
		assert.Equal(t, strings.Fields(whole.Markdown), strings.Fields(text))
	})

	t.Run("Surface sessions", func(t *testing.T) {
		const accept = "POST /v1/surface/accept?sessionId=chat"
		succeed(t, one, accept, surfaceAt(7))
		assert.JSONEq(t, surfaceAt(7), succeed(t, two, "GET /v1/surface?sessionId=chat", "").body)
		assert.Equal(t, http.StatusUnprocessableEntity, call(t, two, accept, surfaceAt(6)).status)
		succeed(t, two, accept, surfaceAt(8))
		assert.JSONEq(t, surfaceAt(8), succeed(t, one, "GET /v1/surface?sessionId=chat", "").body)
	})

	t.Run("artifacts, also once their replica is gone", func(t *testing.T) {
		created := succeed(t, one, "POST /v1/artifacts", artifactStream)
		route := "GET /v1/artifacts/" + created.ArtifactID + "/zip"
		archive := succeed(t, one, route, "").body
		one.Stop()
		assert.Equal(t, archive, succeed(t, two, route, "").body)
		rendered := succeed(t, two, "POST /v1/read", fmt.Sprintf(`{"url": %q}`, created.PreviewURL))
		assert.Contains(t, rendered.Markdown, "Written by a script")
	})

	for _, server := range replicas {
		kept, err := os.ReadDir(server.Settings.DataDir)
		require.NoError(t, err)
		assert.Empty(t, kept, "a replica keeps nothing on its own disk")
	}
}
