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
	// tolerance is how far above its warm level a resource may end.
	tolerance = 1.2
	// restTime lets tabs close and spares open before a measurement.
	restTime = 5 * time.Second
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
	warm, err := atRest(server)
	if err != nil {
		return err
	}
	clear(load.outcomes)
	began := time.Now()
	load.send(pages, true)
	fmt.Printf("%d pages in %s, %d at once, with %d browser kills; the slowest, %s, took %s\nOutcomes: %v\n\n",
		pages, time.Since(began).Round(time.Second), atOnce, load.kills, load.slowestURL, load.slowest.Round(100*time.Millisecond), load.outcomes)
	end, err := atRest(server)
	if err != nil {
		return err
	}
	return errors.Join(append(load.faults, compare(warm, end)...)...)
}

// level is what the server holds when it has nothing to do.
type level struct {
	harness.Usage
	profiles int
}

func atRest(server *harness.Server) (level, error) {
	time.Sleep(restTime)
	usage, err := harness.UsageOf(server.PID())
	return level{usage, len(server.TempFiles())}, err
}

func compare(warm, end level) (faults []error) {
	fmt.Println("| At rest | Warm | At the end |\n| --- | --- | --- |")
	for _, row := range []struct {
		name      string
		warm, end int
	}{
		{"Memory (PSS, MB)", warm.Memory >> 20, end.Memory >> 20},
		{"Memory (anonymous, MB)", warm.Anonymous >> 20, end.Anonymous >> 20},
		{"Processes", warm.Processes, end.Processes},
		{"Descriptors", warm.Descriptors, end.Descriptors},
		{"Zombies", warm.Zombies, end.Zombies},
		{"Profiles", warm.profiles, end.profiles},
	} {
		fmt.Printf("| %s | %d | %d |\n", row.name, row.warm, row.end)
		if float64(row.end) > float64(row.warm)*tolerance {
			faults = append(faults, fmt.Errorf("%s rose from %d to %d", row.name, row.warm, row.end))
		}
	}
	return faults
}
