package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

const (
	minSpeedup     = 4.0
	maxSecondShare = 0.2
	peerAtOnce     = 4
)

type timedCrawl struct {
	crawl.Counts
	elapsed, cpu time.Duration
}

func measureSpeed(binary, playwright string, peerPages int) error {
	site, err := harness.ServeFolder(harness.PythonDocs)
	if err != nil {
		return err
	}
	defer site.Close()
	first, second, err := crawlTwice(binary, site)
	if err != nil {
		return err
	}
	if first.Added != len(site.Pages) || second.Unchanged != len(site.Pages) {
		return fmt.Errorf("the site has %d pages, but the crawls gave %s, and then %s", len(site.Pages), first.Counts, second.Counts)
	}
	perSecond, share := float64(first.Added)/first.elapsed.Seconds(), second.elapsed.Seconds()/first.elapsed.Seconds()
	fmt.Printf("first crawl:  %d pages in %.1f s (%.1f CPU-s), %.1f pages/s\n", first.Added, first.elapsed.Seconds(), first.cpu.Seconds(), perSecond)
	fmt.Printf("second crawl: %.1f s (%.1f CPU-s), %.2f of the first; at most %.2f: %s\n",
		second.elapsed.Seconds(), second.cpu.Seconds(), share, maxSecondShare, verdict(share <= maxSecondShare))
	if playwright == "" {
		return nil
	}
	peer, version, err := renderWithPeer(playwright, site.Sample(peerPages))
	if err != nil {
		return err
	}
	speedup := perSecond / peer.PerSecond()
	fmt.Printf("%s: %d pages in %.1f s, %.1f pages/s\n", version, len(peer.Latencies), peer.Elapsed.Seconds(), peer.PerSecond())
	fmt.Printf("the crawl is %.1f times as fast; at least %.0f: %s\n", speedup, minSpeedup, verdict(speedup >= minSpeedup))
	return nil
}

func crawlTwice(binary string, site *harness.Site) (first, second timedCrawl, err error) {
	// A few pages have no link to them, so the site gets a sitemap.
	mapped := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/sitemap.xml" {
			_, _ = io.WriteString(w, strings.ReplaceAll(strings.Join(site.Pages, "\n"), site.URL, "http://"+r.Host))
		} else {
			site.Config.Handler.ServeHTTP(w, r)
		}
	}))
	defer mapped.Close()
	server, err := harness.StartServer(binary)
	if err != nil {
		return first, second, err
	}
	defer server.Close()
	request := crawl.Request{URL: mapped.URL + "/index.html", Include: []string{"*.html$"}, Mode: page.ModeStandard, Render: page.RenderAuto}
	if first, err = timeCrawl(server, request); err == nil {
		second, err = timeCrawl(server, request)
	}
	return first, second, err
}

func timeCrawl(server *harness.Server, request crawl.Request) (timedCrawl, error) {
	before, err := harness.UsageOf(server.PID())
	if err != nil {
		return timedCrawl{}, err
	}
	ended, err := runCrawl(server, request, func(crawl.Crawl) error { return nil })
	if err != nil {
		return timedCrawl{}, err
	}
	after, err := harness.UsageOf(server.PID())
	return timedCrawl{Counts: ended.Counts, elapsed: ended.FinishedAt.Sub(ended.CreatedAt), cpu: after.CPU - before.CPU}, err
}

// renderWithPeer waits for the load event, which is Playwright's default and much faster than networkidle.
func renderWithPeer(dir string, urls []string) (run harness.Run, version string, err error) {
	chrome, err := chromium.FindChrome()
	if err != nil {
		return run, "", err
	}
	peer, err := harness.StartPlaywright(dir, chrome)
	if err != nil {
		return run, "", err
	}
	defer peer.Close()
	warmUp := harness.Job{URLs: urls[:min(len(urls), peerAtOnce)], WaitUntil: "load", AtOnce: peerAtOnce}
	if _, _, err = peer.Run(warmUp); err == nil {
		run, _, err = peer.Run(harness.Job{URLs: urls, WaitUntil: "load", AtOnce: peerAtOnce})
	}
	return run, peer.Version, err
}
