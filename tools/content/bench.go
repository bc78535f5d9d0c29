package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/html"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/tools/corpus"
)

// benchBatch pages are timed one way and then the next, so that a change in
// the machine's load falls on all ways alike.
const benchBatch = 50

// ways are timed against the first. A page that is refused still costs its time.
var ways = []struct {
	name string
	run  func(record)
}{
	{"x/net/html parse", func(r record) { _, _ = html.Parse(strings.NewReader(r.HTML)) }},
	{"blocks", func(r record) { _, _ = segment.Parse(context.Background(), r.HTML, r.URL) }},
	{"classified blocks", func(r record) { classified(r) }},
	{"and metadata", func(r record) { metadata.Read(classified(r), r.URL) }},
}

func classified(r record) *segment.Document {
	doc, err := segment.Parse(context.Background(), r.HTML, r.URL)
	if err != nil {
		return &segment.Document{}
	}
	_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
	return doc
}

// bench prints CPU time, garbage collection included, on one core.
func bench(dir string) error {
	runtime.GOMAXPROCS(1)
	all, allPages := make([]time.Duration, len(ways)), 0
	for _, set := range sets {
		spent, pages := make([]time.Duration, len(ways)), 0
		var batch []record
		err := corpus.Each(setPath(dir, set), func(r record) error {
			if batch, pages = append(batch, r), pages+1; len(batch) == benchBatch {
				timeWays(batch, spent)
				batch = nil
			}
			return nil
		})
		if err != nil {
			return err
		}
		timeWays(batch, spent)
		printTimes(set, pages, spent)
		for i := range all {
			all[i] += spent[i]
		}
		allPages += pages
	}
	printTimes("all", allPages, all)
	return nil
}

func timeWays(records []record, spent []time.Duration) {
	// The first way must not pay for collecting what reading the pages left.
	runtime.GC()
	for i, way := range ways {
		before := cpuTime()
		for _, r := range records {
			way.run(r)
		}
		runtime.GC()
		spent[i] += cpuTime() - before
	}
}

func printTimes(set string, pages int, spent []time.Duration) {
	for i, way := range ways {
		perPage := spent[i].Seconds() * 1000 / float64(pages)
		fmt.Printf("%-12s %-18s %6.2f ms a page %5.2f x\n", set, way.name, perPage, spent[i].Seconds()/spent[0].Seconds())
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
