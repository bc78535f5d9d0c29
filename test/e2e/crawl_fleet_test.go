//go:build integration

package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/runevent/projection"
	"semantic-browser/internal/store/storetest"
)

func TestCrawlSurvivesTheLossOfAReplica(t *testing.T) {
	shared := storetest.Config(t)
	for name, value := range map[string]string{
		"SB_DATABASE_URL": shared.DatabaseURL, "SB_BLOB_URL": shared.BlobURL,
		"SB_TYPESENSE_URL": os.Getenv("SB_TEST_TYPESENSE_URL"), "SB_TYPESENSE_API_KEY": os.Getenv("SB_TEST_TYPESENSE_API_KEY"),
	} {
		require.NotEmpty(t, value, "%s has no server; run make test-integration", name)
		t.Setenv(name, value)
	}
	site := newHalfHeldSite(t)
	doomed, first, _ := serveBinary(t, t.TempDir())
	_, second, _ := serveBinary(t, t.TempDir())
	id := site.start(first)
	<-site.halfway
	require.Eventually(t, func() bool {
		replicas := map[string]bool{}
		for _, worker := range ok[projection.View](second, "GET /v1/crawls/"+id+"/view", nil).Workers {
			if replica, _, _ := strings.Cut(worker.ID, "-"); worker.Status == runevent.StatusRunning {
				replicas[replica] = true
			}
		}
		return len(replicas) == 2
	}, crawlTimeout, crawlPoll, "both replicas have pages in hand")

	require.NoError(t, doomed.Process.Kill())
	site.release()

	site.assertIndexedOnce(second, id)
}
