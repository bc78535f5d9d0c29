// Command read times /v1/read beside Crawl4AI, on the same Chromium and pages.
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
	target = 1.5
	// rounds of turns spread a change in the machine's load over both sides.
	rounds = 3
	// wholePage is a budget that no page here exceeds, since the peer returns all.
	wholePage = 1_000_000
)

var (
	binary = flag.String("binary", "bin/semantic-browser", "the server to measure")
	python = flag.String("python", "python3", "an interpreter that has Crawl4AI")
	pages  = flag.Int("pages", 96, "pages of the Python documentation to read")
	atOnce = flag.Int("at-once", 4, "pages in flight")
)

// contender is one side of the comparison, and what it has used so far.
type contender struct {
	name string
	pid  int
	read func(urls []string, atOnce int) (harness.Run, error)

	total harness.Run
	cpu   time.Duration
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	chrome, err := chromium.FindChrome()
	if err != nil {
		return err
	}
	site, err := harness.ServeFolder(harness.PythonDocs)
	if err != nil {
		return err
	}
	defer site.Close()
	server, err := harness.StartServer(*binary, "SB_CHROME_PATH="+chrome)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	peer, err := startCrawl4AI(*python, chrome)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, peer.close()) }()

	ours := &contender{name: "`/v1/read`", pid: server.PID(), read: reader(server)}
	theirs := &contender{name: peer.version, pid: peer.command.Process.Pid, read: peer.read}
	if err := race(site, ours, theirs); err != nil {
		return err
	}
	report(ours, theirs)
	return nil
}

func reader(server *harness.Server) func([]string, int) (harness.Run, error) {
	return func(urls []string, atOnce int) (harness.Run, error) {
		return harness.Time(urls, atOnce, func(url string) error {
			var reply struct{ Markdown string }
			if err := server.Post("/v1/read", map[string]any{"url": url, "maxChars": wholePage}, &reply); err != nil {
				return err
			}
			if reply.Markdown == "" {
				return errors.New("the Markdown is empty")
			}
			return nil
		})
	}
}

func race(site *harness.Site, contenders ...*contender) error {
	for _, c := range contenders {
		if _, err := c.read(site.Pages[1:1+*atOnce], *atOnce); err != nil {
			return fmt.Errorf("warming %s: %w", c.name, err)
		}
	}
	for urls := range slices.Chunk(site.Sample(*pages), max(*pages/rounds, 1)) {
		for _, c := range contenders {
			if err := c.takeTurn(urls); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
		slices.Reverse(contenders)
	}
	return nil
}

func (c *contender) takeTurn(urls []string) error {
	before, err1 := harness.UsageOf(c.pid)
	run, err2 := c.read(urls, *atOnce)
	after, err3 := harness.UsageOf(c.pid)
	c.total.Add(run)
	c.cpu += after.CPU - before.CPU
	return errors.Join(err1, err2, err3)
}

func report(ours, theirs *contender) {
	fmt.Printf("| %d pages, %d at once | Pages a second | Median latency | CPU a page |\n| --- | --- | --- | --- |\n", len(ours.total.Latencies), *atOnce)
	for _, c := range []*contender{ours, theirs} {
		fmt.Printf("| %s | %.2f | %d ms | %d ms |\n",
			c.name, c.total.PerSecond(), c.total.Median().Milliseconds(), c.cpu.Milliseconds()/int64(len(c.total.Latencies)))
	}
	fmt.Printf("\nPages a second: %.2f × the peer's (target %.1f ×)\n", ours.total.PerSecond()/theirs.total.PerSecond(), target)
}
