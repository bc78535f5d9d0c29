// Command soak sends the server a long run of mixed pages, some of them faulty,
// kills its browser twice, and checks that nothing hung and nothing was left behind.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"semantic-browser/bench/harness"
)

const (
	atOnce = 4
	// warmUp is enough pages for caches and heaps to reach their working size.
	warmUp = 40
)

func main() {
	binary := flag.String("binary", "bin/semantic-browser", "the server to soak")
	pages := flag.Int("pages", 2000, "pages to send")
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
	server, err := harness.StartServer(binary, "SB_ALLOW_HOSTS="+allowed, fmt.Sprint("SB_HOST_CONCURRENCY=", 2*atOnce))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	load := &load{server: server, docs: docs.Pages, specimens: specimens.URL, outcomes: map[string]int{}}
	load.send(warmUp, false)
	warm, err := server.AtRest()
	if err != nil {
		return err
	}
	clear(load.outcomes)
	began := time.Now()
	load.send(pages, true)
	fmt.Printf("%d pages in %s, %d at once, with %d browser kills; the slowest, %s, took %s\nOutcomes: %v\n\n",
		pages, time.Since(began).Round(time.Second), atOnce, load.kills, load.slowestURL, load.slowest.Round(100*time.Millisecond), load.outcomes)
	end, err := server.AtRest()
	if err != nil {
		return err
	}
	return errors.Join(append(load.faults, harness.CompareLevels(warm, end)...)...)
}
