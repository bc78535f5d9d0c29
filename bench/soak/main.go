// Command soak sends the server a long run of two tenants' mixed pages, some of them faulty,
// kills its browser twice, and checks that nothing hung, was lost or was left behind.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"semantic-browser/bench/harness"
)

const (
	atOnce = 4
	// warmUp is enough pages for indexes, caches and heaps to reach their working size.
	warmUp = 600
)

func main() {
	binary := flag.String("binary", "bin/semantic-browser", "the server to soak")
	pages := flag.Int("pages", 10_000, "pages to send")
	flag.Parse()
	if err := run(*binary, *pages); err != nil {
		log.Fatal(err)
	}
}

func run(binary string, pages int) (err error) {
	docs, err := harness.ServeFolder(harness.PythonDocs)
	if err != nil {
		return err
	}
	defer docs.Close()
	forbidden := httptest.NewServer(http.NotFoundHandler())
	defer forbidden.Close()
	specimens := httptest.NewServer(specimenSite(forbidden.URL))
	defer specimens.Close()
	allowed := strings.ReplaceAll(docs.URL+","+specimens.URL, "http://", "")
	server, err := harness.StartServer(binary, "SB_ALLOW_HOSTS="+allowed, fmt.Sprint("SB_HOST_CONCURRENCY=", 2*atOnce),
		"SB_AUTH=gateway", "SB_TENANT_HEADER="+tenantHeader, "SB_TAB_IDLE=4s")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	load := &load{server: server, docs: docs.Pages, specimens: specimens.URL, outcomes: map[string]int{}}
	for _, name := range []string{"north", "south"} {
		load.tenants = append(load.tenants, &tenant{Server: server.With(tenantHeader, name), name: name})
	}
	north, south := load.tenants[0], load.tenants[1]
	atRest := func() (harness.Level, error) {
		if err := errors.Join(north.awaitVectors(), south.awaitVectors()); err != nil {
			return harness.Level{}, err
		}
		return server.AtRest()
	}
	load.send(warmUp, false)
	warm, err := atRest()
	if err != nil {
		return err
	}
	clear(load.outcomes)
	began := time.Now()
	load.send(pages, true)
	fmt.Printf("%d pages in %s, %d at once, with %d browser kills; the slowest, %s, took %s\nOutcomes: %v\n\n",
		pages, time.Since(began).Round(time.Second), atOnce, load.kills, load.slowestURL, load.slowest.Round(100*time.Millisecond), load.outcomes)
	end, err := atRest()
	if err != nil {
		return err
	}
	return errors.Join(slices.Concat(load.faults, harness.CompareLevels(warm, end), north.audit(south), south.audit(north))...)
}
