//go:build integration

package fleet_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/store/storetest"
)

func TestAnyReplicaReachesATab(t *testing.T) {
	shared, site := storetest.Config(t), serveSite(t)
	require.NotEmpty(t, shared.DatabaseURL, "run this with make test-integration")
	// The owner's address leads to whichever replica the test says, or to none.
	var behind atomic.Pointer[apptest.Server]
	address := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(behind.Load().URL)
		r.SetURL(target)
	}})
	defer address.Close()
	replica := func(advertised string) *apptest.Server {
		return apptest.Start(t, func(settings *app.Settings) {
			settings.DatabaseURL, settings.BlobURL, settings.AdvertiseURL = shared.DatabaseURL, shared.BlobURL, advertised
		})
	}
	owner, other := replica(address.URL), replica("")
	behind.Store(owner)
	open := func(on *apptest.Server) string {
		return "/v1/tabs/" + succeed(t, on, "POST /v1/tabs", fmt.Sprintf(`{"url": %q}`, site+"/dover")).TabID
	}
	refused := func(on *apptest.Server, route, body string, status int, want string) {
		t.Helper()
		got := call(t, on, route, body)
		assert.Equal(t, status, got.status, got.body)
		assert.Contains(t, got.body, want)
	}

	tab := open(owner)
	act := "POST " + tab + "/actions"
	assert.Contains(t, succeed(t, other, act, fmt.Sprintf(`{"actions": [{"type": "navigate", "url": %q}]}`, site+"/calais")).body, "Tides at /calais")
	refused(other, act, `{"actions": [{"type": "click", "target": {"ref": "z1"}}]}`, http.StatusUnprocessableEntity, `"cause":"missing"`)
	snapshot := succeed(t, other, "POST "+tab+"/snapshot", "").Snapshot
	assert.Contains(t, succeed(t, other, "POST /v1/read", fmt.Sprintf(`{"snapshotId": %q}`, snapshot.ID)).Markdown, "Tides at /calais")
	assert.Equal(t, http.StatusNotFound, call(t, other, "GET /v1/snapshots/"+snapshot.PageID, "").status, "it is not the page's latest")
	succeed(t, other, "DELETE "+tab, "")
	refused(other, act, "{}", http.StatusNotFound, "was closed")

	refused(owner, "POST "+open(other)+"/actions", "{}", http.StatusGone, "SB_ADVERTISE_URL")
	act = "POST " + open(owner) + "/actions"
	behind.Store(other)
	refused(other, act, "{}", http.StatusGone, "restarted")
	address.Close()
	refused(other, act, "{}", http.StatusGone, "does not answer")
}
