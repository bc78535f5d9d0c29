//go:build record

package compat_test

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

var (
	released = flag.String("binary", "", "the release's binary")
	output   = flag.String("to", "", "the folder to record it in")
)

// The parts of a reply that a later release must repeat. It may judge regions, entities and ranks anew.
var (
	everything = regexp.MustCompile(``)
	blocks     = regexp.MustCompile(`^\.blocks\.\d+\.(id|span\.\d|text)$|^\.provenance\.mode$`)
	verdicts   = regexp.MustCompile(`^\.results\.\d+\.(verified|occurrences\.\d+\.(span\.\d|text|block))$`)
	firstHit   = regexp.MustCompile(`^\.items\.0\.(pageId|url)$`)
)

const streamedApp = `<goose_artifact id="tides"><goose_file path="index.html"><![CDATA[<p>High water]]></goose_file></goose_artifact>`

type recorder struct {
	recording
	t      *testing.T
	server *server
}

// TestRecord has a release fill a data folder, and kills it in the middle of a crawl.
func TestRecord(t *testing.T) {
	serveSite(t, func(r *http.Request) {
		if r.URL.Path == "/notes/slow.html" {
			<-r.Context().Done()
		}
	})
	folder := t.TempDir()
	r := &recorder{t: t, server: serve(t, *released, filepath.Join(folder, "data"))}

	visit := map[string]any{"url": siteURL + "/shop/lantern.html", "mode": "deep"}
	call[any](t, r.server, "POST /v1/browse", visit)
	r.crawl(crawl.Request{URL: siteURL + "/shop/", Labels: []string{"shop"}})
	r.note("GET /v1/segments?q=bowline", nil, firstHit)
	r.note("GET /v1/pages?q=galvanised", nil, firstHit)
	r.note("GET /v1/tables?q=gimbal", nil, firstHit)
	artifact := call[struct{ ArtifactID string }](t, r.server, "POST /v1/artifacts", streamedApp)
	r.note("GET /v1/artifacts/"+artifact.ArtifactID, nil, regexp.MustCompile(`^\.files`))

	r.Running = call[crawl.Crawl](t, r.server, "POST /v1/crawls", crawl.Request{URL: siteURL + "/notes/"}).ID
	r.server.await(t, r.Running, func(c crawl.Crawl) bool { return c.Counts.Added == 2 && c.Counts.Pending == 1 })
	r.server.stop(syscall.SIGKILL)

	encoded, err := json.MarshalIndent(r.recording, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "recording.json"), encoded, 0o644))
	file, err := os.Create(filepath.Join(*output, "data.zip"))
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	require.NoError(t, archive.AddFS(os.DirFS(folder)))
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())

	usages := strings.Join(usagesOf(t, *released), "\n") + "\n"
	require.NoError(t, os.WriteFile(filepath.Join(*output, "usages.txt"), []byte(usages), 0o644))
}

func (r *recorder) note(route string, body any, kept *regexp.Regexp) {
	values := valuesOf(call[any](r.t, r.server, route, body))
	maps.DeleteFunc(values, func(at string, _ any) bool { return !kept.MatchString(at) })
	require.NotEmpty(r.t, values, route)
	r.Exchanges = append(r.Exchanges, exchange{Route: route, Body: body, Values: values})
}

func (r *recorder) crawl(request crawl.Request) {
	route := "GET /v1/crawls/" + r.server.crawl(r.t, request).ID
	r.Finished = append(r.Finished, request)
	for _, part := range []string{"", "/pages", "/view"} {
		r.note(route+part, nil, everything)
	}
	for _, listed := range call[crawl.PageList](r.t, r.server, route+"/pages", nil).Pages {
		if listed.SnapshotID != "" {
			r.page(listed.PageID)
		}
	}
}

// page notes each snapshot of a page, and a quote of each of its blocks.
func (r *recorder) page(id string) {
	route := "GET /v1/pages/" + id + "/snapshots"
	r.note(route, nil, everything)
	for _, item := range call[struct{ Items []struct{ SnapshotID string } }](r.t, r.server, route, nil).Items {
		export := "GET /v1/export?format=analysis.json&pageId=" + item.SnapshotID
		var quotes []string
		for _, block := range call[page.Analysis](r.t, r.server, export, nil).Blocks {
			quotes = append(quotes, block.Text)
		}
		r.note("GET /v1/snapshots/"+item.SnapshotID, nil, everything)
		r.note(export, nil, blocks)
		r.note("POST /v1/citations", map[string]any{"snapshotId": item.SnapshotID, "quotes": quotes}, verdicts)
	}
}
