//go:build integration

package fleet_test

import (
	"crypto/rand"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/front/console/consoletest"
	"semantic-browser/internal/store/storetest"
)

func TestTheConsoleWorksWhileReplicasTakeTurns(t *testing.T) {
	shared, tenant := storetest.Config(t), strings.ToLower(rand.Text())
	require.NotEmpty(t, shared.DatabaseURL, "run this with make test-integration")
	var replicas [2]*url.URL
	for i := range replicas {
		var err error
		replicas[i], err = url.Parse(apptest.Start(t, func(s *app.Settings) {
			s.DatabaseURL, s.BlobURL, s.Auth, s.TenantHeader = shared.DatabaseURL, shared.BlobURL, "gateway", "X-Tenant"
			s.TypesenseURLs, s.TypesenseAPIKey = []string{os.Getenv("SB_TEST_TYPESENSE_URL")}, os.Getenv("SB_TEST_TYPESENSE_API_KEY")
		}).URL)
		require.NoError(t, err)
	}
	var turn atomic.Int64
	gateway := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(replicas[turn.Add(1)%2])
		r.Out.Header.Set("X-Tenant", tenant)
	}})
	t.Cleanup(gateway.Close)

	states, browserTab := consoletest.StatesOn(t, gateway.URL), consoletest.NewTab(t)
	for i, state := range states {
		if strings.HasPrefix(state.URL, gateway.URL+"/") {
			t.Run(state.Name, func(t *testing.T) {
				tab := browserTab.For(t)
				tab.Do(chromedp.EmulateViewport([]int64{1280, 375}[i%2], 900))
				tab.Open(state.URL)
				tab.Await(state.Ready)
			})
		}
	}
}
