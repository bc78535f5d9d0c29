// Command crawl times crawls of the Python documentation beside Playwright, with the
// browser where needed and for every page, and watches memory over 10,000 pages.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/crawl"
)

// pollInterval is often enough to sample memory, and costs the server next to nothing.
const pollInterval = 200 * time.Millisecond

func main() {
	binary := flag.String("binary", "bin/semantic-browser", "the product")
	playwright := flag.String("playwright", "", "the folder that holds node_modules/playwright-core; empty leaves the peer out")
	folder := flag.String("site", harness.PythonDocs, "the folder that is crawled, from its index.html")
	peerPages := flag.Int("peer-pages", 530, "how many pages Playwright renders, spread evenly over the site")
	speed := flag.Bool("speed", true, "time the crawls of the site")
	memoryPages := flag.Int("memory-pages", 10_000, "the size of the site over which memory is watched; 0 leaves that out")
	flag.Parse()
	log.SetFlags(0)

	var err error
	if *speed {
		err = measureSpeed(*binary, *folder, *playwright, *peerPages)
	}
	if *memoryPages > 0 {
		err = errors.Join(err, measureMemory(*binary, *memoryPages))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// runCrawl starts a crawl and polls it to its end, showing each state to watch.
func runCrawl(server *harness.Server, request crawl.Request, watch func(crawl.Crawl) error) (crawl.Crawl, error) {
	var current crawl.Crawl
	if err := server.Post("/v1/crawls", request, &current); err != nil {
		return current, err
	}
	for current.Status == crawl.StatusRunning {
		time.Sleep(pollInterval)
		if err := errors.Join(server.Get("/v1/crawls/"+current.ID, &current), watch(current)); err != nil {
			return current, err
		}
	}
	if current.Status != crawl.StatusCompleted {
		return current, fmt.Errorf("the crawl ended %s: %s", current.Status, current.Error)
	}
	return current, nil
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
