package compat_test

import (
	"archive/zip"
	"database/sql"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/crawl"
)

func TestReleases(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "semantic-browser")
	output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "../../cmd/server").CombinedOutput()
	require.NoError(t, err, string(output))
	releases, err := filepath.Glob("testdata/releases/*")
	require.NoError(t, err)
	require.NotEmpty(t, releases)

	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			t.Run("FlagsAndSettingsRemain", func(t *testing.T) { testUsages(t, binary, release) })
			t.Run("DataIsTheDefaultTenants", func(t *testing.T) { testDefaultTenant(t, binary, release) })
			t.Run("DataOpensWhole", func(t *testing.T) { testData(t, binary, release) })
		})
	}
}

func testUsages(t *testing.T, binary, release string) {
	recorded, err := os.ReadFile(filepath.Join(release, "usages.txt"))
	require.NoError(t, err)
	usages, variables := usagesOf(t, binary), settingVariables(t)

	for usage := range strings.SplitSeq(strings.TrimSpace(string(recorded)), "\n") {
		assert.Contains(t, usages, usage)
		// Each flag of a command that has none of its own is a setting.
		flag, isSetting := strings.CutPrefix(strings.TrimSuffix(usage, " VALUE"), "semantic-browser version --")
		if isSetting && flag != "help" {
			assert.Contains(t, variables, "SB_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_")))
		}
	}
}

// settingVariables returns those that the program looks up.
func settingVariables(t *testing.T) (names []string) {
	var settings app.Settings
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	settings.Bind(flags)
	require.NoError(t, settings.ReadEnvironment(flags, func(name string) string {
		names = append(names, name)
		return ""
	}))
	return names
}

func testData(t *testing.T, binary, release string) {
	dataDir, recorded := unpack(t, release)
	serveSite(t, func(*http.Request) {})
	server := serve(t, binary, dataDir)

	t.Run("ItsRunningCrawlEnds", func(t *testing.T) {
		resumed := server.await(t, recorded.Running, hasEnded)
		assert.Equal(t, crawl.StatusCompleted, resumed.Status)
		assert.Equal(t, crawl.Counts{Total: 5, Added: 4, Skipped: 1}, resumed.Counts)
	})
	t.Run("ItsRepliesHold", func(t *testing.T) { replay(t, server, recorded) })
	t.Run("ARecrawlFindsNoChange", func(t *testing.T) {
		for _, request := range recorded.Finished {
			for range 2 { // The second is compared with what today's program remembers.
				again := server.crawl(t, request)
				pages := call[crawl.PageList](t, server, "GET /v1/crawls/"+again.ID+"/pages", nil)
				assert.Equal(t, crawl.Counts{Total: 9, Unchanged: 7, Skipped: 2}, again.Counts, "%+v", pages)
			}
		}
	})
}

func replay(t *testing.T, server *server, recorded recording) {
	for _, exchange := range recorded.Exchanges {
		// An index of an older layout is refilled first.
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			values := valuesOf(call[any](t, server, exchange.Route, exchange.Body))
			for at, want := range exchange.Values {
				assert.Equal(t, want, values[at], "%s of %s", at, exchange.Route)
			}
		}, hangTimeout, pollInterval)
	}
}

func testDefaultTenant(t *testing.T, binary, release string) {
	dataDir, recorded := unpack(t, release)
	serveSite(t, func(*http.Request) {})
	t.Setenv("SB_AUTH", "gateway")
	t.Setenv("SB_TENANT_HEADER", tenantHeader)
	server := serve(t, binary, dataDir)
	server.tenant = "other"
	assert.Zero(t, call[crawl.List](t, server, "GET /v1/crawls", nil).Total)
	server.tenant = "default"
	server.await(t, recorded.Running, hasEnded)
	replay(t, server, recorded)
}

// unpack returns a copy of a release's data folder, as if it had been written today.
func unpack(t *testing.T, release string) (dataDir string, recorded recording) {
	archive, err := zip.OpenReader(filepath.Join(release, "data.zip"))
	require.NoError(t, err)
	defer archive.Close()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, archive))
	encoded, err := os.ReadFile(filepath.Join(folder, "recording.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &recorded))

	dataDir = filepath.Join(folder, "data")
	catalogue, err := sql.Open("sqlite", filepath.Join(dataDir, "catalogue.db"))
	require.NoError(t, err)
	defer catalogue.Close()
	// A finished crawl is deleted after 30 days.
	_, err = catalogue.ExecContext(t.Context(),
		`UPDATE crawls SET created_at = created_at + $1 - (SELECT max(created_at) FROM crawls)`, time.Now().UnixMicro())
	require.NoError(t, err)
	return dataDir, recorded
}
