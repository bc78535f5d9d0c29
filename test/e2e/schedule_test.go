package e2e_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/store"
)

func productPage(price string) string {
	return crawltest.Article("Brass lantern", fmt.Sprintf(`<p>Price: £%s</p><script type="application/ld+json">{"@context": "https://schema.org",
		"@type": "Product", "name": "Brass lantern", "offers": {"@type": "Offer", "price": "%[1]s", "priceCurrency": "GBP"}}</script>`, price))
}

func TestAChangedPriceReachesAReceiverThatWasDownAcrossAKill(t *testing.T) {
	t.Parallel()
	dataDir, site, receiver := t.TempDir(), crawltest.NewSite(t), crawltest.NewReceiver(t)
	site.File("/", productPage("24.00"))
	server, api, _ := serveBinary(t, dataDir)
	// restart kills the server, and lets the time pass until its jobs of a kind are due.
	restart := func(kind string) {
		require.NoError(t, server.Process.Kill())
		require.Error(t, server.Wait())
		kept, err := store.Open(t.Context(), store.Config{Dir: dataDir})
		require.NoError(t, err)
		crawltest.Hasten(t, kept, kind)
		require.NoError(t, kept.Close())
		server, api, _ = serveBinary(t, dataDir)
	}
	first := ok[client.Crawl](api, "POST /v1/crawls", object{
		"url": site.URL, "render": "never", "schedule": "@every 1h", "cookies": []object{{"name": "session", "value": "hush-cookie"}},
		"webhook": object{"url": receiver.URL, "secret": crawltest.Secret},
	})
	deliveries := func(id string) crawl.Deliveries { return ok[crawl.Crawl](api, "GET /v1/crawls/"+id, nil).Deliveries }
	receiver.Await(first.ID)

	site.File("/", productPage("19.50"))
	receiver.Answer(http.StatusServiceUnavailable)
	restart("schedule")
	var second string
	require.Eventually(t, func() bool {
		second = ok[client.ScheduleList](api, "GET /v1/schedules", nil).Items[0].LastCrawlID
		return second != first.ID && deliveries(second).FailedAttempts > 0
	}, crawlTimeout, crawlPoll)
	restart("webhook")
	receiver.Answer(http.StatusOK)

	taken := receiver.Await(second)
	changed := slices.IndexFunc(taken, func(m crawltest.Message) bool { return m.Type == "page.changed" })
	require.GreaterOrEqual(t, changed, 0)
	assert.Equal(t, []struct{ Field, From, To string }{{"price", "24.00", "19.50"}}, taken[changed].Data.Changes.Fields)
	assert.Contains(t, deliveries(second).LastError, "503")

	assert.Equal(t, http.StatusNoContent, api.send("DELETE /v1/schedules/"+*first.ScheduleID, nil).status)
	assert.Zero(t, ok[client.ScheduleList](api, "GET /v1/schedules", nil).Total)
	require.NoError(t, filepath.WalkDir(dataDir, func(name string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(name) // a folder has none
		assert.NotRegexp(t, "hush-cookie|"+crawltest.Secret, string(data), name)
		return nil
	}))
}
