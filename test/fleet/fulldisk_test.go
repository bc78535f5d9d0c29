//go:build integration && linux

package fleet_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/crawl/crawltest"
)

const diskBytes = 32 << 20

func TestAFullDiskIsNamedAndDamagesNothing(t *testing.T) {
	disk, site := mountSmallDisk(t), serveSite(t)
	data := filepath.Join(disk, "data")
	onDisk := func(settings *app.Settings) { settings.DataDir = data }
	server := apptest.Start(t, onDisk)
	kept := []string{succeed(t, server, "POST /v1/browse", indexing(site+"/before")).Snapshot.ID}

	fill(t, disk, 0)
	assertDiskFull(t, call(t, server, "POST /v1/browse", indexing(site+"/refused")))
	assertDiskFull(t, call(t, server, "POST /v1/surface/accept?sessionId=chat", surfaceAt(1)))
	assertDiskFull(t, call(t, server, "POST /v1/artifacts", artifactStream))
	assertWhole(t, server, kept)

	// With a little more room each time, the disk fills in the artifacts, then the catalogue, then the index.
	for room := 4 << 10; room < 512<<10; room += room / 3 {
		fill(t, disk, room)
		if got := call(t, server, "POST /v1/browse", indexing(fmt.Sprint(site, "/tight/", room))); got.status == http.StatusOK {
			kept = append(kept, got.Snapshot.ID)
		} else {
			assertDiskFull(t, got)
		}
		for _, kind := range []string{"pages", "segments"} {
			assert.NotZero(t, succeed(t, server, "GET /v1/"+kind+"?q=harbour", "").Total)
		}
	}

	require.NoError(t, os.Remove(filepath.Join(disk, "filler")))
	kept = append(kept, succeed(t, server, "POST /v1/browse", indexing(site+"/after")).Snapshot.ID)
	succeed(t, server, "POST /v1/surface/accept?sessionId=chat", surfaceAt(1))
	assertWhole(t, server, kept)

	fill(t, disk, 0)
	server.Stop()
	require.NoError(t, os.Remove(filepath.Join(disk, "filler")))
	assertNothingElse(t, data, len(kept))
	assertWhole(t, apptest.Start(t, onDisk), kept)
}

func TestACrawlOnAFullDiskSaysSoAndGoesOnWhenThereIsRoom(t *testing.T) {
	disk, site := mountSmallDisk(t), crawltest.NewSite(t)
	server := apptest.Start(t, func(settings *app.Settings) { settings.DataDir = filepath.Join(disk, "data") })
	paths := crawltest.Numbered("/p", 5)
	site.Page("/", paths...)
	asked, release := site.Held(paths...)
	route := "GET /v1/crawls/" + succeed(t, server, "POST /v1/crawls", fmt.Sprintf(`{"url": %q, "render": "never"}`, site.URL)).ID
	await := func(reached func(reply) bool) (crawl reply) {
		for began := time.Now(); !reached(crawl) && time.Since(began) < time.Minute; time.Sleep(50 * time.Millisecond) {
			crawl = succeed(t, server, route, "")
		}
		return crawl
	}

	<-asked
	fill(t, disk, 0)
	release()
	stalled := await(func(crawl reply) bool { return crawl.Error != "" })
	assert.Equal(t, "running", stalled.Status)
	assert.Contains(t, stalled.Error, "disk is full")

	require.NoError(t, os.Remove(filepath.Join(disk, "filler")))
	ended := await(func(crawl reply) bool { return crawl.Status == "completed" })
	assert.Empty(t, ended.Error)
	assert.Zero(t, ended.Counts.Failed)
	assert.Equal(t, 1+len(paths), ended.Counts.Added)
}

func assertDiskFull(t *testing.T, got reply) {
	t.Helper()
	assert.Equal(t, http.StatusInternalServerError, got.status)
	assert.Contains(t, got.Message, "disk is full")
}

// assertWhole checks that each of the snapshots can be read, and that they alone are found.
func assertWhole(t *testing.T, server *apptest.Server, snapshotIDs []string) {
	t.Helper()
	var found reply
	for began := time.Now(); found.Total != len(snapshotIDs) && time.Since(began) < time.Minute; time.Sleep(50 * time.Millisecond) {
		found = succeed(t, server, "GET /v1/pages?q=tides&limit=100", "")
	}
	assert.Equal(t, len(snapshotIDs), found.Total)
	for _, id := range snapshotIDs {
		assert.Contains(t, found.body, id)
		assert.Contains(t, succeed(t, server, "GET /v1/snapshots/"+id, "").body, "On day 19")
		assert.Contains(t, succeed(t, server, "POST /v1/read", fmt.Sprintf(`{"snapshotId": %q}`, id)).Markdown, "On day 19")
	}
}

// assertNothingElse checks that the catalogue is sound, and that failures left no rows or files.
func assertNothingElse(t *testing.T, data string, snapshots int) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(data, "catalogue.db"))
	require.NoError(t, err)
	defer db.Close()
	var verdict string
	var rows int
	require.NoError(t, db.QueryRowContext(t.Context(),
		`SELECT integrity_check, (SELECT count(*) FROM snapshots) FROM pragma_integrity_check`).Scan(&verdict, &rows))
	assert.Equal(t, "ok", verdict)
	assert.Equal(t, snapshots, rows)
	files, err := filepath.Glob(filepath.Join(data, "artifacts", "*", "*"))
	require.NoError(t, err)
	assert.Len(t, files, 2*snapshots)
}

func mountSmallDisk(t *testing.T) string {
	asRoot := func(command ...string) {
		if os.Getuid() != 0 {
			command = append([]string{"sudo", "--non-interactive"}, command...)
		}
		output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		require.NoError(t, err, "this test mounts a tmpfs, so it needs root or sudo: %s", output)
	}
	disk := t.TempDir()
	asRoot("mount", "-t", "tmpfs", "-o", fmt.Sprint("size=", diskBytes), "tmpfs", disk)
	t.Cleanup(func() { asRoot("umount", "--lazy", disk) })
	return disk
}

// fill grows a file until the disk has only so many bytes of room.
func fill(t *testing.T, disk string, room int) {
	filler, err := os.OpenFile(filepath.Join(disk, "filler"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(t, err)
	defer filler.Close()
	_, err = filler.Write(make([]byte, diskBytes))
	require.ErrorIs(t, err, syscall.ENOSPC)
	info, err := filler.Stat()
	require.NoError(t, err)
	require.NoError(t, filler.Truncate(info.Size()-int64(room)))
}
