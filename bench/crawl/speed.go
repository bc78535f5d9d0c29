package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

const (
	maxSecondShare = 0.2
	peerAtOnce     = 4
)

// minSpeedups are how many times as fast as Playwright a crawl should be.
var minSpeedups = map[page.Render]float64{page.RenderAuto: 8, page.RenderAlways: 2}

// pace is what some pages took.
type pace struct {
	pages   int
	elapsed time.Duration
}

func (p pace) perSecond() float64 { return float64(p.pages) / p.elapsed.Seconds() }

type timedCrawl struct {
	crawl.Counts
	pace
}

func measureSpeed(binary, folder, playwright string, peerPages int) error {
	site, err := harness.ServeFolder(folder)
	if err != nil {
		return err
	}
	defer site.Close()
	auto, err := crawlAfresh(binary, site, page.RenderAuto, 2)
	if err != nil {
		return err
	}
	first, second := auto[0], auto[1]
	if second.Unchanged != len(site.Pages) {
		return fmt.Errorf("the site has %d pages, but the second crawl gave %s", len(site.Pages), second.Counts)
	}
	share := second.elapsed.Seconds() / first.elapsed.Seconds()
	fmt.Printf("render: auto, again: %.1f s, %.2f of the first; at most %.2f: %s\n",
		second.elapsed.Seconds(), share, maxSecondShare, verdict(share <= maxSecondShare))
	always, err := crawlAfresh(binary, site, page.RenderAlways, 1)
	if err != nil || playwright == "" {
		return err
	}
	peer, err := renderWithPeer(playwright, site.Sample(peerPages))
	if err != nil {
		return err
	}
	first.compare(peer, page.RenderAuto)
	always[0].compare(peer, page.RenderAlways)
	return nil
}

func (p pace) print(name string) {
	fmt.Printf("%s: %d pages in %.1f s, %.1f pages/s\n", name, p.pages, p.elapsed.Seconds(), p.perSecond())
}

func (p pace) compare(peer pace, render page.Render) {
	speedup := p.perSecond() / peer.perSecond()
	fmt.Printf("render: %s is %.2f times as fast; at least %.0f: %s\n",
		render, speedup, minSpeedups[render], verdict(speedup >= minSpeedups[render]))
}

// crawlAfresh has a new server crawl the site so many times, and prints how the first went.
func crawlAfresh(binary string, site *harness.Site, render page.Render, times int) ([]timedCrawl, error) {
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
		return nil, err
	}
	defer server.Close()
	request := crawl.Request{URL: mapped.URL + "/index.html", Include: []string{"*.html$"}, Mode: page.ModeStandard, Render: render}
	crawls := make([]timedCrawl, times)
	for i := range crawls {
		if crawls[i], err = timeCrawl(server, request); err != nil {
			return nil, err
		}
	}
	if crawls[0].Added != len(site.Pages) {
		return nil, fmt.Errorf("the site has %d pages, but render: %s gave %s", len(site.Pages), render, crawls[0].Counts)
	}
	crawls[0].print("render: " + string(render))
	return crawls, printDiskUse(filepath.Join(server.Dir, "data"))
}

func printDiskUse(data string) error {
	command := exec.Command("du", "-sm", "artifacts", "catalogue.db", "index")
	command.Dir = data
	// Files that a merge removes meanwhile make du fail, but it still counts the rest.
	sizes, err := command.Output()
	if len(sizes) == 0 {
		return err
	}
	fmt.Println("  on disk, in MiB:", strings.Join(strings.Fields(string(sizes)), " "))
	return nil
}

func timeCrawl(server *harness.Server, request crawl.Request) (timedCrawl, error) {
	ended, err := runCrawl(server, request, func(crawl.Crawl) error { return nil })
	return timedCrawl{ended.Counts, pace{ended.Counts.Added, ended.FinishedAt.Sub(ended.CreatedAt)}}, err
}

// renderWithPeer waits for the load event, which is Playwright's default and much faster than networkidle.
func renderWithPeer(dir string, urls []string) (pace, error) {
	chrome, err := chromium.FindChrome()
	if err != nil {
		return pace{}, err
	}
	peer, err := harness.StartPlaywright(dir, chrome)
	if err != nil {
		return pace{}, err
	}
	defer peer.Close()
	if _, _, err = peer.Run(harness.Job{URLs: urls[:min(len(urls), peerAtOnce)], WaitUntil: "load", AtOnce: peerAtOnce}); err != nil {
		return pace{}, err
	}
	run, _, err := peer.Run(harness.Job{URLs: urls, WaitUntil: "load", AtOnce: peerAtOnce})
	if err != nil {
		return pace{}, err
	}
	rendered := pace{len(urls), run.Elapsed}
	rendered.print(peer.Version)
	return rendered, nil
}
