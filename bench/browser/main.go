// Command browser times /v1/snapshot beside Playwright, on the same Chromium and the same pages.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/browse/chromium"
)

const (
	atOnce = 4
	// warmUp is the number of pages that each side loads before it is timed.
	warmUp = 4
	// cleanUp lets one side close its tabs before the other is timed, and is counted in its CPU.
	cleanUp = 300 * time.Millisecond

	latencyTarget, throughputTarget = 0.6, 1.1
)

func main() {
	binary := flag.String("binary", "bin/semantic-browser", "the server to time")
	playwright := flag.String("playwright", "", "the folder that holds node_modules/playwright-core")
	pages := flag.Int("pages", 40, "pages of python3.11-doc")
	rounds := flag.Int("rounds", 2, "passes over the pages, for throughput")
	flag.Parse()
	if err := run(*binary, *playwright, *pages, *rounds); err != nil {
		log.Fatal(err)
	}
}

// side is one of the two programs, and what it has cost so far.
type side struct {
	pid  int
	load func(urls []string) (harness.Run, error)
	harness.Run
	cpu time.Duration
}

func run(binary, playwrightDir string, count, rounds int) (err error) {
	chrome, err := chromium.FindChrome()
	if err != nil {
		return err
	}
	site, err := harness.ServeFolder(harness.PythonDocs)
	if err != nil {
		return err
	}
	defer site.Close()
	server, err := harness.StartServer(binary, "SB_CHROME_PATH="+chrome, fmt.Sprint("SB_HOST_CONCURRENCY=", atOnce))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	playwright, err := harness.StartPlaywright(playwrightDir, chrome)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, playwright.Close()) }()

	pages := site.Sample(count)
	fmt.Printf("%d pages of python3.11-doc; %s\n\n| Measure | Ours | Playwright | Ratio | Target |\n| --- | --- | --- | --- | --- |\n", len(pages), playwright.Version)

	ours, theirs := snapshots(server, 1), visits(playwright, "networkidle", 1)
	if err := interleave(slices.Collect(slices.Chunk(pages, 5)), ours, theirs); err != nil {
		return err
	}
	latency := row("Median latency, one at a time (ms)", milliseconds(ours.Median()), milliseconds(theirs.Median()), fmt.Sprint("at most ", latencyTarget))

	ours, theirs = snapshots(server, atOnce), visits(playwright, "load", atOnce)
	if err := interleave(slices.Repeat([][]string{pages}, rounds), ours, theirs); err != nil {
		return err
	}
	throughput := row("Pages a second, four at once", ours.PerSecond(), theirs.PerSecond(), fmt.Sprint("at least ", throughputTarget))
	row("CPU a page, four at once (ms)", ours.cpuPerPage(), theirs.cpuPerPage(), "")

	growth, err := compareSizes(server)
	if err != nil {
		return err
	}
	if latency > latencyTarget || throughput < throughputTarget || growth > scaleTarget {
		fmt.Println("\nA target was missed.")
	}
	return nil
}

func snapshots(server *harness.Server, atOnce int) *side {
	return &side{pid: server.PID(), load: func(urls []string) (harness.Run, error) {
		return harness.Time(urls, atOnce, func(url string) error {
			return server.Post("/v1/snapshot", map[string]string{"url": url}, nil)
		})
	}}
}

func visits(playwright *harness.Playwright, waitUntil string, atOnce int) *side {
	return &side{pid: playwright.PID(), load: func(urls []string) (harness.Run, error) {
		run, _, err := playwright.Run(harness.Job{URLs: urls, WaitUntil: waitUntil, AtOnce: atOnce})
		return run, err
	}}
}

// interleave gives each batch to every side, and takes turns at going first.
func interleave(batches [][]string, sides ...*side) error {
	for _, side := range sides {
		if _, err := side.load(batches[0][:min(warmUp, len(batches[0]))]); err != nil {
			return err
		}
	}
	for _, batch := range batches {
		for _, side := range sides {
			if err := side.measure(batch); err != nil {
				return err
			}
		}
		slices.Reverse(sides)
	}
	return nil
}

func (s *side) measure(urls []string) error {
	before, err := harness.UsageOf(s.pid)
	if err != nil {
		return err
	}
	run, err := s.load(urls)
	if err != nil {
		return err
	}
	time.Sleep(cleanUp)
	after, err := harness.UsageOf(s.pid)
	s.Add(run)
	s.cpu += after.CPU - before.CPU
	return err
}

func (s *side) cpuPerPage() float64 { return milliseconds(s.cpu) / float64(len(s.Latencies)) }

func milliseconds(duration time.Duration) float64 { return duration.Seconds() * 1000 }

func row(measure string, ours, theirs float64, target string) (ratio float64) {
	fmt.Printf("| %s | %.4g | %.4g | %.2f | %s |\n", measure, ours, theirs, ours/theirs, target)
	return ours / theirs
}
