// Command search measures indexing and searching as an index grows, on the
// pages of a real site. It includes Typesense when run through
// scripts/with-typesense.sh, and needs Linux to read CPU time and memory.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/index/typesense"
)

// collection keeps the benchmark apart from what else a given server holds.
const collection = "benchmark"

type backend struct {
	index.Index
	name string
	// pid is the process that holds the index, or 0 if it is not on this machine.
	pid int
	// pages, segments, wall and cpu are totals of all indexing so far.
	pages, segments int
	wall, cpu       time.Duration
}

func main() {
	log.SetFlags(0)
	folder := flag.String("site", "/usr/share/doc/python3.11/html", "folder of HTML pages")
	sizes := flag.String("sizes", "50000,500000", "numbers of segments to measure at, rising")
	batch := flag.Int("batch", 4, "pages in each write")
	queries := flag.Int("queries", 60, "queries of each sort")
	flag.Parse()
	if err := run(context.Background(), *folder, strings.Split(*sizes, ","), *batch, *queries); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string, sizes []string, batch, queries int) (err error) {
	site, err := readSite(folder)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "search-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	local, err := embedded.Open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, local.Close()) }()
	backends := []*backend{{Index: local, name: "embedded", pid: os.Getpid()}}
	if address := os.Getenv("SB_TEST_TYPESENSE_URL"); address != "" {
		server, err := typesense.New(typesense.Config{URLs: []string{address}, APIKey: os.Getenv("SB_TEST_TYPESENSE_API_KEY"), Timeout: time.Minute})
		if err != nil {
			return err
		}
		pid, _ := strconv.Atoi(os.Getenv("SB_TEST_TYPESENSE_PID"))
		backends = append(backends, &backend{Index: server, name: "Typesense", pid: pid})
	}

	for _, size := range sizes {
		segments, err := strconv.Atoi(size)
		if err != nil {
			return fmt.Errorf("-sizes: %w", err)
		}
		fmt.Printf("\n### %d segments\n\n| Back end | Pages | Pages/s | ms a page | CPU ms a page | Memory, MB |\n| --- | ---: | ---: | ---: | ---: | ---: |\n", segments)
		for _, backend := range backends {
			if err := backend.grow(ctx, site, segments, batch); err != nil {
				return err
			}
			pages := float64(backend.pages)
			fmt.Printf("| %s | %d | %.0f | %.1f | %.1f | %d |\n", backend.name, backend.pages,
				pages/backend.wall.Seconds(), milliseconds(backend.wall)/pages, milliseconds(backend.cpu)/pages, residentMegabytes(backend.pid))
		}
		if err := compareSearches(ctx, backends, site, queries); err != nil {
			return err
		}
	}
	return compareFusion(ctx, backends[0], site, queries)
}

// grow indexes the site's pages until the back end holds so many segments.
func (b *backend) grow(ctx context.Context, site *site, segments, batch int) error {
	cpuBefore := b.cpuTime()
	for b.segments < segments {
		analyses := site.pages(b.pages, batch)
		start := time.Now()
		if err := b.Apply(ctx, indextest.Changes(collection, analyses...)); err != nil {
			return err
		}
		b.wall += time.Since(start)
		for _, analysis := range analyses {
			b.pages++
			b.segments += len(analysis.Blocks)
		}
	}
	b.settle()
	b.cpu += b.cpuTime() - cpuBefore
	return nil
}

// settle waits for merges in the background, which are part of the cost of indexing.
func (b *backend) settle() {
	const interval, idleShare = 500 * time.Millisecond, 20
	for busy := true; busy; {
		before := b.cpuTime()
		time.Sleep(interval)
		busy = b.cpuTime()-before > interval/idleShare
	}
}

// cpuTime covers this process and the server, if there is one.
func (b *backend) cpuTime() time.Duration {
	if b.pid == os.Getpid() {
		return cpuTimeOf(b.pid)
	}
	return cpuTimeOf(b.pid) + cpuTimeOf(os.Getpid())
}

func milliseconds(duration time.Duration) float64 { return duration.Seconds() * 1000 }
