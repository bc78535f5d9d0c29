package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/app/sample"
)

func screen(revision int, label string) string {
	return fmt.Sprintf(`{"schemaVersion": "0.2", "app": {"id": "desk"},
		"surface": {"id": "ticket", "revision": %d, "generatedAt": "2026-05-02T10:00:00Z"},
		"attention": [{"scopeId": "page"}], "scopes": [{"id": "page", "kind": "page", "label": %q}]}`, revision, label)
}

func TestSurface(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(s *app.Settings) { s.APIKeys = []string{"one", "two"} })
	api, otherKey := connect(t, server.URL, "X-API-Key", "one"), connect(t, server.URL, "X-API-Key", "two")
	rejected := func(query, body, reason string) {
		api.refused("POST /v1/surface/accept"+query, body, http.StatusUnprocessableEntity, "surface_rejected")
		assert.Contains(t, api.send("POST /v1/surface/accept"+query, body).body, `"accepted":false,"reason":"`+reason+`"`)
	}

	t.Run("Verdicts", func(t *testing.T) {
		verdict := ok[client.SurfaceVerdict](api, "POST /v1/surface/accept?surfaceRevision=3&fullSnapshotTool=read_surface", screen(3, "Printer"))
		assert.True(t, verdict.Accepted)
		assert.Contains(t, verdict.Digest.Text, `"Printer"`)
		assert.Contains(t, verdict.Digest.Text, "read_surface")
		rejected("", `{"schemaVersion": "0.1"}`, "schema")
		rejected("?surfaceRevision=4", screen(3, "Printer"), "revision")
		api.refused("POST /v1/surface/accept", screen(1, strings.Repeat("x", 256<<10)), http.StatusRequestEntityTooLarge, "too_large")
		api.refused("POST /v1/surface/accept?maxBytes=10&sessionId=small", screen(1, "x"), http.StatusBadRequest, "invalid_request")
		api.refused("GET /v1/surface?sessionId=small", nil, http.StatusNotFound, "not_found")
	})
	t.Run("SessionRevisionMustRise", func(t *testing.T) {
		for range 2 {
			assert.True(t, ok[client.SurfaceVerdict](api, "POST /v1/surface/accept?sessionId=s", screen(5, "Kept")).Accepted)
		}
		rejected("?sessionId=s", screen(5, "Changed"), "semantics")
		rejected("?sessionId=s", screen(4, "Older"), "semantics")
		assert.Equal(t, screen(5, "Kept"), api.send("GET /v1/surface?sessionId=s", nil).body)
		ok[client.SurfaceVerdict](api, "POST /v1/surface/accept?sessionId=s", strings.Replace(screen(1, "Other"), "ticket", "inbox", 1))
		rejected("?sessionId=s", screen(4, "Older"), "semantics")
		assert.Contains(t, api.send("GET /v1/surface?sessionId=s", nil).body, "inbox")
		otherKey.refused("GET /v1/surface?sessionId=s", nil, http.StatusNotFound, "not_found")
	})
	t.Run("OneRacerWins", func(t *testing.T) {
		var accepted atomic.Int32
		var racers sync.WaitGroup
		for i := range 12 {
			racers.Go(func() {
				if api.send("POST /v1/surface/accept?sessionId=race", screen(1, fmt.Sprint(i))).status == http.StatusOK {
					accepted.Add(1)
				}
			})
		}
		racers.Wait()
		assert.EqualValues(t, 1, accepted.Load())
	})
	t.Run("DerivedIsAccepted", func(t *testing.T) {
		derived := ok[client.DeriveReply](api, "POST /v1/surface/derive", object{"url": sample.URL})
		assert.Contains(t, derived.Digest.Text, "The two probes")
		assert.True(t, ok[client.SurfaceVerdict](api, "POST /v1/surface/accept", derived.Surface).Accepted)
		assert.Equal(t, derived, ok[client.DeriveReply](api, "POST /v1/surface/derive", object{"snapshotId": derived.SnapshotID}))
	})
}

func TestSurfaceSizeIsASetting(t *testing.T) {
	t.Parallel()
	api := start(t, func(s *app.Settings) { s.SurfaceSize = 512 << 10 })
	padded := func(kib int) string { return screen(1, "Printer") + strings.Repeat(" ", kib<<10) }
	assert.True(t, ok[client.SurfaceVerdict](api, "POST /v1/surface/accept", padded(300)).Accepted)
	api.refused("POST /v1/surface/accept", padded(512), http.StatusRequestEntityTooLarge, "too_large")
}
