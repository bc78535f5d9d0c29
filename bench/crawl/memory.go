package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/crawl"
)

const (
	// maxGrowth is what counts as flat, for ten times the pages.
	maxGrowth = 1.25
	// Each page links to so many children, and has so many paragraphs of so many words.
	fanOut, paragraphs, words = 10, 8, 50
	vocabulary                = 50_000
)

// measureMemory compares the server's own memory, which leaves out Chromium and
// the index's mapped files, around a tenth of the pages and in the last tenth.
func measureMemory(binary string, pages int) error {
	site := httptest.NewServer(generatedSite(pages))
	defer site.Close()
	server, err := harness.StartServer(binary)
	if err != nil {
		return err
	}
	defer server.Close()
	process, err := procfs.NewProc(server.PID())
	if err != nil {
		return err
	}

	var early, late []float64
	ended, err := runCrawl(server, crawl.Request{URL: site.URL + "/0", MaxPages: pages}, func(current crawl.Crawl) error {
		status, err := process.NewStatus()
		switch done, megabytes := float64(current.Counts.Added)/float64(pages), float64(status.RssAnon)/(1<<20); {
		case 0.05 <= done && done <= 0.15:
			early = append(early, megabytes)
		case done >= 0.9:
			late = append(late, megabytes)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case ended.Counts.Added != pages:
		return fmt.Errorf("the site has %d pages, but the crawl gave %s", pages, ended.Counts)
	case len(early) == 0:
		return errors.New("the site is too small to take samples; raise -memory-pages")
	}
	growth := median(late) / median(early)
	fmt.Printf("memory: %.0f MiB at %d pages, %.0f MiB at %d (%.0f pages/s), %.2f times; at most %.2f: %s\n",
		median(early), pages/10, median(late), pages, float64(pages)/ended.FinishedAt.Sub(ended.CreatedAt).Seconds(),
		growth, maxGrowth, verdict(growth <= maxGrowth))
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// generatedSite is a tree of pages /0 to /N-1, whose made-up words are as unevenly frequent as real ones.
func generatedSite(pages int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil || n >= pages {
			http.NotFound(w, r)
			return
		}
		var body strings.Builder
		fmt.Fprintf(&body, `<!DOCTYPE html><html lang="en"><title>Page %d</title><nav><a href="/0">Home</a>`, n)
		for child := n*fanOut + 1; child <= (n+1)*fanOut && child < pages; child++ {
			fmt.Fprintf(&body, ` <a href="/%d">Page %[1]d</a>`, child)
		}
		fmt.Fprintf(&body, "</nav><main><h1>Page %d</h1>", n)
		ranks := rand.NewZipf(rand.New(rand.NewPCG(1, uint64(n))), 1.1, 1, vocabulary)
		for range paragraphs {
			body.WriteString("<p>The")
			for range words {
				body.WriteString(" " + madeUpWord(ranks.Uint64()))
			}
			body.WriteString(".</p>")
		}
		fmt.Fprint(w, body.String(), "</main>")
	}
}

func madeUpWord(rank uint64) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var word []byte
	for rank++; rank > 0; rank /= uint64(len(consonants) * len(vowels)) {
		word = append(word, consonants[rank%uint64(len(consonants))], vowels[rank/uint64(len(consonants))%uint64(len(vowels))])
	}
	return string(word)
}
